#include "sema/exprs/constants.h"

#include "base/diagnostics/constants.h"
#include "base/diagnostics/placement.h"
#include "sema/constant_rules.h"
#include "sema/decls/state.h"
#include "sema/exprs/packs.h"
#include "sema/exprs/variables.h"
#include "sema/terms/parts.h"

namespace slanglens::sema::exprs {
namespace {

std::optional<ScalarKind> kindOf(Type type) {
    return scalarKindOf(isRefTo(type, DeclKind::Enum) ? underlyingTypeOf(type->decl) : type);
}

/// Known values are computed in their own types. Symbolic ones are integers of unlimited width.
class Folder {
public:
    /// slangc reads a `const` field as its initializer only where it needs a constant.
    explicit Folder(Program& program, bool foldsFields = false) : program_(program), foldsFields_(foldsFields) {}

    const Term* fold(const Expr* expr) {
        const Override depth(depth_, depth_ + (expr != nullptr && expr->kind == ExprKind::Binary ? 0 : 1));
        if (expr == nullptr || depth_ > nestingLimit) return nullptr;
        if (expr->type->hasError) return errorType(program_);
        const Term* term = foldUntyped(expr);
        if (term == nullptr) return nullptr;
        // A formula that grows past the limits is left to be computed at run time.
        if (term->kind != TermKind::Constant)
            return term->depth > termDepthLimit || isTooLongToWrite(term) ? nullptr : term;
        const std::optional<ScalarKind> kind = kindOf(expr->type);
        return kind ? makeConstant(program_, convert(term->value, *kind)) : nullptr;
    }

private:
    const Term* foldUntyped(const Expr* expr) {
        if (isPackTerm(expr->type)) return foldPack(expr);
        if (!kindOf(expr->type)) return nullptr;
        switch (expr->kind) {
        case ExprKind::Error: return errorType(program_);
        case ExprKind::Literal: return makeConstant(program_, expr->value);
        case ExprKind::Zero:
        case ExprKind::Default: return makeInteger(program_, 0);
        case ExprKind::Constant: return expr->term;
        case ExprKind::Local: return foldInitializer(initializerOfConstant(expr));
        case ExprKind::Global: return foldGlobal(expr->term);
        case ExprKind::Field: return foldsFields_ ? foldField(expr->term) : nullptr;
        case ExprKind::Convert: return foldConversion(expr);
        case ExprKind::Unary: return foldOperation(expr, TermKind::Unary);
        case ExprKind::Binary:
        case ExprKind::ShortCircuit: return foldOperation(expr, TermKind::Binary);
        case ExprKind::Conditional: return foldConditional(expr);
        case ExprKind::Sequence: return expr->operands.size() == 1 ? fold(expr->operands[0]) : nullptr;
        case ExprKind::Swizzle: return foldInitializer(partOf(expr->operands[0], expr->indices[0]));
        case ExprKind::Index: {
            const Term* index = fold(expr->operands[1]);
            if (index == nullptr || index->kind != TermKind::Constant) return nullptr;
            return foldInitializer(partOf(expr->operands[0], index->value.integer()));
        }
        case ExprKind::Call: return foldCall(expr);
        case ExprKind::IsSame:
            if (expr->term->hasParameters || expr->term->hasOpened) return nullptr;
            return makeConstant(program_, Scalar::ofBool((*expr->term)[0] == (*expr->term)[1]));
        default: return nullptr;
        }
    }

    /// Once, since each of a row of constants may use the one before it twice.
    const Term* foldInitializer(const Expr* initializer) {
        if (initializer == nullptr) return nullptr;
        if (const auto known = initializers_.find(initializer); known != initializers_.end()) return known->second;
        const Term* value = fold(initializer);
        return initializers_[initializer] = value;
    }

    const Term* foldPack(const Expr* expr) {
        if (expr->kind == ExprKind::Constant) return expr->term;
        if (expr->kind != ExprKind::Expand && expr->kind != ExprKind::Aggregate) return nullptr;
        std::vector<const Term*> parts;
        for (const Expr* operand : expr->operands) {
            parts.push_back(asGenericArgument(program_, fold(operand)));
            if (parts.back() == nullptr) return nullptr;
        }
        return expr->kind == ExprKind::Expand ? makeExpansion(program_, parts[0], expr->term->arguments)
                                              : makePack(program_, parts);
    }

    /// What a variable that never changes holds, where that does not depend on generic arguments or on linking.
    static const Expr* initializerOfConstant(const Expr* use) {
        if (use->kind == ExprKind::Local) {
            return use->decl->kind == DeclKind::Variable && isImmutable(use->decl) ? initializerOf(use->decl) : nullptr;
        }
        if (use->kind != ExprKind::Global || !isRefTo(use->term, DeclKind::Variable)) return nullptr;
        Decl* variable = use->term->decl;
        const bool isFixed = isImmutable(variable) && !isShaderParameter(variable) &&
                             !variable->has(syntax::Modifier::Extern) && use->term == selfRef(variable);
        return isFixed ? initializerOf(variable) : nullptr;
    }

    /// An element of a constant vector or array.
    const Expr* partOf(const Expr* whole, int64_t index) {
        for (int steps = 0; whole != nullptr && steps < nestingLimit; ++steps) {
            if (whole->kind != ExprKind::Local && whole->kind != ExprKind::Global) break;
            whole = initializerOfConstant(whole);
        }
        if (whole == nullptr || index < 0 || is(whole->type, BuiltinType::Matrix)) return nullptr;
        if (kindOf(whole->type)) return whole;
        if (whole->kind == ExprKind::Convert) return partOf(whole->operands[0], index);
        if (whole->kind != ExprKind::Construct && whole->kind != ExprKind::Aggregate) return nullptr;
        // The last operand of an array stands for those that are left out.
        if (is(whole->type, BuiltinType::Array) && index < integerValue((*whole->type)[1]).value_or(0))
            index = std::min<int64_t>(index, std::ssize(whole->operands) - 1);
        for (const Expr* part : whole->operands) {
            if (!kindOf(part->type)) return nullptr;
            if (index-- == 0) return part;
        }
        return nullptr;
    }

    const Term* foldGlobal(DeclRef variable) {
        if (!isRefTo(variable, DeclKind::Variable)) return nullptr;
        if (variable->decl->parent->kind == DeclKind::Block) {
            return isImmutable(variable->decl) ? foldInitializer(initializerOf(variable->decl)) : nullptr;
        }
        if (stateOf(variable->decl).value.openAt != 0 && variable != selfRef(variable->decl)) {
            diagnosticsOf(variable->decl).report(variable->decl->range, diag::endlessConstant, variable->decl->name);
            return errorType(program_);
        }
        const Term* value = constantOf(variable->decl);
        return value != nullptr ? substitute(program_, value, variable->arguments) : nullptr;
    }

    const Term* foldField(DeclRef field) {
        const Term* value =
            field->decl->has(syntax::Modifier::Const) ? foldInitializer(initializerOf(field->decl)) : nullptr;
        return value != nullptr ? substitute(program_, value, field->arguments) : nullptr;
    }

    const Term* foldConversion(const Expr* expr) {
        const Term* value = fold(expr->operands[0]);
        if (value == nullptr || value->kind == TermKind::Constant) return value;
        const ScalarKind to = *kindOf(expr->type);
        const ScalarKind from = kindOf(expr->operands[0]->type).value_or(to);
        // Dropping these keeps `N` the same length whether it is read as an `int` or a `uint`.
        if (from == to || (isInteger(from) && isInteger(to) && bitWidth(to) >= 32)) return value;
        return makeTerm(program_, TermKind::Convert, {&value, 1}, static_cast<uint8_t>(to));
    }

    const Term* foldOperation(const Expr* expr, TermKind kind) {
        std::vector<const Term*> operands;
        bool isKnown = true;
        for (const Expr* operand : expr->operands) {
            operands.push_back(fold(operand));
            if (operands.back() == nullptr || operands.back()->hasError) return operands.back();
            isKnown &= operands.back()->kind == TermKind::Constant;
        }
        if (isKnown && kind == TermKind::Unary) {
            return makeConstant(program_, evaluate(static_cast<UnaryOp>(expr->op), operands[0]->value));
        }
        if (isKnown) {
            const std::optional<Scalar> value =
                evaluate(static_cast<BinaryOp>(expr->op), operands[0]->value, operands[1]->value);
            return value ? makeConstant(program_, *value) : nullptr;
        }
        for (const Term*& operand : operands) operand = asGenericArgument(program_, operand);
        return makeTerm(program_, kind, operands, expr->op);
    }

    const Term* foldConditional(const Expr* expr) {
        const Term* condition = fold(expr->operands[0]);
        if (condition == nullptr) return nullptr;
        if (condition->kind == TermKind::Constant) return fold(expr->operands[condition->value.truth() ? 1 : 2]);
        const Term* left = asGenericArgument(program_, fold(expr->operands[1]));
        const Term* right = asGenericArgument(program_, fold(expr->operands[2]));
        if (left == nullptr || right == nullptr) return nullptr;
        return makeTerm(program_, TermKind::Select, std::array{condition, left, right});
    }

    /// The few library functions that link-time sizes and the bounds of loops are computed with.
    const Term* foldCall(const Expr* call) {
        if (call->term->kind != TermKind::Ref || !isInLibrary(call->term->decl)) return nullptr;
        const FunctionRole role = call->term->decl->role;
        if (role == FunctionRole::ArrayLength && call->operands.size() == 1 &&
            is(call->operands[0]->type, BuiltinType::Array)) {
            const Term* length = (*call->operands[0]->type)[1];
            return length->kind != TermKind::Unsized ? length : nullptr;
        }
        if ((role != FunctionRole::Min && role != FunctionRole::Max) || call->operands.size() != 2 ||
            isFloat(*kindOf(call->type)))
            return nullptr;
        const std::array sides{asGenericArgument(program_, fold(call->operands[0])),
                               asGenericArgument(program_, fold(call->operands[1]))};
        if (sides[0] == nullptr || sides[1] == nullptr) return nullptr;
        const BinaryOp order = role == FunctionRole::Min ? BinaryOp::Less : BinaryOp::Greater;
        const Term* takesFirst = makeTerm(program_, TermKind::Binary, sides, static_cast<uint8_t>(order));
        return makeTerm(program_, TermKind::Select, std::array{takesFirst, sides[0], sides[1]});
    }

    Program& program_;
    bool foldsFields_;
    HashMap<const Expr*, const Term*> initializers_;
    int depth_ = 0;
};

bool dividesByZero(Program& program, const Expr* expr) {
    const auto op = static_cast<BinaryOp>(expr->op);
    if (expr->kind != ExprKind::Binary || (op != BinaryOp::Divide && op != BinaryOp::Remainder)) return false;
    const Term* divisor = Folder(program).fold(expr->operands[1]);
    return divisor != nullptr && integerValue(divisor) == 0;
}

const Decl* specializationIn(const Term* constant) {
    if (isRefTo(constant, DeclKind::Variable))
        return isSpecializationConstant(constant->decl) ? constant->decl : nullptr;
    if (constant->kind == TermKind::Ref) return nullptr;
    for (const Term* part : constant->arguments) {
        if (const Decl* found = specializationIn(part)) return found;
    }
    return nullptr;
}

/// SPIR-V for shaders cannot compute an integer constant from a float one.
const Decl* floatSpecializationIn(const Term* constant) {
    if (constant->kind != TermKind::Convert || !isRefTo((*constant)[0], DeclKind::Variable)) return nullptr;
    Decl* variable = (*constant)[0]->decl;
    const std::optional<ScalarKind> kind = scalarKindOf(typeOf(variable));
    return isSpecializationConstant(variable) && kind && isFloat(*kind) ? variable : nullptr;
}

}  // namespace

const Term* asGenericArgument(Program& program, const Term* constant) {
    if (constant == nullptr || constant->kind != TermKind::Constant || !isInteger(constant->value.kind))
        return constant;
    return makeInteger(program, constant->value.integer());
}

const Term* requireFixedConstant(Context& context, const Expr* value) {
    const Term* constant = requireConstant(context, value);
    const Decl* late = specializationIn(constant);
    return late != nullptr ? context.fail(value->range, diag::specializationConstantHere, late->name)->type : constant;
}

const Term* requireConstant(Context& context, const Expr* value) {
    const Term* constant = Folder(context.program, true).fold(value);
    if (constant == nullptr && !kindOf(value->type) && !value->type->hasParameters && !isPackTerm(value->type))
        return context.fail(value->range, diag::typeMismatch, "int", toString(value->type), "")->type;
    if (constant == nullptr) {
        const bool divides = dividesByZero(context.program, value);
        return context.fail(value->range, divides ? diag::constantDivisionByZero : diag::expectedConstant)->type;
    }
    if (const Decl* real = floatSpecializationIn(constant)) {
        if (real->module == context.site->module)
            context.report(real->range, diag::floatSpecializationConstant, real->name);
        return context.fail(value->range, diag::expectedConstant)->type;
    }
    const std::string obstacle = !isInLibrary(context.site) ? obstacleToFolding(context.site, value) : "";
    if (!obstacle.empty()) context.report(value->range, diag::notFolded, obstacle);
    return asGenericArgument(context.program, constant);
}

}  // namespace slanglens::sema::exprs

namespace slanglens::sema {

const Term* foldConstant(Program& program, const Expr* expr) { return exprs::Folder(program).fold(expr); }

}  // namespace slanglens::sema
