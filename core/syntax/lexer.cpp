#include "syntax/lexer.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "syntax/lookalikes.h"

namespace slanglens::syntax {
namespace {

using enum TokenKind;

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool isLineEnd(char c) { return c == '\n' || c == '\r'; }

struct AsciiWordCharacters {
    constexpr AsciiWordCharacters() {
        for (int c = 0; c < 256; ++c) {
            has[c] = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
        }
    }
    bool has[256] = {};
};
constexpr AsciiWordCharacters asciiWordCharacters;

bool isAscii(char c) { return static_cast<unsigned char>(c) < 0x80; }
bool isAsciiWordCharacter(char c) { return asciiWordCharacters.has[static_cast<unsigned char>(c)]; }

const Lookalike* lookalikeAt(const char* at, const char* end) {
    return isAscii(*at) ? nullptr : findLookalike({at, static_cast<size_t>(end - at)});
}

bool isWordCharacter(const char* at, const char* end) {
    return isAsciiWordCharacter(*at) || (!isAscii(*at) && lookalikeAt(at, end) == nullptr);
}

/// The length of the backslash and line ending at `at`, or 0.
size_t continuationLength(const char* at) {
    if (at[0] != '\\' || !isLineEnd(at[1])) return 0;
    return at[1] == '\r' && at[2] == '\n' ? 3 : 2;
}

const char* scanNumber(const char* at, const char* end) {
    const bool isHex = at[0] == '0' && (at[1] == 'x' || at[1] == 'X');
    const char exponent = isHex ? 'p' : 'e';
    bool hasPoint = false;
    while (true) {
        if ((*at | 0x20) == exponent && (at[1] == '+' || at[1] == '-') && isDigit(at[2])) {
            at += 2;
            hasPoint = true;
        } else if (isWordCharacter(at, end)) {
            ++at;
        } else if (*at == '.' && !hasPoint && at[1] != 'x' && at[1] != 'r') {  // `1.xxx` is a swizzle
            hasPoint = true;
            ++at;
        } else if (*at == '#' && std::strncmp(at, "#INF", 4) == 0) {
            at += 4;
        } else {
            return at;
        }
    }
}

TokenKind scanQuoted(const char*& at, const char* end) {
    const char quote = *at++;
    while (at < end && !isLineEnd(*at)) {
        if (const size_t length = continuationLength(at)) {
            at += length;
        } else if (*at == '\\' && at + 1 < end) {
            at += 2;
        } else if (*at++ == quote) {
            return quote == '"' ? String : Character;
        }
    }
    return Unterminated;
}

TokenKind scanRawString(const char*& at, const char* end) {
    const std::string_view rest(at + 2, static_cast<size_t>(end - at - 2));
    const size_t open = rest.find_first_of("(\")\r\n \t");
    if (open == 0 && rest[open] == '"') {
        at += 3;
        return Unterminated;
    }
    if (open == std::string_view::npos || rest[open] != '(') {
        ++at;
        return Identifier;
    }
    const std::string closer = ")" + std::string(rest.substr(0, open)) + "\"";
    const size_t close = rest.find(closer, open);
    at = close == std::string_view::npos ? end : rest.data() + close + closer.size();
    return close == std::string_view::npos ? Unterminated : String;
}

TokenKind scanPunctuation(const char*& at) {
    const auto take = [&at](char c) { return *at == c && (++at, true); };
    switch (*at++) {
    case '(': return LeftParen;
    case ')': return RightParen;
    case '[': return LeftBracket;
    case ']': return RightBracket;
    case '{': return LeftBrace;
    case '}': return RightBrace;
    case ';': return Semicolon;
    case ',': return Comma;
    case '?': return Question;
    case '~': return Tilde;
    case '@': return At;
    case '.': return at[0] == '.' && at[1] == '.' ? (at += 2, Ellipsis) : Dot;
    case ':': return take(':') ? Scope : Colon;
    case '#': return take('#') ? PoundPound : Pound;
    case '$': return take('$') ? DollarDollar : Dollar;
    case '*': return take('=') ? StarAssign : Star;
    case '/': return take('=') ? SlashAssign : Slash;
    case '%': return take('=') ? PercentAssign : Percent;
    case '^': return take('=') ? CaretAssign : Caret;
    case '!': return take('=') ? NotEqual : Bang;
    case '=': return take('=') ? EqualEqual : take('>') ? FatArrow : Assign;
    case '+': return take('+') ? PlusPlus : take('=') ? PlusAssign : Plus;
    case '-': return take('-') ? MinusMinus : take('=') ? MinusAssign : take('>') ? Arrow : Minus;
    case '&': return take('&') ? AndAnd : take('=') ? AmpersandAssign : Ampersand;
    case '|': return take('|') ? OrOr : take('=') ? BarAssign : Bar;
    case '<':
        if (take('<')) return take('=') ? ShiftLeftAssign : ShiftLeft;
        return take('=') ? LessEqual : Less;
    case '>':
        if (take('>')) return take('=') ? ShiftRightAssign : ShiftRight;
        return take('=') ? GreaterEqual : Greater;
    default: return Invalid;
    }
}

TokenKind scan(const char*& at, const char* end) {
    const char first = *at;
    if (isDigit(first) || (first == '.' && isDigit(at[1]))) {
        at = scanNumber(at, end);
        return Number;
    }
    if (isAscii(first) ? isAsciiWordCharacter(first) : isWordCharacter(at, end)) {
        if (first == 'R' && at[1] == '"') return scanRawString(at, end);
        const char* next = at + 1;
        // Nearly every word ends in the first loop, which is most of the lexer's time.
        while (isAsciiWordCharacter(*next)) ++next;
        while (!isAscii(*next) && isWordCharacter(next, end)) {
            for (++next; isAsciiWordCharacter(*next);) ++next;
        }
        at = next;
        return Identifier;
    }
    if (const Lookalike* lookalike = lookalikeAt(at, end)) {
        at += lookalike->bytes.size();
        return Invalid;
    }
    return first == '"' || first == '\'' ? scanQuoted(at, end) : scanPunctuation(at);
}

/// Finds a token's name and meaning with one probe, since nearly all of them repeat.
void setText(Token& token, const char* start, size_t length) {
    if (token.kind >= LeftParen) {
        token.text = spelling(token.kind);
        return;
    }
    struct Entry {
        const char* characters;
        uint32_t length;
        Word word;
        Name name;
    };
    constexpr size_t cacheSize = 4096;
    thread_local Entry cache[cacheSize];
    uint32_t hash = 2166136261U;
    for (size_t index = 0; index < length; ++index)
        hash = (hash ^ static_cast<unsigned char>(start[index])) * 16777619U;
    Entry& entry = cache[(hash ^ (hash >> 15)) % cacheSize];
    if (entry.length != length || std::memcmp(entry.characters, start, length) != 0) {
        const Name name(std::string_view(start, length));
        entry = {name.text().data(), static_cast<uint32_t>(length), wordOf(name), name};
    }
    token.text = entry.name;
    token.word = entry.word;
}

}  // namespace

Lexer::Lexer(FileId file, const std::string& text)
    : file_(file), begin_(text.c_str()), at_(begin_), end_(begin_ + text.size()) {
    if (text.starts_with("\xEF\xBB\xBF")) at_ += 3;
}

void Lexer::resumeAfter(const Token& token) {
    at_ = begin_ + token.range.end;
    startsLine_ = false;
    indent_ = token.indent;
}

const char* Lexer::commentEnd() {
    const char* at = at_ + 2;
    if (at_[1] == '*') {
        const size_t close = std::string_view(at, static_cast<size_t>(end_ - at)).find("*/");
        if (close != std::string_view::npos) return at + close + 2;
        openComment_ = {file_, offset(), offset() + 2};
        return end_;
    }
    while (true) {
        at += std::strcspn(at, "\r\n");
        if (at == end_ || (isLineEnd(*at) && at[-1] != '\\')) return at;
        at += at[0] == '\r' && at[1] == '\n' ? 2 : 1;
    }
}

bool Lexer::skipSpace(bool staysInLine) {
    const char* const start = at_;
    bool onlyContinuations = true;
    while (true) {
        const char c = *at_;
        if (c == ' ' || c == '\t' || c == '\f' || c == '\v') {
            ++at_;
        } else if (c == '\n' || c == '\r') {
            if (staysInLine) break;
            const char* const line = ++at_;
            while (*at_ == ' ' || *at_ == '\t') ++at_;
            indent_ = at_ - line < 255 ? static_cast<uint8_t>(at_ - line) : uint8_t{255};
            startsLine_ = true;
        } else if (c == '/' && (at_[1] == '/' || at_[1] == '*') && !keepsComments_) {
            at_ = commentEnd();
        } else if (c == '\\' && continuationLength(at_) != 0) {
            if (at_ + continuationLength(at_) == end_ && !staysInLine)
                lastContinuation_ = {file_, offset(), offset() + 1};
            at_ += continuationLength(at_);
            continue;
        } else {
            break;
        }
        onlyContinuations = false;
    }
    return at_ != start && !onlyContinuations;
}

Token Lexer::read(bool staysInLine) {
    Token token;
    token.hasSpaceBefore = skipSpace(staysInLine);
    token.startsLine = startsLine_;
    token.indent = indent_;
    const char* const start = at_;
    if (at_ == end_ || *at_ == '\n' || *at_ == '\r') {
        token.kind = staysInLine ? EndOfLine : EndOfFile;
    } else if (keepsComments_ && *at_ == '/' && (at_[1] == '/' || at_[1] == '*')) {
        token.kind = at_[1] == '/' ? LineComment : BlockComment;
        at_ = commentEnd();
        startsLine_ = false;
    } else {
        token.kind = scan(at_, end_);
        if (*at_ == '\\' && continuationLength(at_) != 0 && token.kind != String) {
            readSpliced(token, start);
        } else {
            setText(token, start, static_cast<size_t>(at_ - start));
        }
        startsLine_ = false;
    }
    token.range = {file_, static_cast<uint32_t>(start - begin_), static_cast<uint32_t>(at_ - begin_)};
    return token;
}

/// A line continuation may fall inside a token, so read it again from a copy that has none.
void Lexer::readSpliced(Token& token, const char* start) {
    constexpr size_t longestTail = 256;
    const size_t limit = static_cast<size_t>(at_ - start) + longestTail;
    std::string joined;
    std::vector<const char*> ends;
    for (const char* at = start; at < end_ && !isLineEnd(*at) && joined.size() < limit;) {
        if (const size_t length = continuationLength(at)) {
            at += length;
        } else {
            joined.push_back(*at++);
            ends.push_back(at);
        }
    }
    const char* at = joined.c_str();
    token.kind = scan(at, at + joined.size());
    const auto length = static_cast<size_t>(at - joined.c_str());
    setText(token, joined.c_str(), length);
    at_ = ends[length - 1];
}

std::string_view Lexer::restOfLine() {
    while (*at_ == ' ' || *at_ == '\t') ++at_;
    const char* const start = at_;
    while (at_ < end_ && !isLineEnd(*at_)) at_ += std::max<size_t>(continuationLength(at_), 1);
    const std::string_view text(start, static_cast<size_t>(at_ - start));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

Token Lexer::nextDirective() {
    while (true) {
        skipSpace(false);
        if (at_ == end_ || (startsLine_ && *at_ == '#')) return next();
        scan(at_, end_);
        startsLine_ = false;
    }
}

Token Lexer::nextWanted(bool (*isWanted)(std::string_view)) {
    while (true) {
        skipSpace(false);
        if (at_ == end_) return next();
        const char* end = at_;
        scan(end, end_);
        // A line continuation may fall inside it.
        if (*end == '\\' || isWanted({at_, static_cast<size_t>(end - at_)})) return next();
        at_ = end;
        startsLine_ = false;
    }
}

std::vector<Token> lexWithComments(FileId file, const std::string& text) {
    Lexer lexer(file, text);
    lexer.keepComments();
    std::vector<Token> tokens;
    for (Token token = lexer.next(); token.kind != EndOfFile; token = lexer.next()) tokens.push_back(token);
    return tokens;
}

std::string_view wideEncodingOf(std::string_view text) {
    using namespace std::string_view_literals;
    if (text.starts_with("\xFF\xFE\0\0"sv) || text.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return "UTF-16";
    const bool alternates = text.size() >= 4 && (text[0] == 0) != (text[1] == 0) && (text[0] == 0) == (text[2] == 0) &&
                            (text[1] == 0) == (text[3] == 0);
    return alternates ? "UTF-16" : "";
}

}  // namespace slanglens::syntax
