#include "lower/emitter.h"

#include <algorithm>

#include "ir/formulas.h"

namespace slanglens::lower {
namespace {

bool allKnown(const Values& values) { return std::all_of(values.begin(), values.end(), isKnown); }

/// Devices differ on a shift by the whole width or more. Between constants, slangc shifts every bit out.
std::optional<Scalar> fold(BinaryOp op, Scalar left, Scalar right) {
    const bool isShift = op == BinaryOp::ShiftLeft || op == BinaryOp::ShiftRight;
    if (!isShift || right.integer() < bitWidth(left.kind)) return evaluate(op, left, right);
    const bool keepsSign = op == BinaryOp::ShiftRight && isSignedInteger(left.kind) && left.integer() < 0;
    return Scalar::ofInteger(left.kind, keepsSign ? -1 : 0);
}

ir::Inst* mapScalars(Emitter& out, ir::Op op, ir::Inst* value, ScalarKind kind,
                     const std::function<Scalar(Scalar)>& map) {
    Values scalars = out.scalarsOf(value);
    for (ir::Inst*& scalar : scalars)
        scalar = ir::foldedFrom(out.module(), out.module().constant(map(scalar->value)), op, {scalar});
    return out.fromScalars(out.module().withScalar(value->type, kind), scalars);
}

}  // namespace

std::optional<bool> knownTruth(const ir::Inst* value) {
    return value->op == ir::Op::Constant ? std::optional(value->value.truth()) : std::nullopt;
}

bool isKnown(const ir::Inst* value) { return value->op != ir::Op::Undefined && ir::isConstant(value); }

ir::Inst* Emitter::compute(UnaryOp op, ir::Inst* value) {
    if (!isKnown(value) || !value->type->isNumeric()) return unary(ir::toOp(op), value);
    return mapScalars(*this, ir::toOp(op), value, value->type->scalar,
                      [&](Scalar scalar) { return evaluate(op, scalar); });
}

ir::Inst* Emitter::compute(BinaryOp op, ir::Inst* left, ir::Inst* right) {
    if (op == BinaryOp::And || op == BinaryOp::Or) {
        if (const auto known = knownTruth(left)) return *known == (op == BinaryOp::And) ? right : left;
        if (const auto known = knownTruth(right)) return *known == (op == BinaryOp::And) ? left : right;
    }
    if (!isKnown(left) || !isKnown(right) || !left->type->isNumeric()) return binary(ir::toOp(op), left, right);
    Values results = scalarsOf(left);
    const Values others = scalarsOf(right);
    for (size_t index = 0; index < results.size(); ++index) {
        const auto result = fold(op, results[index]->value, others[index]->value);
        if (!result) return binary(ir::toOp(op), left, right);
        results[index] =
            ir::foldedFrom(module(), module().constant(*result), ir::toOp(op), {results[index], others[index]});
    }
    return fromScalars(module().withScalar(left->type, results[0]->value.kind), results);
}

ir::Inst* Emitter::choose(ir::Inst* condition, ir::Inst* whenTrue, ir::Inst* whenFalse) {
    if (const auto known = knownTruth(condition)) return *known ? whenTrue : whenFalse;
    return select(condition, whenTrue, whenFalse);
}

ir::Inst* Emitter::cast(ir::Inst* value, ScalarKind kind) {
    if (value->type->scalar == kind || !isKnown(value)) return convert(value, kind);
    return mapScalars(*this, ir::Op::Convert, value, kind,
                      [&](Scalar scalar) { return slanglens::convert(scalar, kind); });
}

ir::Inst* Emitter::assemble(const ir::Type* type, const Values& parts) {
    if (type->is(ir::TypeKind::Scalar)) return parts[0];
    if (parts.empty()) return module().zero(type);
    return allKnown(parts) ? module().aggregate(ir::Op::Construct, type, parts) : construct(type, parts);
}

ir::Inst* Emitter::fill(const ir::Type* type, ir::Inst* value) {
    if (value->type == type) return value;
    if (type->count == 0 || value == module().zero(value->type)) return module().zero(type);
    return isKnown(value) ? module().aggregate(ir::Op::Splat, type, Values{value}) : splat(type, value);
}

ir::Inst* Emitter::partOf(ir::Inst* value, size_t index) {
    if (value->type->is(ir::TypeKind::Scalar)) return value;
    const ir::Type* type = value->type->part(index);
    if (value->op == ir::Op::Zero) return module().zero(type);
    if (value->op == ir::Op::Splat) return fill(type, value->operand(0));
    return part(value, index);
}

ir::Inst* Emitter::elementOf(ir::Inst* value, ir::Inst* index) {
    if (value->type->is(ir::TypeKind::Scalar)) return value;
    const auto known = ir::constantInteger(index);
    if (known && *known >= 0 && *known < value->type->count) return partOf(value, static_cast<size_t>(*known));
    return element(value, index);
}

Values Emitter::scalarsOf(ir::Inst* value) {
    if (value->type->is(ir::TypeKind::Scalar)) return {value};
    Values scalars;
    for (uint32_t index = 0; index < value->type->count; ++index) {
        for (ir::Inst* scalar : scalarsOf(partOf(value, index))) scalars.push_back(scalar);
    }
    return scalars;
}

ir::Inst* Emitter::fromScalars(const ir::Type* type, const Values& scalars) {
    if (!type->is(ir::TypeKind::Matrix)) return assemble(type, scalars);
    Values rows;
    for (auto first = scalars.begin(); rows.size() < type->count; first += type->columns) {
        rows.push_back(assemble(type->element, Values(first, first + type->columns)));
    }
    return assemble(type, rows);
}

ir::Inst* Emitter::integer(const ir::Type* type, int64_t value) {
    return module().constant(slanglens::convert(Scalar::ofInteger(ScalarKind::Int64, value), type->scalar));
}

ir::Inst* Emitter::repeat(ir::Inst* specialized) {
    if (specialized->op == ir::Op::Global) return load(specialized);
    if (specialized->operandCount() == 0) return specialized;
    Values operands;
    for (ir::Inst* operand : specialized->operands()) operands.push_back(repeat(operand));
    return emit(specialized->op, specialized->type, operands);
}

ir::Inst* Emitter::nothing(const ir::Type* type) {
    return type->is(ir::TypeKind::Void) ? nullptr : module().zero(type);
}

void Emitter::inside(ir::Region* inner, const std::function<void()>& write) {
    ir::Region* outer = region();
    const SourceRange outerRange = range;
    moveTo(inner);
    write();
    moveTo(outer);
    range = outerRange;
}

bool Emitter::sees(const ir::Inst* value) const {
    const ir::Region* current = region();
    while (current != nullptr && current != value->parent) {
        current = current->owner != nullptr ? current->owner->parent : nullptr;
    }
    return current == value->parent;
}

ir::Inst* Emitter::cases(ir::Inst* selector, const std::vector<int64_t>& labels, const ir::Type* result,
                         const std::function<ir::Inst*(size_t)>& write) {
    if (labels.empty()) return nothing(result);
    if (labels.size() == 1) return write(0);
    if (const auto known = ir::constantInteger(selector)) {
        return write(static_cast<size_t>(std::find(labels.begin(), labels.end() - 1, *known) - labels.begin()));
    }
    ir::Inst* chosen = result->is(ir::TypeKind::Void) ? nullptr : variable(result);
    ir::Inst* branch = makeSwitch(selector, labels.size());
    for (size_t index = 0; index < labels.size(); ++index) {
        ir::Region* inner = branch->regions[index];
        inner->labels = module().arena().copy(std::vector{labels[index]});
        inner->isDefault = index + 1 == labels.size();
        inside(inner, [&] {
            ir::Inst* value = write(index);
            if (chosen == nullptr) return;
            // A `ref` accessor's pointer has its address space only once the accessor is lowered.
            if (index == 0) chosen->type = module().pointerType(value->type);
            store(chosen, value);
        });
    }
    return chosen != nullptr ? load(chosen) : nullptr;
}

}  // namespace slanglens::lower
