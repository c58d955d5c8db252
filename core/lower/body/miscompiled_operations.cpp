#include "lower/body/miscompiled_operations.h"

#include <algorithm>

#include "base/diagnostics/miscompiled_operations.h"
#include "base/diagnostics/slangc_faults.h"
#include "base/target_info.h"
#include "lower/context.h"
#include "sema/header.h"
#include "sema/types.h"

namespace slanglens::lower {
namespace {

using sema::BuiltinType;
using sema::ExprKind;

/// The type that an operation works on.
struct Number {
    ScalarKind kind = ScalarKind::Bool;
    /// Of a vector, and otherwise zero.
    int64_t length = 0;
    bool isMatrix = false;
    bool isEnum = false;
    /// The code names it only as a generic parameter, so the operation is that of an interface.
    bool isGeneric = false;
    /// The result's components are wider.
    bool widens = false;

    bool isScalar() const { return length == 0 && !isMatrix; }
    bool isBool() const { return kind == ScalarKind::Bool; }
    bool isIntegerOfOtherWidth() const { return isInteger(kind) && bitWidth(kind) != 32; }
};

struct Fault {
    /// Of built-in functions and operators, each between spaces.
    std::string_view names;
    bool (*applies)(Number);
    const DiagnosticKind& kind;
    std::string_view advice;
};

constexpr const DiagnosticKind& invalid = diag::slangcWritesInvalidOperation;
constexpr const DiagnosticKind& wrong = diag::slangcMiscomputesOperation;

const Fault faults[] = {
    {" sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh sinpi cospi tanpi sincos exp exp10 log log2 "
     "log10 pow powr degrees radians ",
     [](Number n) { return n.kind == ScalarKind::Double; }, invalid, "cast it to 'float'"},
    {" exp2 ldexp ", [](Number n) { return n.kind == ScalarKind::Double && !n.isScalar(); }, invalid,
     "cast it to 'float'"},
    {" mad cross ", [](Number n) { return isInteger(n.kind); }, invalid, "write out the products"},
    {" bitfieldExtract bitfieldInsert ", [](Number n) { return n.isIntegerOfOtherWidth(); }, invalid,
     "use shifts and masks"},
    {" firstbitlow ", [](Number n) { return bitWidth(n.kind) < 32; }, invalid, "cast it to 'uint'"},
    {" asint16 asuint16 asfloat16 WaveActiveAllEqual ", [](Number n) { return n.isMatrix; }, invalid,
     "call it for each row"},
    {" transpose WaveActiveBitAnd WaveActiveBitOr WaveActiveBitXor min max < <= > >= lessThan lessThanOrEquals ",
     [](Number n) { return n.isBool(); }, invalid, "cast it to 'int'"},
    {" ! not ", [](Number n) { return isInteger(n.kind) && (n.length > 0 || n.isEnum); }, invalid,
     "cast it to 'bool' first"},
    {" && || ", [](Number n) { return isInteger(n.kind) && (n.length == 1 || n.isEnum); }, invalid,
     "cast it to 'bool' first"},
    {" operator% mod ", [](Number n) { return isInteger(n.kind) && n.length > 0; }, invalid,
     "constrain the component to '__BuiltinIntegerType'"},
    {" bit_cast ", [](Number n) { return n.isBool(); }, invalid, "cast it to 'uint'"},
    {" min max ", [](Number n) { return n.isMatrix && n.isGeneric; }, invalid, "call it for each row"},
    {" log10 ", [](Number n) { return n.length == 1; }, invalid, "pass its one component"},
    {" countbits ", [](Number n) { return isSignedInteger(n.kind) && bitWidth(n.kind) < 32; }, wrong,
     "it counts the bits of an 'int', so cast to the unsigned type"},
    {" reinterpret ", [](Number n) { return isSignedInteger(n.kind) && bitWidth(n.kind) < 32 && n.widens; }, wrong,
     "it extends the sign, so cast to the unsigned type"},
    {" ~ ", [](Number n) { return n.isBool(); }, wrong, "write '!'"},
    {" dst ", [](Number n) { return n.length > 0; }, diag::slangcCrashesOnOperation, "write it out"},
    {" abs ", [](Number n) { return isInteger(n.kind) && !isSignedInteger(n.kind); }, wrong,
     "it takes the top bit for a sign, so cast to a signed type if that is meant"},
};

std::optional<Number> numberOf(sema::Type type) {
    const bool isEnum = sema::isRefTo(type, sema::DeclKind::Enum);
    const std::optional<ScalarKind> kind =
        sema::scalarKindOf(isEnum ? sema::underlyingTypeOf(type->decl) : sema::componentType(type));
    if (!kind) return std::nullopt;
    const int64_t length = sema::is(type, BuiltinType::Vector) ? sema::integerValue((*type)[1]).value_or(0) : 0;
    return Number{*kind, length, sema::is(type, BuiltinType::Matrix), isEnum};
}

const sema::Expr* beforeConversions(const sema::Expr* expr) {
    while (expr->kind == ExprKind::Convert && expr->syntax == nullptr && expr->range == expr->operands[0]->range)
        expr = expr->operands[0];
    return expr;
}

void warnOf(Frame& frame, const sema::Expr* expr, std::string_view name, sema::Type written) {
    const sema::Type type = frame.close(written);
    std::optional<Number> number = numberOf(type);
    if (!number) return;
    number->isGeneric = written->kind == sema::TermKind::Parameter;
    number->widens = bitWidth(numberOf(frame.close(expr->type)).value_or(*number).kind) > bitWidth(number->kind);
    const std::string word = fmt::format(" {} ", name);
    for (const Fault& fault : faults) {
        if (!fault.applies(*number) || fault.names.find(word) == std::string_view::npos) continue;
        const std::string_view shown = name.starts_with("operator") ? name.substr(std::size("operator") - 1) : name;
        frame.context.diagnostics.report(expr->range, fault.kind, fmt::format("'{}'", shown), sema::toString(type),
                                         fault.advice);
    }
}

void warnOfCall(Frame& frame, const sema::Expr* call) {
    if (call->term->kind != sema::TermKind::Ref || call->operands.empty() || !sema::isInLibrary(call->term->decl))
        return;
    std::string_view name = call->term->decl->name.text();
    // An operator of an interface has the faults of the built-in one, and `%` one more.
    if (name.starts_with("operator") && name != "operator%") name.remove_prefix(std::size("operator") - 1);
    // With an integer exponent, `ldexp` is another function.
    const bool isOtherOverload =
        call->term->decl->role == FunctionRole::Ldexp && call->operands[0]->type != call->operands[1]->type;
    if (isOtherOverload) return;
    // The overloads for `__BuiltinLogicalType` treat every matrix as one of `bool`.
    const sema::Type type = call->operands[0]->type;
    const auto isLogical = [](sema::Decl* parameter) {
        return parameter->kind == sema::DeclKind::Constraint &&
               sema::is(sema::constraintOf(parameter).bound, BuiltinType::IBuiltinLogical);
    };
    const bool isOfBool = call->term->decl->role == FunctionRole::Transpose &&
                          std::ranges::any_of(sema::ownGenericParameters(call->term->decl), isLogical);
    sema::Program& program = frame.context.program;
    warnOf(frame, call, name,
           isOfBool ? sema::withComponent(program, type, sema::scalarType(program, ScalarKind::Bool)) : type);
}

void warnOfBinary(Frame& frame, const sema::Expr* expr) {
    const auto op = static_cast<BinaryOp>(expr->op);
    const sema::Type type = expr->operands[0]->type;
    const sema::Type left = beforeConversions(expr->operands[0])->type;
    const sema::Type right = beforeConversions(expr->operands[1])->type;
    if (op == BinaryOp::And || op == BinaryOp::Or) {
        // With a float beside it, it is the operator of `bool`.
        const sema::Type longer = sema::is(left, BuiltinType::Vector) ? left : right;
        const auto isWhole = [](sema::Type side) { return !isFloat(numberOf(side).value_or(Number()).kind); };
        if (left == right) {
            warnOf(frame, expr, spelling(op), left);
        } else if (sema::is(longer, BuiltinType::Vector) && isWhole(left) && isWhole(right)) {
            warnOf(frame, expr, spelling(op), longer);
        }
    } else if (!isComparison(op)) {
        return;
    } else if (sema::is(type, BuiltinType::Matrix) &&
               sema::is(left, BuiltinType::Matrix) != sema::is(right, BuiltinType::Matrix)) {
        frame.context.diagnostics.report(expr->range, diag::slangcCrashesOnOperation, "a comparison with a scalar",
                                         sema::toString(frame.close(type)), "cast the scalar to that type");
    } else if (type->hasParameters) {
        warnOf(frame, expr, spelling(op), type);
    }
}

void warnOfNot(Frame& frame, const sema::Expr* expr) {
    const sema::Expr* operand = beforeConversions(expr->operands[0]);
    // slangc folds `~true` as it does an integer.
    const bool isFolded = expr->syntax != nullptr && expr->syntax->name == "~" && operand->kind == ExprKind::Literal;
    warnOf(frame, expr, isFolded ? "~" : "!", operand->type);
}

/// Once a function is enough, since every use of such a matrix is affected.
void warnOfMatrix(Frame& frame, const sema::Expr* expr) {
    const sema::Type type = frame.close(expr->type);
    const std::optional<Number> number = numberOf(type);
    if (!number || !number->isIntegerOfOtherWidth()) return;
    const auto isSame = [&](const Diagnostic& earlier) {
        return earlier.kind == &diag::slangcWritesInvalidMatrix && earlier.range.segment == expr->range.segment;
    };
    if (std::ranges::none_of(frame.context.diagnostics.items(), isSame))
        frame.context.diagnostics.report(expr->range, diag::slangcWritesInvalidMatrix, sema::toString(type));
}

}  // namespace

void warnIfMiscompiled(Frame& frame, const sema::Expr* expr) {
    if (frame.isLibrary || !expr->range.valid()) return;
    if (!infoOf(frame.context.request.target).has(TargetInfo::warnsOfSlangcFaults)) return;
    if (frame.shape == nullptr &&
        (expr->kind == ExprKind::Erase || (expr->kind == ExprKind::Call && sema::isInterfaceType(expr->type))))
        frame.context.diagnostics.report(expr->range, diag::slangcCrashesOnStatic, "uses an interface value");
    if (expr->kind == ExprKind::Call) warnOfCall(frame, expr);
    if (expr->kind == ExprKind::Binary || expr->kind == ExprKind::ShortCircuit) warnOfBinary(frame, expr);
    if (expr->kind == ExprKind::Unary && static_cast<UnaryOp>(expr->op) == UnaryOp::Not) warnOfNot(frame, expr);
    if (expr->kind == ExprKind::Convert && sema::is(expr->type, BuiltinType::Matrix) && expr->type->hasParameters &&
        sema::scalarKindOf(expr->operands[0]->type) == ScalarKind::Double) {
        frame.context.diagnostics.report(expr->range, diag::slangcCrashesOnOperation, "a generic matrix", "double",
                                         "cast it to 'float'");
    }
    if (sema::is(expr->type, BuiltinType::Matrix)) warnOfMatrix(frame, expr);
}

}  // namespace slanglens::lower
