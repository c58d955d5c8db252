#include "sema/flow/walk.h"

#include "sema/program.h"
#include "sema/types.h"

namespace slanglens::sema::flow {

void forEachStmt(const Stmt* root, const std::function<void(const Stmt&)>& visit) {
    for (; root != nullptr; root = root->other) {
        visit(*root);
        forEachStmt(root->body, visit);
        for (const Stmt* child : root->statements) forEachStmt(child, visit);
    }
}

void forEachExpr(const Stmt* root, const std::function<void(const Expr&)>& visit) {
    forEachStmt(root, [&](const Stmt& stmt) {
        forEachExpr(stmt.expr, visit);
        forEachExpr(stmt.step, visit);
        for (const Expr* argument : stmt.arguments) forEachExpr(argument, visit);
    });
}

void forEachExpr(const Expr* root, const std::function<void(const Expr&)>& visit) {
    if (root == nullptr) return;
    visit(*root);
    for (const Expr* operand : root->operands) forEachExpr(operand, visit);
}

Decl* calleeOf(const Expr& call) {
    const Term* callable = call.term;
    while (callable->kind == TermKind::Forward || callable->kind == TermKind::Backward) callable = (*callable)[0];
    return callable->decl;
}

DeclRef accessorFor(const Expr& storage, bool isWrite) {
    Decl* accessor = accessorOf(storage.term->decl, isWrite ? "set" : "get");
    if (accessor == nullptr) accessor = accessorOf(storage.term->decl, "ref");
    return accessor != nullptr ? intern(accessor->program(), TermKind::Ref, accessor, storage.term->arguments)
                               : nullptr;
}

std::vector<SignatureParameter> operandsOf(const Term* callable) {
    Signature signature = signatureOf(callable);
    if (signature.self) signature.parameters.insert(signature.parameters.begin(), *signature.self);
    return std::move(signature.parameters);
}

bool writesOperand(const Expr& expr, size_t index) {
    if (expr.kind == ExprKind::Assign || expr.kind == ExprKind::Update) return index == 0;
    if (expr.kind != ExprKind::Call || !withoutConversions(expr.operands[index])->isMutable) return false;
    const Direction direction = operandsOf(expr.term)[index].direction;
    return direction == Direction::Out || direction == Direction::InOut || direction == Direction::Ref;
}

bool hasAttribute(const Decl* function, AttributeKind kind) {
    return function->has(kind) || (function->kind == DeclKind::Accessor && function->parent->has(kind));
}

std::string displayName(const Decl* function) {
    if (function->kind == DeclKind::Accessor) function = function->parent;
    if (function->kind == DeclKind::Subscript) return "operator[]";
    if (function->kind != DeclKind::Constructor) return function->name.empty() ? "the lambda" : function->name.str();
    const Type type = thisTypeOf(function->parent);
    return type != nullptr ? toString(type) : function->name.str();
}

const Expr* withoutConversions(const Expr* expr) {
    while (expr != nullptr && expr->kind == ExprKind::Convert) expr = expr->operands[0];
    return expr;
}

const Expr* enclosingPlace(const Expr& place) {
    switch (place.kind) {
    case ExprKind::Field:
    case ExprKind::Base:
    case ExprKind::Swizzle:
    case ExprKind::Open:
    case ExprKind::Convert:
    case ExprKind::Each:
    case ExprKind::Expand:
    case ExprKind::NoDiff: return place.operands[0];
    case ExprKind::Let: return place.operands[1];
    case ExprKind::Index: return is(place.operands[0]->type, BuiltinType::Pointer) ? nullptr : place.operands[0];
    case ExprKind::Storage: {
        const DeclRef accessor =
            isStatic(place.term->decl) || place.operands.empty() ? nullptr : accessorFor(place, true);
        if (accessor == nullptr || (isInLibrary(accessor->decl) && accessor->decl->has(AttributeKind::Operation)))
            return nullptr;
        const std::optional<SignatureParameter> self = signatureOf(accessor).self;
        return self && self->direction != Direction::In ? place.operands[0] : nullptr;
    }
    default: return nullptr;
    }
}

}  // namespace slanglens::sema::flow
