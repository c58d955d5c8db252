// Turning text into tokens. The lexer reports nothing, because it also reads code that `#if` leaves out.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "syntax/token.h"

namespace slanglens::syntax {

class Lexer {
public:
    /// The text must outlive the lexer, which relies on the zero that ends a `std::string`.
    Lexer(FileId file, const std::string& text);

    Token next() { return read(false); }
    /// Gives EndOfLine, again and again, where `next` would go on to another line.
    Token nextInLine() { return read(true); }
    /// The text up to the end of the line, trimmed.
    std::string_view restOfLine();
    /// Goes on to the next `#` that starts a line, and returns it or EndOfFile.
    Token nextDirective();
    /// Goes on to the next token whose text is wanted, or EndOfFile. It is far faster than `next` over the others.
    Token nextWanted(bool (*isWanted)(std::string_view));
    uint32_t offset() const { return static_cast<uint32_t>(at_ - begin_); }

    /// Goes on behind a token that was read from this text before.
    void resumeAfter(const Token& token);
    void keepComments() { keepsComments_ = true; }
    /// A block comment that the file never closes, once it has been passed.
    FileRange openComment() const { return openComment_; }
    /// Likewise a line continuation with nothing after it, outside a directive.
    FileRange lastContinuation() const { return lastContinuation_; }

private:
    Token read(bool staysInLine);
    /// Returns whether it passed anything.
    bool skipSpace(bool staysInLine);
    const char* commentEnd();
    void readSpliced(Token& token, const char* start);

    FileId file_;
    const char* begin_;
    const char* at_;
    const char* end_;
    bool startsLine_ = true;
    bool keepsComments_ = false;
    uint8_t indent_ = 0;
    FileRange openComment_;
    FileRange lastContinuation_;
};

/// All of a file's tokens and comments as written, directives included, without the EndOfFile. What lies between
/// two of them is white space and line continuations.
std::vector<Token> lexWithComments(FileId file, const std::string& text);

/// `UTF-16` or `UTF-32` when the text looks like one of them, else empty.
std::string_view wideEncodingOf(std::string_view text);

}  // namespace slanglens::syntax
