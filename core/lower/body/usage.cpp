#include "lower/body/usage.h"

#include <algorithm>

#include "lower/instances.h"
#include "lower/types.h"
#include "sema/header.h"
#include "sema/types.h"

namespace slanglens::lower {
namespace {

using sema::ExprKind;

bool mutatesOwner(const sema::Term* storage) {
    for (const char* which : {"set", "ref"}) {
        sema::Decl* accessor = sema::accessorOf(storage->decl, which);
        if (accessor == nullptr) continue;
        if (isRefAccessor(accessor) && !isIntrinsic(accessor)) return true;
        const auto self = sema::signatureOf(memberOf(storage, accessor)).self;
        if (self && self->direction != sema::Direction::In) return true;
    }
    return false;
}

}  // namespace

void Usage::scan(const sema::Stmt* stmt) {
    if (stmt == nullptr) return;
    if (stmt->kind == sema::StmtKind::Break) broken_.insert(stmt->target);
    if (stmt->kind == sema::StmtKind::IntrinsicAsm) hasTargetCode_ = true;
    scan(stmt->expr);
    scan(stmt->step);
    scan(stmt->body);
    scan(stmt->other);
    for (const sema::Stmt* inner : stmt->statements) scan(inner);
    for (const sema::Expr* argument : stmt->arguments) scan(argument);
}

void Usage::scan(const sema::Expr* expr) {
    if (expr == nullptr) return;
    switch (expr->kind) {
    case ExprKind::Local: mentioned_.insert(expr->decl); break;
    case ExprKind::Assign:
    case ExprKind::Update:
    case ExprKind::AddressOf: write(expr->operands[0]); break;
    case ExprKind::Let:
        if (expr->op == 1) aliases_[expr->decl] = expr->operands[0];
        break;
    case ExprKind::Call: scanArguments(expr, expr->term); break;
    case ExprKind::Storage:
        if (sema::Decl* getter = sema::accessorOf(expr->term->decl, "get")) {
            scanArguments(expr, memberOf(expr->term, getter));
        } else if (!expr->operands.empty() && mutatesOwner(expr->term)) {
            write(expr->operands[0]);
        }
        break;
    case ExprKind::SpirvAsm: {
        hasTargetCode_ = true;
        size_t next = 0;
        for (const syntax::AsmOperand& operand : expr->syntax->asmOperands) {
            if (operand.kind == syntax::AsmOperand::Kind::Address) write(expr->operands[next]);
            if (operand.expr != nullptr) ++next;
        }
        break;
    }
    default: break;
    }
    for (const sema::Expr* operand : expr->operands) scan(operand);
}

void Usage::scanArguments(const sema::Expr* call, const sema::Term* callable) {
    // `__offsetOf` finds one argument inside the other, so both must stay in memory.
    if (primalOf(callable)->decl->role == FunctionRole::OffsetOf) write(call->operands[0]);
    const auto isMutable = [](const sema::Expr* operand) {
        return operand->isMutable || operand->kind == ExprKind::Aggregate || operand->kind == ExprKind::Expand;
    };
    if (std::none_of(call->operands.begin(), call->operands.end(), isMutable)) return;
    const sema::Signature signature = sema::signatureOf(callable);
    size_t next = 0;
    const auto pass = [&](const sema::SignatureParameter& parameter) {
        const bool isRead =
            parameter.direction == sema::Direction::In || parameter.direction == sema::Direction::ConstRef;
        if (!isRead && next < call->operands.size()) write(call->operands[next]);
        ++next;
    };
    if (signature.self) pass(*signature.self);
    for (const sema::SignatureParameter& parameter : signature.parameters) pass(parameter);
}

void Usage::write(const sema::Expr* place) {
    switch (place->kind) {
    case ExprKind::Local:
        written_.insert(place->decl);
        if (const auto alias = aliases_.find(place->decl); alias != aliases_.end()) write(alias->second);
        return;
    case ExprKind::Dereference:
    case ExprKind::Call: return;
    case ExprKind::Index:
        if (!sema::is(place->operands[0]->type, sema::BuiltinType::Pointer)) write(place->operands[0]);
        return;
    case ExprKind::Storage:
        if (!place->operands.empty() && mutatesOwner(place->term)) write(place->operands[0]);
        return;
    case ExprKind::Let:
        if (place->op == 1) aliases_[place->decl] = place->operands[0];
        write(place->operands[1]);
        return;
    default:
        for (const sema::Expr* operand : place->operands) write(operand);
    }
}

}  // namespace slanglens::lower
