#include "sema/flow/places.h"

#include <algorithm>

#include "base/diagnostics/places.h"
#include "base/hash.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

bool isPart(const Expr& expr) {
    return expr.kind == ExprKind::Field || expr.kind == ExprKind::Swizzle || expr.kind == ExprKind::Base ||
           (expr.kind == ExprKind::Index && !is(expr.operands[0]->type, BuiltinType::Pointer));
}

bool isMeshOutput(Type type) { return infoOf(knownOf(type)).isMeshOutput(); }

/// The value of an assignment is read back from its place.
bool isInMeshOutput(const Expr* expr) {
    while (isPart(*expr) || expr->kind == ExprKind::Assign) expr = expr->operands[0];
    return expr->kind == ExprKind::Storage && !expr->operands.empty() && isMeshOutput(expr->operands[0]->type);
}

bool readsOperand(const Expr& user, size_t index) {
    if (user.kind == ExprKind::Call) return operandsOf(user.term)[index].direction != Direction::Out;
    return user.kind != ExprKind::Sequence && (index > 0 || (!isPart(user) && user.kind != ExprKind::Assign));
}

void checkMeshOutputs(const Body& body, Diagnostics& diagnostics) {
    HashSet<const Decl*> named;
    forEachExpr(body.root, [&](const Expr& expr) {
        if (expr.kind == ExprKind::Local) named.insert(expr.decl);
        for (size_t index = 0; index < expr.operands.size(); ++index) {
            if (isInMeshOutput(expr.operands[index]) && readsOperand(expr, index))
                diagnostics.report(expr.operands[index]->range, diag::meshOutputUsedAsValue);
        }
    });
    forEachStmt(body.root, [&](const Stmt& stmt) {
        const bool isUsed =
            stmt.kind == StmtKind::Variable ? named.contains(stmt.decl) : stmt.kind != StmtKind::Expression;
        if (isUsed && stmt.expr != nullptr && isInMeshOutput(stmt.expr))
            diagnostics.report(stmt.expr->range, diag::meshOutputUsedAsValue);
    });
}

/// slangc writes a field or a swizzle back through a setter, but not an element.
void checkWrite(const Expr* place, Diagnostics& diagnostics) {
    const Expr* element = nullptr;
    bool isInherited = false;
    for (; isPart(*place); place = place->operands[0]) {
        const bool isInTuple = place->kind == ExprKind::Swizzle && is(place->operands[0]->type, BuiltinType::Tuple);
        if (isInTuple && isInherited) diagnostics.report(place->range, diag::baseOfTuplePart);
        isInherited = isInherited || place->kind == ExprKind::Base;
        if (place->kind == ExprKind::Index || isInTuple) element = place;
    }
    if (place->kind != ExprKind::Storage) return;
    Decl* storage = calleeOf(*place);
    if (isInLibrary(storage) || accessorOf(storage, "ref") != nullptr) return;
    if (element != nullptr) {
        diagnostics.report(element->range,
                           element->kind == ExprKind::Index ? diag::indexIntoAccessor : diag::tuplePartOfAccessor,
                           displayName(storage));
    } else if (const DeclRef setter = accessorFor(*place, true); setter != nullptr && !place->operands.empty()) {
        const std::optional<SignatureParameter> self = signatureOf(setter).self;
        if (self && self->direction == Direction::InOut) checkWrite(place->operands[0], diagnostics);
    }
}

void checkCall(const Expr& call, Diagnostics& diagnostics) {
    const Decl* callee = calleeOf(call);
    if (callee == nullptr || call.operands.empty()) return;
    if (callee->role == FunctionRole::Atomic && callee->parent->kind == DeclKind::Module &&
        !call.operands[0]->isMutable && operandsOf(call.term)[0].direction == Direction::Ref) {
        diagnostics.report(call.operands[0]->range, diag::atomicOnReadOnly, callee->name);
    }
    for (size_t index = 0; index < call.operands.size(); ++index) {
        const Expr* operand = call.operands[index];
        if (!operand->isMutable || (!isPart(*operand) && operand->kind != ExprKind::Storage)) continue;
        Diagnostics found;
        checkWrite(operand, found);
        const Direction direction = found.size() > 0 ? operandsOf(call.term)[index].direction : Direction::In;
        if (direction == Direction::Out || direction == Direction::InOut) diagnostics.append(found);
    }
}

}  // namespace

bool isPartOfMeshElement(const Expr& place) { return isPart(place) && isInMeshOutput(&place); }

void checkPlaces(const Body& body, Diagnostics& diagnostics) {
    if (isInLibrary(body.function)) return;
    bool namesMeshOutput = false;
    forEachExpr(body.root, [&](const Expr& expr) {
        if (expr.kind == ExprKind::Assign || expr.kind == ExprKind::Update) checkWrite(expr.operands[0], diagnostics);
        if (expr.kind == ExprKind::Call) checkCall(expr, diagnostics);
        if (expr.kind == ExprKind::Storage) namesMeshOutput = namesMeshOutput || isInMeshOutput(&expr);
    });
    if (namesMeshOutput) checkMeshOutputs(body, diagnostics);
}

}  // namespace slanglens::sema::flow
