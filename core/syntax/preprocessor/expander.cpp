#include "syntax/preprocessor/expander.h"

#include <algorithm>
#include <optional>

#include "base/diagnostics/syntax.h"
#include "syntax/lexer.h"
#include "syntax/limits.h"

namespace slanglens::syntax {
namespace {

/// A token that the expansion of `name` makes.
Token madeBy(const Token& name, Token token) {
    token.range = name.range;
    token.indent = name.indent;
    token.startsLine = false;
    token.isFromMacro = true;
    return token;
}

Token madeBy(const Token& name, TokenKind kind, std::string_view text = {}) {
    Token token;
    token.kind = kind;
    token.text = Name(text);
    return madeBy(name, token);
}

void appendEscaped(std::string& output, std::string_view text) {
    for (const char c : text) {
        if (c == '"' || c == '\\') output.push_back('\\');
        output.push_back(c);
    }
}

std::string stringize(Tokens tokens) {
    std::string text = "\"";
    for (const Token& token : tokens) {
        if (token.hasSpaceBefore && &token != tokens.data()) text.push_back(' ');
        appendEscaped(text, token.text.text());
        if (text.size() > maxPastedLength) break;
    }
    return text + "\"";
}

bool endsInput(const Token& token) { return token.kind == TokenKind::EndOfFile || token.kind == TokenKind::EndOfLine; }

}  // namespace

Token Expander::nextUnexpanded() {
    while (!context_.isStopped) {
        if (pending_.empty()) return source_.nextToken();
        const Token token = pending_.back();
        pending_.pop_back();
        if (token.kind != TokenKind::EndOfMacro) return token;
        expanding_.back()->isExpanding = false;
        expanding_.pop_back();
    }
    return {};
}

Token Expander::next() {
    while (true) {
        Token token = nextUnexpanded();
        if (token.kind != TokenKind::Identifier || token.neverExpands) return token;
        Macro* macro = macros_.findOrSupply(token);
        if (macro == nullptr) return token;
        token.neverExpands = macro->isExpanding;
        if (macro->isExpanding || !expand(token, *macro)) return token;
    }
}

std::vector<Token> Expander::expandAll(Tokens tokens, bool isCondition) {
    std::vector<Token> output;
    if (tokens.empty()) return output;
    if (depth_ >= maxNesting) context_.stop(tokens.front(), "the nesting of macro calls", maxNesting);
    ++depth_;
    pending_.push_back(madeBy(tokens.back(), TokenKind::EndOfLine));
    pending_.insert(pending_.end(), tokens.rbegin(), tokens.rend());
    output.reserve(tokens.size());
    bool isOperand = false;
    while (true) {
        const Token token = isOperand ? nextUnexpanded() : next();
        if (endsInput(token)) break;
        output.push_back(token);
        isOperand = isCondition && (token.text == "defined" || (isOperand && token.kind == TokenKind::LeftParen));
    }
    --depth_;
    return output;
}

bool Expander::spend(const Token& name, size_t count) {
    spent_ += count;
    if (spent_ > maxExpandedTokens) context_.stop(name, "the number of tokens that macros make", maxExpandedTokens);
    return !context_.isStopped;
}

/// Every text that is made stays interned, so a long one counts as many tokens.
void Expander::spendOnText(const Token& name, std::string_view text) {
    constexpr size_t bytesPerToken = 16;
    if (text.size() > maxPastedLength) context_.stop(name, "the length of a pasted token", maxPastedLength);
    spend(name, text.size() / bytesPerToken);
}

bool Expander::readArguments(const Token& name, const Macro& macro, std::vector<std::vector<Token>>& arguments) {
    arguments.reserve(macro.parameters.size());
    arguments.emplace_back();
    bool isClosed = true;
    for (size_t depth = 0;;) {
        isReadingArguments_ = true;
        Token token = nextUnexpanded();
        isReadingArguments_ = false;
        if (endsInput(token)) {
            pending_.push_back(token);
            if (context_.isStopped) return false;
            context_.report(name, diag::unclosedMacroCall, name.text);
            isClosed = false;
            break;
        }
        if (token.kind == TokenKind::RightParen && depth-- == 0) break;
        if (token.kind == TokenKind::LeftParen) ++depth;
        const bool isInRest = macro.isVariadic && arguments.size() == macro.parameters.size();
        if (token.kind == TokenKind::Comma && depth == 0 && !isInRest) {
            arguments.emplace_back();
            continue;
        }
        if (token.kind == TokenKind::Identifier && !expanding_.empty()) {
            const Macro* named = macros_.find(token.text);
            if (named != nullptr && named->isExpanding) token.neverExpands = true;
        }
        token.isInMacroCall = true;
        arguments.back().push_back(token);
    }
    for (const std::vector<Token>& argument : arguments) spend(name, argument.size());
    if (macro.parameters.size() != 1 && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
    if (macro.isVariadic && arguments.size() + 1 == macro.parameters.size()) arguments.emplace_back();
    if (arguments.size() == macro.parameters.size()) return isClosed;
    context_.report(name, diag::macroArgumentCount, name.text, macro.parameters.size() - (macro.isVariadic ? 1 : 0),
                    arguments.size());
    return false;
}

/// Joins `output[right]` to the token before it.
void Expander::paste(std::vector<Token>& output, size_t right, const Token& name) {
    const auto place = output.begin() + static_cast<ptrdiff_t>(right);
    Token& left = output[right - 1];
    if (left.kind == TokenKind::Placeholder || place->kind == TokenKind::Placeholder) {
        output.erase(left.kind == TokenKind::Placeholder ? place - 1 : place);
        return;
    }
    const std::string text = left.text.str() + place->text.str();
    spendOnText(name, text);
    Lexer lexer(FileId::None, text);
    Token joined = lexer.next();
    if (joined.kind == TokenKind::EndOfFile || joined.range.end != text.size()) {
        context_.report(name, diag::badPaste, text);
        return;
    }
    joined.hasSpaceBefore = left.hasSpaceBefore;
    left = madeBy(name, joined);
    output.erase(place);
}

std::vector<Token> Expander::substitute(const Token& name, const Macro& macro,
                                        const std::vector<std::vector<Token>>& arguments) {
    std::vector<Token> output;
    output.reserve(macro.pieces.size() + (arguments.empty() ? 1 : macro.pieces.size() + 16));
    std::vector<std::optional<std::vector<Token>>> expanded;
    const auto isMacro = [this](const Token& token) {
        return token.kind == TokenKind::Identifier && macros_.findOrSupply(token) != nullptr;
    };
    for (size_t index = 0; index < macro.pieces.size(); ++index) {
        const Macro::Piece& piece = macro.pieces[index];
        const size_t start = output.size();
        const Token& maker = context_.keepsOrigins ? piece.token : name;
        const auto parameter = static_cast<size_t>(piece.parameter);
        if (piece.parameter == Macro::notAParameter) {
            output.push_back(madeBy(maker, piece.token));
        } else if (piece.isStringized) {
            const std::string text = stringize(arguments[parameter]);
            spendOnText(name, text);
            output.push_back(madeBy(maker, TokenKind::String, text));
        } else if (piece.pastesLeft || (index + 1 < macro.pieces.size() && macro.pieces[index + 1].pastesLeft)) {
            output.insert(output.end(), arguments[parameter].begin(), arguments[parameter].end());
            if (arguments[parameter].empty()) output.push_back(madeBy(name, TokenKind::Placeholder));
        } else if (std::none_of(arguments[parameter].begin(), arguments[parameter].end(), isMacro)) {
            output.insert(output.end(), arguments[parameter].begin(), arguments[parameter].end());
        } else {
            expanded.resize(arguments.size());
            std::optional<std::vector<Token>>& tokens = expanded[parameter];
            if (!tokens) tokens = expandAll(arguments[parameter]);
            output.insert(output.end(), tokens->begin(), tokens->end());
        }
        if (output.size() == start) continue;
        if (!spend(name, output.size() - start)) break;
        output[start].hasSpaceBefore = piece.token.hasSpaceBefore;
        if (piece.pastesLeft) paste(output, start, name);
    }
    return output;
}

bool Expander::expand(const Token& name, Macro& macro) {
    std::vector<std::vector<Token>> arguments;
    if (macro.kind == Macro::Kind::Function) {
        const Token open = nextUnexpanded();
        if (open.kind != TokenKind::LeftParen) {
            pending_.push_back(open);
            return false;
        }
    }
    macros_.recordUse(name, macro);
    if (macro.kind == Macro::Kind::Function && !readArguments(name, macro, arguments)) return true;
    macros_.noteExpansion(macro);

    std::vector<Token> output = substitute(name, macro, arguments);
    if (macro.kind == Macro::Kind::Line) {
        output.push_back(madeBy(name, TokenKind::Number, std::to_string(source_.presumedLine(name.range))));
    } else if (macro.kind == Macro::Kind::File) {
        std::string text = "\"";
        appendEscaped(text, source_.presumedPath());
        output.push_back(madeBy(name, TokenKind::String, text + "\""));
    }
    std::erase_if(output, [](const Token& token) { return token.kind == TokenKind::Placeholder; });
    if (!spend(name, 1) || output.empty()) return true;
    output.front().startsLine = name.startsLine;
    output.front().hasSpaceBefore = name.hasSpaceBefore;
    macro.isExpanding = true;
    expanding_.push_back(&macro);
    pending_.push_back(madeBy(name, TokenKind::EndOfMacro));
    pending_.insert(pending_.end(), output.rbegin(), output.rend());
    return true;
}

}  // namespace slanglens::syntax
