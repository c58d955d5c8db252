#include "syntax/declared_names.h"

#include <algorithm>

namespace slanglens::syntax {
namespace {

using enum TokenKind;

bool endsType(const Token& token) {
    if (token.kind == Identifier) return !isStatementWord(token.word) && token.text != "else" && token.text != "case";
    // With a space on both sides it is an operator.
    return token.kind == RightBracket || ((token.kind == Greater || token.kind == Star) && !token.hasSpaceBefore) ||
           token.kind == ShiftRight;
}

}  // namespace

bool looksLikeMacro(std::string_view name) {
    const auto isUpper = [](char c) { return c >= 'A' && c <= 'Z'; };
    const auto isAllowed = [&](char c) { return isUpper(c) || c == '_' || (c >= '0' && c <= '9'); };
    return name.size() >= 3 && std::ranges::all_of(name, isAllowed) && std::ranges::count_if(name, isUpper) >= 2 &&
           (name[0] == '_' || isUpper(name[0]));
}

std::vector<Name> declaredNames(Tokens tokens) {
    std::vector<Name> names;
    bool isInDirective = false;
    bool isInEnum = false;
    const Token* before = nullptr;
    for (size_t index = 0; index < tokens.size(); ++index) {
        const Token& token = tokens[index];
        if (token.kind == LineComment || token.kind == BlockComment) continue;
        if (token.startsLine) isInDirective = token.kind == Pound;
        if (isInDirective) {
            if (index > 1 && tokens[index - 1].text == "define") names.push_back(token.text);
            continue;
        }
        // Behind an attribute or a modifier, a name that another follows is a type.
        const bool isType = before != nullptr && (before->kind == RightBracket || isModifierWord(before->word)) &&
                            index + 1 < tokens.size() && tokens[index + 1].kind == Identifier;
        // As in `a*SIZE`.
        const bool isOperand = !isInEnum && !token.hasSpaceBefore && looksLikeMacro(token.text.text());
        if (token.kind == Identifier && before != nullptr && !isType && !isOperand &&
            (endsType(*before) || (isInEnum && (before->kind == LeftBrace || before->kind == Comma))))
            names.push_back(token.text);
        isInEnum = token.text == "enum" || (isInEnum && token.kind != RightBrace && token.kind != Semicolon);
        before = &token;
    }
    return names;
}

}  // namespace slanglens::syntax
