#include "lower/body/operators.h"

#include <algorithm>

#include "lower/body/expressions.h"
#include "lower/body/probes.h"
#include "lower/bytes.h"
#include "lower/coerce.h"

namespace slanglens::lower {
namespace {

ir::Inst* pointerOperation(Emitter& out, BinaryOp op, ir::Inst* left, ir::Inst* right) {
    const ir::Type* wide = out.module().scalarType(ScalarKind::Int64);
    if (!left->type->is(ir::TypeKind::Pointer) || left->op == ir::Op::Zero) {
        if (op == BinaryOp::Add || op == BinaryOp::Equal || op == BinaryOp::NotEqual) std::swap(left, right);
    }
    if (op == BinaryOp::Equal || op == BinaryOp::NotEqual)
        return out.binary(ir::toOp(op), left, coerce(out, right, left->type));
    if (isComparison(op)) return out.compute(op, coerce(out, left, wide), coerce(out, right, wide));
    if (right->type->is(ir::TypeKind::Pointer)) {
        const NaturalLayout element = naturalLayout(out.context, left->type->element);
        const int64_t stride = (element.size + element.alignment - 1) / element.alignment * element.alignment;
        ir::Inst* bytes = out.subtract(coerce(out, left, wide), coerce(out, right, wide));
        return out.divide(bytes, out.integer(wide, std::max<int64_t>(stride, 1)));
    }
    if (op == BinaryOp::Subtract) {
        right = out.compute(UnaryOp::Negate, isSignedInteger(right->type->scalar) ? right : coerce(out, right, wide));
    }
    return out.emit(ir::Op::Offset, left->type, {left, right});
}

/// The IR keeps arithmetic for numbers and logic for bools, but generic code may use either on both.
ir::Inst* booleanOperation(Emitter& out, BinaryOp op, ir::Inst* left, ir::Inst* right) {
    switch (op) {
    case BinaryOp::And:
    case BinaryOp::BitAnd: return out.compute(BinaryOp::And, left, right);
    case BinaryOp::Or:
    case BinaryOp::BitOr: return out.compute(BinaryOp::Or, left, right);
    case BinaryOp::Equal: return out.compute(op, left, right);
    case BinaryOp::NotEqual:
    case BinaryOp::BitXor: return out.compute(BinaryOp::NotEqual, left, right);
    default: return out.compute(op, out.cast(left, ScalarKind::Int32), out.cast(right, ScalarKind::Int32));
    }
}

/// An operand that only some threads evaluate.
ir::Inst* lowerArm(Frame& frame, const sema::Expr* expr) {
    probe(frame, PointKind::Arm, expr->range);
    return lowerValue(frame, expr);
}

}  // namespace

ir::Inst* lowerUnary(Frame& frame, const sema::Expr* expr) {
    ir::Inst* value = lowerValue(frame, expr->operands[0]);
    frame.at(expr->range);
    auto op = static_cast<UnaryOp>(expr->op);
    if (value->type->is(ir::TypeKind::Pointer)) value = coerce(frame.out, value, frame.module.boolType());
    if (!value->type->isNumeric())
        frame.context.fail(diag::unsupported, "this operator on '" + ir::toString(value->type) + "'");
    if (value->type->scalar == ScalarKind::Bool && op == UnaryOp::BitNot) op = UnaryOp::Not;
    if (value->type->scalar == ScalarKind::Bool && op == UnaryOp::Negate)
        value = frame.out.cast(value, ScalarKind::Int32);
    if (op == UnaryOp::Not) value = frame.out.cast(value, ScalarKind::Bool);
    return coerce(frame.out, frame.out.compute(op, value), frame.typeOf(expr->type));
}

ir::Inst* lowerBinary(Frame& frame, const sema::Expr* expr) {
    // In `x += f()`, `x` is read after the call.
    const bool readsLast = expr->operands[0]->kind == sema::ExprKind::Current;
    ir::Inst* left = readsLast ? nullptr : lowerValue(frame, expr->operands[0]);
    ir::Inst* right = lowerValue(frame, expr->operands[1]);
    if (readsLast) left = lowerValue(frame, expr->operands[0]);
    frame.at(expr->range);
    Emitter& out = frame.out;
    const auto op = static_cast<BinaryOp>(expr->op);
    const ir::Type* type = frame.typeOf(expr->type);
    if (left->type->is(ir::TypeKind::Pointer) || right->type->is(ir::TypeKind::Pointer)) {
        return coerceLoosely(out, pointerOperation(out, op, left, right), type);
    }
    if (!left->type->isNumeric())
        frame.context.fail(diag::unsupported, "this operator on '" + ir::toString(left->type) + "'");
    if (op == BinaryOp::And || op == BinaryOp::Or) left = out.cast(left, ScalarKind::Bool);
    const bool isShift = op == BinaryOp::ShiftLeft || op == BinaryOp::ShiftRight;
    right = coerce(out, right, isShift ? frame.module.withScalar(left->type, right->type->scalar) : left->type);
    const bool isBoolean = left->type->scalar == ScalarKind::Bool;
    return coerce(out, isBoolean ? booleanOperation(out, op, left, right) : out.compute(op, left, right), type);
}

ir::Inst* lowerShortCircuit(Frame& frame, const sema::Expr* expr) {
    Emitter& out = frame.out;
    const auto op = static_cast<BinaryOp>(expr->op);
    const bool isAnd = op == BinaryOp::And;
    ir::Inst* left = lowerValue(frame, expr->operands[0]);
    if (const auto known = knownTruth(left)) return *known == isAnd ? lowerValue(frame, expr->operands[1]) : left;
    frame.at(expr->range);
    ir::Inst* result = out.variableWith(left);
    out.inside(out.makeIf(left)->regions[isAnd ? 0 : 1],
               [&] { out.store(result, lowerArm(frame, expr->operands[1])); });
    return out.load(result);
}

ir::Inst* lowerConditional(Frame& frame, const sema::Expr* expr) {
    Emitter& out = frame.out;
    ir::Inst* condition = lowerValue(frame, expr->operands[0]);
    const ir::Type* type = frame.typeOf(expr->type);
    if (!condition->type->is(ir::TypeKind::Scalar)) {
        ir::Inst* whenTrue = coerce(out, lowerValue(frame, expr->operands[1]), type);
        ir::Inst* whenFalse = coerce(out, lowerValue(frame, expr->operands[2]), type);
        frame.at(expr->range);
        return out.select(condition, whenTrue, whenFalse);
    }
    if (const auto known = knownTruth(condition)) {
        probeDeadCode(frame, expr->operands[*known ? 2 : 1]->range);
        return lowerValue(frame, expr->operands[*known ? 1 : 2]);
    }
    frame.at(expr->range);
    ir::Inst* branch = out.makeIf(condition);
    Values sides;
    for (ir::Region* region : branch->regions) {
        out.inside(region, [&] {
            sides.push_back(coerceLoosely(out, lowerArm(frame, expr->operands[sides.size() + 1]), type));
        });
    }
    if (type->is(ir::TypeKind::Void)) return nullptr;
    if (sides[0]->type == sides[1]->type) type = sides[0]->type;
    if (branch->regions[0]->empty() && branch->regions[1]->empty() && type->isNumeric()) {
        branch->remove();
        return out.select(condition, sides[0], sides[1]);
    }
    ir::Inst* result = ir::Builder(frame.module, branch).variable(type);
    for (size_t side = 0; side < sides.size(); ++side) {
        out.inside(branch->regions[side], [&] { out.store(result, coerce(out, sides[side], type)); });
    }
    return out.load(result);
}

}  // namespace slanglens::lower
