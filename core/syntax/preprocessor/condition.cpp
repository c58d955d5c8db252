// The value of an `#if` or `#elif` condition.
#include "base/diagnostics/syntax.h"
#include "syntax/limits.h"
#include "syntax/literal.h"
#include "syntax/precedence.h"
#include "syntax/preprocessor/directives.h"

namespace slanglens::syntax {
namespace {

using enum TokenKind;

class Condition {
public:
    Condition(PreprocessorContext& context, MacroTable& macros, Tokens line)
        : context_(context), macros_(macros), at_(line.data()) {}

    bool evaluate(const Token& directive) {
        const int64_t value = binary(1);
        if (at_->kind != EndOfLine) fail(diag::tokensAfterDirective, directive.text);
        // The editor can only help with code that is read, so a half-typed condition counts as true.
        return value != 0 || hasFailed_;
    }

private:
    template <typename... Arguments>
    void fail(const DiagnosticKind& kind, const Arguments&... arguments) {
        if (!hasFailed_ && !context_.isStopped) context_.report(*at_, kind, arguments...);
        hasFailed_ = true;
    }

    bool accept(TokenKind kind) { return at_->kind == kind && (++at_, true); }

    /// Reads an operand whose value does not count unless `isUsed`.
    template <typename Read>
    int64_t operand(bool isUsed, Read read) {
        if (depth_ >= maxNesting) context_.stop(*at_, "the nesting of a condition", maxNesting);
        if (context_.isStopped) return 0;
        const bool wasUsed = isUsed_;
        isUsed_ = isUsed_ && isUsed;
        ++depth_;
        const int64_t value = read();
        --depth_;
        isUsed_ = wasUsed;
        return value;
    }

    int64_t binary(int lowest) {
        int64_t left = unary();
        while (precedenceOf(at_->kind) >= lowest && !context_.isStopped) {
            const Token& op = *at_++;
            const bool isDecided = (op.kind == AndAnd && left == 0) || (op.kind == OrOr && left != 0);
            left = apply(op, left, operand(!isDecided, [&] { return binary(precedenceOf(op.kind) + 1); }));
        }
        return left;
    }

    int64_t apply(const Token& op, int64_t left, int64_t right) {
        if (op.kind == AndAnd) return left != 0 && right != 0 ? 1 : 0;
        if (op.kind == OrOr) return left != 0 || right != 0 ? 1 : 0;
        auto which = BinaryOp::Add;
        while (spelling(which) != op.text.text()) which = static_cast<BinaryOp>(static_cast<int>(which) + 1);
        const std::optional<Scalar> result =
            slanglens::evaluate(which, {ScalarKind::Int64, left}, {ScalarKind::Int64, right});
        if (!result) context_.report(op, diag::conditionDividesByZero);
        return result ? result->payload : 0;
    }

    int64_t unary() {
        const auto inner = [this] { return static_cast<uint64_t>(operand(true, [this] { return unary(); })); };

        if (accept(Minus)) return static_cast<int64_t>(0 - inner());
        if (accept(Tilde)) return static_cast<int64_t>(~inner());
        if (accept(Bang)) return inner() == 0 ? 1 : 0;
        if (accept(LeftParen)) {
            const int64_t value = operand(true, [this] { return binary(1); });
            if (!accept(RightParen)) fail(diag::expectedInCondition, ")");
            return value;
        }
        const Token& token = *at_;
        const SourceRange range = context_.at(token.range);
        if (accept(Identifier)) return named(token);

        if (token.kind == Number) {
            const Scalar value = readNumber(token.text.text(), true, range, context_.result.diagnostics).value;
            const bool isLowestInt = value.kind == ScalarKind::Int32 && value.payload < 0;
            if (!isFloat(value.kind) && accept(Number)) return isLowestInt ? -value.payload : value.payload;
        }
        fail(diag::expectedConditionValue);
        return 0;
    }

    int64_t named(const Token& name) {
        if (name.text == "defined") {
            const bool hasParentheses = accept(LeftParen);
            const Token& macro = *at_;
            if (!accept(Identifier)) fail(diag::expectedInDefined, "a macro's name");
            if (hasParentheses && !accept(RightParen)) fail(diag::expectedInDefined, "')'");
            return macros_.use(macro) != nullptr ? 1 : 0;
        }
        if (name.text == "__has_feature" && accept(LeftParen)) {
            const bool isKnown = at_->text == "hlsl_vk_buffer_pointer";
            if (!accept(Identifier) || !accept(RightParen)) fail(diag::expectedInCondition, ")");
            return isKnown ? 1 : 0;
        }
        if (const Macro* macro = macros_.find(name.text); macro != nullptr && macro->kind == Macro::Kind::Function) {
            fail(diag::macroNeedsArguments, name.text);
        } else if (isUsed_)
            context_.report(name, diag::undefinedInCondition, name.text);
        return 0;
    }

    PreprocessorContext& context_;
    MacroTable& macros_;
    const Token* at_;
    size_t depth_ = 0;
    bool isUsed_ = true;
    bool hasFailed_ = false;
};

}  // namespace

bool evaluateCondition(PreprocessorContext& context, MacroTable& macros, const Token& directive, Tokens line) {
    return Condition(context, macros, line).evaluate(directive);
}

}  // namespace slanglens::syntax
