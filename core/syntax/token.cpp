#include "syntax/token.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/hash.h"

namespace slanglens::syntax {
namespace {

struct Spellings {
    Spellings() {
#define PUNCTUATION(name, text) punctuation[static_cast<size_t>(TokenKind::name)] = Name(text);
#include "syntax/punctuation.def"
#undef PUNCTUATION
#define MODIFIER(name, text) add(Word::name, text);
#define KEYWORD(name, text) add(Word::name, text);
#define ALIAS(name, text) meanings.emplace(Name(text), Word::name);
#include "base/modifiers.def"
#include "syntax/keywords.def"
#undef MODIFIER
#undef KEYWORD
#undef ALIAS
    }

    void add(Word word, std::string_view text) {
        words[static_cast<size_t>(word)] = Name(text);
        meanings.emplace(Name(text), word);
    }

    std::array<Name, static_cast<size_t>(TokenKind::Count)> punctuation;
    std::array<Name, 256> words;
    HashMap<Name, Word> meanings;
};

const Spellings& spellings() {
    static const Spellings table;
    return table;
}

}  // namespace

Name spelling(TokenKind kind) { return spellings().punctuation[static_cast<size_t>(kind)]; }

Name spelling(Word word) { return spellings().words[static_cast<size_t>(word)]; }

Word wordOf(Name name) {
    const auto found = spellings().meanings.find(name);
    return found != spellings().meanings.end() ? found->second : Word::Plain;
}

void appendSplit(std::vector<Token>& tokens, const Token& whole) {
    using enum TokenKind;
    if (whole.kind != ShiftRight && whole.kind != GreaterEqual && whole.kind != ShiftRightAssign) {
        tokens.push_back(whole);
        return;
    }
    const std::string_view text = whole.text.text();
    for (uint32_t index = 0; index < text.size(); ++index) {
        Token piece = whole;
        piece.kind = text[index] == '>' ? Greater : Assign;
        piece.text = spelling(piece.kind);
        piece.joinsNext = index + 1 < text.size();
        if (index != 0) piece.startsLine = piece.hasSpaceBefore = false;
        if (!whole.isFromMacro)
            piece.range = {whole.range.file, whole.range.begin + index, whole.range.begin + index + 1};
        tokens.push_back(piece);
    }
}

bool parseAlike(Tokens left, Tokens right) {
    return std::ranges::equal(left, right, [](const Token& a, const Token& b) {
        return a.text == b.text && a.startsLine == b.startsLine && a.joinsNext == b.joinsNext &&
               (!a.startsLine || (a.indent == 0) == (b.indent == 0));
    });
}

std::string describe(const Token& token) {
    if (token.kind == TokenKind::EndOfFile && token.text.empty()) return "the end of the file";
    if (token.kind == TokenKind::EndOfLine) return "the end of the line";
    if (token.kind == TokenKind::String || token.kind == TokenKind::Unterminated) return "a string";
    return "'" + token.text.str() + "'";
}

}  // namespace slanglens::syntax
