#include "sema/constant_rules.h"

#include "base/hash.h"
#include "sema/body.h"
#include "sema/header.h"
#include "sema/program.h"
#include "sema/types.h"

namespace slanglens::sema {
namespace {

bool isReal(Type type) {
    const std::optional<ScalarKind> kind = scalarKindOf(type);
    return kind && isFloat(*kind);
}

bool isSignedLiteral(const Expr* expr) {
    return (expr->kind == ExprKind::Unary ? expr->operands[0] : expr)->kind == ExprKind::Literal;
}

bool isLogical(const Expr* expr) {
    return expr->kind == ExprKind::ShortCircuit ||
           (expr->kind == ExprKind::Unary && static_cast<UnaryOp>(expr->op) == UnaryOp::Not);
}

bool isImplicitConversion(const Expr* expr) {
    return (expr->kind == ExprKind::Convert || expr->kind == ExprKind::Literal) && expr->syntax == nullptr;
}

bool isConstant(const Decl* variable) {
    return variable->has(syntax::Modifier::Const) || variable->has(syntax::Modifier::ConstExpr);
}

bool isInBody(const Decl* site) {
    while (site != nullptr && site->kind != DeclKind::Block) site = site->parent;
    return site != nullptr;
}

/// Walks the expression and the initializers of the constants that it names.
class Search {
public:
    explicit Search(const Decl* site) : site_(site) {}

    /// Empty when slangc can fold all of it.
    std::string obstacleIn(const Expr* whole) {
        waiting_.push_back(whole);
        while (!waiting_.empty()) {
            const Expr* expr = waiting_.back();
            waiting_.pop_back();
            if (!seen_.insert(expr).second) continue;
            if (std::string obstacle = visit(expr); !obstacle.empty()) return obstacle;
        }
        return {};
    }

private:
    std::string visit(const Expr* expr) {
        if (expr->type->hasError) return {};
        if (isReal(expr->type)) return "floating-point values other than a literal that is converted";
        if (expr->kind == ExprKind::Convert && isSignedLiteral(expr->operands[0])) return {};
        switch (expr->kind) {
        case ExprKind::Local: return visitVariable(expr->decl);
        case ExprKind::Global:
        case ExprKind::Field: return visitVariable(expr->term->decl);
        case ExprKind::Call:
            return expr->term->decl != nullptr ? fmt::format("a call of '{}'", expr->term->decl->name) : "a derivative";
        case ExprKind::Swizzle: return "a component of a vector";
        case ExprKind::Index: return visitElement(expr->operands[0], expr->operands[1]);
        case ExprKind::Zero:
        case ExprKind::Default: return scalarKindOf(expr->type) ? "'{}' or a cast of 0" : "";
        default: break;
        }
        if (isLogical(expr) && std::ranges::any_of(expr->operands, isImplicitConversion))
            return "logical operators on numbers";
        waiting_.insert(waiting_.end(), expr->operands.begin(), expr->operands.end());
        return {};
    }

    std::string visitElement(const Expr* array, const Expr* index) {
        if (!is(array->type, BuiltinType::Array)) return "a component of a vector";
        Decl* variable = array->kind == ExprKind::Local    ? array->decl
                         : array->kind == ExprKind::Global ? array->term->decl
                                                           : nullptr;
        const Expr* list = variable != nullptr && isConstant(variable) ? initializerOf(variable) : nullptr;
        const Term* position = foldConstant(site_->program(), index);
        if (list == nullptr || list->kind != ExprKind::Aggregate || list->operands.empty() || position == nullptr ||
            !integerValue(position))
            return "an element of this array";
        // Outside a body, slangc has read the list only if it needed that for the array's length.
        const syntax::Expr* type = variable->syntax->type;
        if (!isInBody(site_) && type != nullptr && type->operands.size() > 1)
            return "an element of an array with a written length, outside a function,";
        waiting_.push_back(index);
        waiting_.push_back(
            list->operands[std::min(static_cast<size_t>(*integerValue(position)), list->operands.size() - 1)]);
        return {};
    }

    std::string visitVariable(Decl* variable) {
        if (isInLibrary(variable) || isLinkTime(variable) || isSpecializationConstant(variable) ||
            isRequirement(variable))
            return {};
        if (!isConstant(variable)) return fmt::format("'{}', which is not declared 'const',", variable->name);
        if (const Expr* initializer = initializerOf(variable)) waiting_.push_back(initializer);
        return {};
    }

    const Decl* site_;
    std::vector<const Expr*> waiting_;
    HashSet<const Expr*> seen_;
};

}  // namespace

std::string obstacleToFolding(const Decl* site, const Expr* expr) {
    return expr->kind != ExprKind::Literal ? Search(site).obstacleIn(expr) : "";
}

const Decl* lateConstantIn(const Term* value) {
    if (value->kind == TermKind::Ref)
        return isRefTo(value, DeclKind::Variable) && !isRequirement(value->decl) ? value->decl : nullptr;
    for (const Term* part : value->arguments) {
        if (const Decl* found = lateConstantIn(part)) return found;
    }
    return nullptr;
}

}  // namespace slanglens::sema
