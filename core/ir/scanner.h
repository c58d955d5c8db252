// The words, names, numbers and strings of the IR's text. A line break ends a statement, so it is no blank.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <string>

#include "base/real_text.h"
#include "ir/parser.h"

namespace slanglens::ir {

class Scanner {
public:
    explicit Scanner(std::string_view text) : text_(text) {}

    size_t position = 0;

    [[noreturn]] void fail(std::string_view problem) const {
        throw ParseError(fmt::format("line {}: {}", 1 + std::ranges::count(text_.substr(0, position), '\n'), problem));
    }

    /// The next character that is not a blank. The end of the text reads as a line break.
    char peek() {
        while (at(position) == ' ' || at(position) == '\t' || at(position) == '\r') ++position;
        return at(position);
    }
    bool startsNumber() {
        const size_t sign = peek() == '-' ? 1 : 0;
        return std::isdigit(at(position + sign)) != 0;
    }

    /// A word matches only as a whole.
    bool take(std::string_view token) {
        peek();
        if (!text_.substr(position).starts_with(token)) return false;
        if (isWordLetter(token.back()) && isWordLetter(at(position + token.size()))) return false;
        position += token.size();
        return true;
    }
    void expect(std::string_view token) {
        if (!take(token)) fail(fmt::format("expected '{}'", token));
    }

    /// Letters, digits, underscores and any of `more`. It may be empty.
    std::string_view word(std::string_view more = {}) {
        peek();
        const size_t start = position;
        while (isWordLetter(at(position)) || more.find(at(position)) != std::string_view::npos) ++position;
        return text_.substr(start, position - start);
    }

    struct Identifier {
        Name name;
        /// As it is written, with what tells it from others of that name.
        std::string_view key;
    };
    /// A word or `` `any text` ``, and then perhaps `mark` and a number.
    Identifier identifier(char mark = '\'') {
        peek();
        const size_t start = position;
        const std::string_view name = at(position) == '`' ? backquoted() : word();
        if (position == start) fail("expected a name");
        if (at(position) == mark && std::isdigit(at(position + 1)) != 0) {
            ++position;
            word();
        }
        return {Name(name), text_.substr(start, position - start)};
    }

    /// Digits with their sign, point, exponent and suffix; also `inf` and `nan`.
    std::string_view numeral() { return word("+-."); }

    template <typename Number>
    Number numberOf(std::string_view digits) const {
        Number number{};
        const auto [end, error] = slanglens::from_chars(digits.data(), digits.data() + digits.size(), number);
        if (error != std::errc() || end != digits.data() + digits.size()) fail("expected a number");
        return number;
    }
    int64_t integer() { return numberOf<int64_t>(word("-")); }

    /// As `quoteString` writes one.
    Name string() {
        expect("\"");
        std::string content;
        for (; at(position) != '"'; ++position) {
            if (at(position) == '\n') fail("the string has no end");
            content += at(position) == '\\' ? escaped() : at(position);
        }
        ++position;
        return Name(content);
    }

    /// Passes empty lines and comments. False at the end of the text.
    bool nextLine() {
        while (position < text_.size() && (peek() == '\n' || take("//"))) skipLine();
        return position < text_.size();
    }
    void skipLine() { position = std::min(text_.find('\n', position), text_.size() - 1) + 1; }
    /// Passes the rest of the line and, if that opens a brace, all up to the next one that closes at the margin.
    void skipBlock() {
        skipLine();
        if (text_[text_.find_last_not_of(" \t\r\n", position - 1)] != '{') return;
        while (position < text_.size() && at(position) != '}') skipLine();
        skipLine();
    }
    void endLine() {
        if (peek() != '\n') fail("expected the end of the line");
    }

private:
    static bool isWordLetter(char letter) {
        return letter == '_' || std::isalnum(static_cast<unsigned char>(letter)) != 0;
    }
    char at(size_t index) const { return index < text_.size() ? text_[index] : '\n'; }

    std::string_view backquoted() {
        const size_t start = ++position;
        while (at(position) != '`') {
            if (at(position++) == '\n') fail("the name has no end");
        }
        return text_.substr(start, position++ - start);
    }

    char escaped() {
        const char letter = at(++position);
        if (letter == '\n') fail("the string has no end");
        if (std::isdigit(letter) == 0) return letter == 'n' ? '\n' : letter;
        int code = 0;
        for (int digit = 0; digit < 3 && std::isdigit(at(position)) != 0; ++digit)
            code = code * 8 + at(position++) - '0';
        --position;
        return static_cast<char>(code);
    }

    std::string_view text_;
};

}  // namespace slanglens::ir
