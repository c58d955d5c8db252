#include "syntax/preprocessor/host_conditions.h"

#include <algorithm>
#include <cstdlib>

#include "syntax/host_macros.h"
#include "syntax/preprocessor/directives.h"

namespace slanglens::syntax {
namespace {

using enum TokenKind;

constexpr int64_t allBits = 0x7FFFFFFF;

bool isOperandOfDefined(Tokens line, size_t at) {
    return (at > 0 && line[at - 1].text == "defined") ||
           (at > 1 && line[at - 1].kind == LeftParen && line[at - 2].text == "defined");
}

bool has(Tokens line, TokenKind kind) { return std::ranges::count(line, kind, &Token::kind) > 0; }

Token numberAt(Token token, int64_t value) {
    token.kind = Number;
    token.text = Name(std::to_string(value));
    return token;
}

}  // namespace

const HostMacro* HostConditions::replaceable(const Token& token) const {
    if (token.kind != Identifier) return nullptr;
    const Macro* macro = macros_.find(token.text);
    if (macro == nullptr) return macros_.findOfHost(token.text);
    return macro->nameRange.valid() || macro->varies ? macros_.host()->find(token.text) : nullptr;
}

bool HostConditions::concerns(Tokens tokens) const {
    return std::ranges::any_of(tokens, [&](const Token& token) { return replaceable(token) != nullptr; });
}

void HostConditions::noteDefaults(Tokens written, std::vector<HostUse>& uses) const {
    for (const Token& token : written) {
        const HostMacro* macro = replaceable(token);
        const Macro* defined = macro != nullptr ? macros_.find(token.text) : nullptr;
        if (defined == nullptr) continue;
        uses.push_back(
            {defined->varies ? HostUse::Kind::Value : HostUse::Kind::Optional, token.text, macro, token.range, {}});
    }
}

std::optional<bool> HostConditions::wantedValue(Lexer rest) const {
    enum class Branch : uint8_t { Own, Later, Else } branch = Branch::Own;
    size_t depth = 0;
    while (rest.nextDirective().kind != EndOfFile) {
        const Name name = rest.nextInLine().text;
        if (name.text().starts_with("if")) ++depth;
        if (name == "endif" && depth-- == 0) break;
        if (depth > 0) continue;
        if (name == "error" && branch != Branch::Later) return branch == Branch::Else;
        if (name == "else") branch = Branch::Else;
        if (name != "elif") continue;
        branch = Branch::Later;
        // A later branch that the settings choose must be left to them.
        std::vector<Token> line;
        for (Token token = rest.nextInLine(); token.kind != EndOfLine; token = rest.nextInLine()) {
            line.push_back(token);
            const HostMacro* macro = macros_.findOfHost(token.text);
            const bool isSet = macros_.find(token.text) != nullptr || defined_.contains(token.text) ||
                               (macro != nullptr && macro->isCertain);
            if (isSet && isOperandOfDefined(line, line.size() - 1)) return std::nullopt;
        }
    }
    return std::nullopt;
}

std::vector<Token> HostConditions::filledIn(Tokens line, Guess guess) const {
    std::vector<Token> filled;
    for (size_t at = 0; at < line.size(); ++at) {
        const Token& token = line[at];
        if (token.kind != Identifier || macros_.findOfHost(token.text) == nullptr) {
            filled.push_back(token);
        } else if (!isOperandOfDefined(line, at)) {
            const auto known = standIns_.find(token.text);
            filled.push_back(numberAt(token, known != standIns_.end() ? known->second : guess.value));
        } else {
            // `defined (X)` becomes `(1)`.
            filled.erase(filled.end() - (line[at - 1].kind == LeftParen ? 2 : 1));
            filled.push_back(numberAt(token, guess.definesOptional || defined_.contains(token.text) ? 1 : 0));
        }
    }
    return filled;
}

bool HostConditions::tryOut(const Token& directive, Tokens line, Guess guess) {
    Preprocessed& result = context_.result;
    const size_t reported = result.diagnostics.size();
    const size_t used = result.record.uses.size();
    const bool value = evaluateCondition(context_, macros_, directive, filledIn(line, guess));
    result.diagnostics.truncate(reported);
    result.record.uses.resize(used);
    return value;
}

HostConditions::Guess HostConditions::choose(const Token& directive, Tokens line, const Lexer& rest) {
    std::vector<int64_t> values{1, 0};
    if (has(line, Ampersand)) values.insert(values.begin(), allBits);
    // Of two unknown values that are compared, the second is most likely a case of the first, and each case differs.
    const auto hasStandIn = [&](const Token& token) { return standIns_.contains(token.text); };
    const bool isCase = (has(line, EqualEqual) || has(line, NotEqual)) && std::ranges::any_of(line, hasStandIn);
    if (isCase) values.insert(values.begin(), allBits - 1 - std::ssize(standIns_));
    constexpr size_t mostValues = 16;
    for (const Token& token : line) {
        if (token.kind != Number || values.size() >= mostValues) continue;
        const int64_t written = std::min<int64_t>(std::strtoll(token.text.str().c_str(), nullptr, 0), allBits - 1);
        values.insert(values.end(), {written, written + 1});
    }

    const std::optional<bool> wanted = wantedValue(rest);
    // A switch is on in every file, whichever way the file first tests it, so that modules fit together.
    if (!wanted && (isCase || tryOut(directive, line, {0, false}))) return {values.front(), false};
    for (const bool definesOptional : {false, true}) {
        for (const int64_t value : values) {
            const Guess guess{value, definesOptional};
            if (tryOut(directive, line, guess) == wanted.value_or(true)) return guess;
        }
        if (!wanted) break;
    }
    return {};
}

bool HostConditions::decide(const Token& directive, std::vector<Token> line, const Lexer& rest,
                            std::vector<HostUse>& uses) {
    const auto forEachOfHost = [&](auto visit) {
        for (size_t at = 0; at < line.size(); ++at) {
            if (const HostMacro* macro = line[at].kind == Identifier ? macros_.findOfHost(line[at].text) : nullptr)
                visit(line[at], *macro, isOperandOfDefined(line, at));
        }
    };
    const auto define = [&](const Token& name, const HostMacro& macro) {
        if (macro.value) {
            macros_.supply(name, macro);
        } else {
            defined_.insert(name.text);
        }
    };
    forEachOfHost([&](const Token& name, const HostMacro& macro, bool isTested) {
        if (!isTested) defined_.insert(name.text);
        if (isTested && macro.isCertain) define(name, macro);
    });
    // Two values that are asked to differ cannot share the one guess.
    for (size_t at = 1; at + 1 < line.size(); ++at) {
        if (line[at].kind == NotEqual && macros_.findOfHost(line[at - 1].text) != nullptr &&
            macros_.findOfHost(line[at + 1].text) != nullptr)
            standIns_.try_emplace(line[at - 1].text, 1);
    }
    const Guess guess = choose(directive, line, rest);
    forEachOfHost([&](const Token& name, const HostMacro& macro, bool isTested) {
        if (!isTested) standIns_.try_emplace(name.text, guess.value);
        if (isTested && guess.definesOptional && !defined_.contains(name.text)) define(name, macro);
    });
    forEachOfHost([&](const Token& name, const HostMacro& macro, bool /*isTested*/) {
        const HostUse::Kind kind = defined_.contains(name.text) ? HostUse::Kind::Unknown : HostUse::Kind::Optional;
        uses.push_back({kind, name.text, &macro, name.range, {}});
    });
    return evaluateCondition(context_, macros_, directive, filledIn(line, {}));
}

}  // namespace slanglens::syntax
