// `[__op(Name, immediate)]`: a library function that is one instruction.
#include <algorithm>

#include "ir/evaluate.h"
#include "lower/annotations.h"
#include "lower/body/intrinsics.h"
#include "lower/coerce.h"

namespace slanglens::lower {
namespace {

using ir::AddressSpace;
using ir::Op;
using ir::TypeKind;

/// A product in which a one-component vector, which the IR holds as a scalar, is an operand or the result.
ir::Inst* degenerateProduct(Emitter& out, ir::Inst* left, ir::Inst* right, const ir::Type* result) {
    const bool isLeftMatrix = left->type->is(TypeKind::Matrix);
    ir::Inst* matrix = isLeftMatrix ? left : right;
    ir::Inst* vector = isLeftMatrix ? right : left;
    const bool scales = vector->type->is(TypeKind::Scalar);
    ir::Inst* line = out.fromScalars(scales ? result : vector->type, out.scalarsOf(matrix));
    return scales ? out.multiply(line, out.fill(result, vector)) : out.emit(Op::Dot, result, {line, vector});
}

/// What an operation on vectors is for one component. Null when the instruction serves as it is.
ir::Inst* forOneComponent(Emitter& out, Op op, const Values& operands, const ir::Type* result) {
    if (op == Op::MatrixMultiply) {
        const bool isDegenerate = result->is(TypeKind::Scalar) || operands[0]->type->is(TypeKind::Scalar) ||
                                  operands[1]->type->is(TypeKind::Scalar);
        return isDegenerate ? degenerateProduct(out, operands[0], operands[1], result) : nullptr;
    }
    if (operands.empty() || !operands[0]->type->is(TypeKind::Scalar)) return nullptr;
    ir::Inst* first = operands[0];
    const auto number = [&](double value) { return out.module().number(result, value); };
    switch (op) {
    case Op::Dot: return out.multiply(first, operands[1]);
    case Op::Length: return out.unary(Op::Abs, first);
    case Op::Distance: return out.unary(Op::Abs, out.subtract(first, operands[1]));
    case Op::Normalize: return out.divide(first, out.unary(Op::Abs, first));
    case Op::Any:
    case Op::All: return out.cast(first, ScalarKind::Bool);
    case Op::Reflect:
        return out.subtract(first,
                            out.multiply(out.multiply(number(2), first), out.multiply(operands[1], operands[1])));
    case Op::Refract: {
        const ir::Type* wide = out.module().vectorType(result->scalar, 2);
        const Values padded{out.assemble(wide, {first, number(0)}), out.assemble(wide, {operands[1], number(0)}),
                            operands[2]};
        return out.partOf(out.emit(op, wide, padded), 0);
    }
    default: return nullptr;
    }
}

/// The operations that constants and conditions are made of, so that these stay known.
ir::Inst* folding(Emitter& out, Op op, const Values& operands, const ir::Type* result) {
    if (const auto unary = ir::asUnary(op)) return out.compute(*unary, operands[0]);
    if (const auto binary = ir::asBinary(op)) return out.compute(*binary, operands[0], operands[1]);
    if (op != Op::Convert && ir::isEvaluable(op) && std::all_of(operands.begin(), operands.end(), isKnown)) {
        Values scalars = out.scalarsOf(operands.front());
        const Values others = out.scalarsOf(operands.back());
        for (size_t index = 0; index < scalars.size(); ++index) {
            scalars[index] =
                out.module().constant(*ir::evaluate(op, result->scalar, scalars[index]->value, others[index]->value));
        }
        return out.fromScalars(result, scalars);
    }
    switch (op) {
    case Op::Select: return out.choose(operands[0], operands[1], operands[2]);
    case Op::Splat: return out.fill(result, operands[0]);
    case Op::Convert:
        return result->isNumeric() && operands[0]->type->isNumeric() ? coerce(out, operands[0], result) : nullptr;
    case Op::Construct: {
        if (operands.size() != result->partCount()) return nullptr;
        Values parts;
        for (ir::Inst* operand : operands) parts.push_back(coerce(out, operand, result->part(parts.size())));
        return out.assemble(result, parts);
    }

    default: return nullptr;
    }
}

const ir::Type* resultOf(Context& context, Op op, const Values& operands, const Shape& shape, bool isRef) {
    ir::Module& module = context.module;
    switch (op) {
    case Op::BufferElement: return module.pointerType(operands[0]->type->element, AddressSpace::Storage);
    case Op::BufferContents: return module.pointerType(operands[0]->type->element, AddressSpace::Uniform);
    case Op::ByteLoad: return context.types.stored(shape.signature.result);
    case Op::TexelAddress: return module.pointerType(isRef ? shape.result : shape.result->element, AddressSpace::Image);
    default: return isRef ? module.pointerType(shape.result, AddressSpace::Storage) : shape.result;
    }
}

}  // namespace

ir::Inst* lowerInstruction(Frame& frame, sema::DeclRef callable, Values operands) {
    Context& context = frame.context;
    const auto written = sema::checkedAttribute(callable->decl, AttributeKind::Operation)->arguments;
    const std::optional<Op> op = ir::findOp(written[0].text.text());
    if (!op) context.broken("no instruction is named " + written[0].text.str());
    const Shape& shape = context.instances.shapeOf(callable);
    const bool isRef = isRefAccessor(callable->decl);
    const ir::Type* type = resultOf(context, *op, operands, shape, isRef);
    if (ir::Inst* value = forOneComponent(frame.out, *op, operands, type)) return value;
    if (ir::Inst* value = folding(frame.out, *op, operands, type)) return value;
    if (*op == Op::ByteStore)
        operands.back() = coerce(frame.out, operands.back(), context.types.stored(shape.slots.back().source));

    ir::Inst* inst = frame.out.emit(*op, type, operands);
    if (written.size() > 1) {
        const ir::Annotation::Argument extra = lowerArgument(context, written[1], callable->arguments);
        inst->immediate = extra.value.integer();
        inst->name = extra.text;
    }
    if (*op == Op::ByteLoad) return coerce(frame.out, inst, shape.result);
    return type->is(TypeKind::Void) ? nullptr : inst;
}

}  // namespace slanglens::lower
