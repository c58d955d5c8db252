// Arithmetic, mathematics and conversions on scalars and vectors, and the products of matrices.
#include <spirv/unified1/GLSL.std.450.h>

#include "emit/spirv/body.h"
#include "emit/spirv/opcodes.h"
#include "legalize/emulation.h"

namespace slanglens::emit::spirv {
namespace {

using ir::Inst;
using ir::Op;
using ir::OpaqueKind;
using ir::Type;
using ir::TypeKind;

ScalarKind componentKind(const Type* type) { return type->is(TypeKind::Opaque) ? type->element->scalar : type->scalar; }

Id addressOf(Body& body, const Inst* pointer) {
    if (pointer->type->space != ir::AddressSpace::Device)
        throw Inexpressible{"the address of memory that is not device memory"};
    return body.emit(spv::OpConvertPtrToU, body.types.scalar(ScalarKind::UInt64), {body.id(pointer)});
}

Id writeConvert(Body& body, const Inst* inst) {
    const Inst* operand = inst->operand(0);
    const Type* from = operand->type;
    const Type* to = inst->type;
    const Type* address = body.context.module.scalarType(ScalarKind::UInt64);
    if (from->isNumeric() && to->isNumeric()) return convert(body, body.id(operand), from, to->scalar);
    if (to->is(OpaqueKind::AccelerationStructure)) {
        const bool isInHeap = body.context.options.device.descriptorHeaps && from->is(OpaqueKind::DescriptorHandle);
        return body.emit(
            spv::OpConvertUToAccelerationStructureKHR, to,
            {isInHeap ? body.context.heaps.accelerationAddress(body, body.id(operand)) : body.id(operand)});
    }
    if (body.types.of(from) == body.types.of(to)) return body.id(operand);
    if (from->is(TypeKind::Pointer) && to->isNumeric())
        return convert(body, addressOf(body, operand), address, to->scalar);
    if (to->is(TypeKind::Pointer) && to->space == ir::AddressSpace::Device) {
        // A way through an integer would need the device's 64-bit integers.
        if (from->is(TypeKind::Pointer) && from->space == to->space)
            return body.emit(spv::OpBitcast, to, {body.id(operand)});
        const Id number = from->is(TypeKind::Pointer) ? addressOf(body, operand)
                                                      : convert(body, body.id(operand), from, address->scalar);
        return body.emit(spv::OpConvertUToPtr, to, {number});
    }
    throw Inexpressible{fmt::format("a conversion from '{}' to '{}'", ir::toString(from), ir::toString(to))};
}

/// Rows are SPIR-V's columns, so the operands change places.
Id writeMatrixMultiply(Body& body, const Inst* inst) {
    const Inst* left = inst->operand(0);
    const Inst* right = inst->operand(1);
    spv::Op opcode = spv::OpMatrixTimesMatrix;
    if (!left->type->is(TypeKind::Matrix)) opcode = spv::OpMatrixTimesVector;
    if (!right->type->is(TypeKind::Matrix)) opcode = spv::OpVectorTimesMatrix;
    return body.emit(opcode, inst->type, {body.id(right), body.id(left)});
}

Id writeHalfBits(Body& body, const Inst* inst) {
    const Id pair = body.types.vector(ScalarKind::Float, 2);
    const Id operand = body.id(inst->operand(0));
    if (inst->op == Op::HalfBitsToFloat) {
        return body.emit(spv::OpCompositeExtract, inst->type,
                         {body.extended(GLSLstd450UnpackHalf2x16, pair, {operand}), 0});
    }
    const Id padded =
        body.emit(spv::OpCompositeConstruct, pair, {operand, body.types.number(inst->operand(0)->type, 0)});
    return body.extended(GLSLstd450PackHalf2x16, body.types.of(inst->type), {padded});
}

Id writeFromTables(Body& body, const Inst* inst) {
    const Type* operandType = inst->operand(0)->type;
    const bool comparesPointers = operandType->is(TypeKind::Pointer);
    const ScalarKind kind = comparesPointers ? ScalarKind::UInt64 : componentKind(operandType);
    Words operands;
    for (const Inst* operand : inst->operands())
        operands.push_back(comparesPointers ? addressOf(body, operand) : body.id(operand));
    const Id type = body.types.of(inst->type);
    if (const uint32_t opcode = coreOpcode(inst->op, kind)) return body.emit(opcode, type, operands);
    if (const uint32_t instruction = extendedInstruction(inst->op, kind))
        return body.extended(instruction, type, operands);
    if (inst->op == Op::Abs || isRounding(inst->op)) return operands[0];
    if (inst->op == Op::Sign)
        return body.extended(GLSLstd450UMin, type, {operands[0], body.types.number(inst->type, 1)});
    throw Inexpressible{fmt::format("{} of a '{}'", ir::opName(inst->op), ir::toString(operandType))};
}

}  // namespace

Id convert(Body& body, Id value, const Type* from, ScalarKind to) {
    const ScalarKind kind = from->scalar;
    const Type* result = body.context.module.withScalar(from, to);
    if (body.types.of(from) == body.types.of(result)) return value;
    if (kind == ScalarKind::Bool) {
        return body.emit(spv::OpSelect, result, {value, body.types.number(result, 1), body.types.number(result, 0)});
    }
    if (to == ScalarKind::Bool) {
        return body.emit(isFloat(kind) ? spv::OpFUnordNotEqual : spv::OpINotEqual, result,
                         {value, body.types.number(from, 0)});
    }
    if (isFloat(kind) && isFloat(to)) return body.emit(spv::OpFConvert, result, {value});
    if (isFloat(kind)) return body.emit(isSignedInteger(to) ? spv::OpConvertFToS : spv::OpConvertFToU, result, {value});
    if (isFloat(to)) return body.emit(isSignedInteger(kind) ? spv::OpConvertSToF : spv::OpConvertUToF, result, {value});
    if (bitWidth(kind) == bitWidth(to)) return body.emit(spv::OpBitcast, result, {value});
    if (isSignedInteger(kind)) return body.emit(spv::OpSConvert, result, {value});
    const Type* widened = legalize::bitsOf(body.context.module, result);
    return convert(body, body.emit(spv::OpUConvert, widened, {value}), widened, to);
}

Id writeArithmetic(Body& body, const Inst* inst) {
    const Inst* first = inst->operand(0);
    switch (inst->op) {
    case Op::Select: return body.emit(spv::OpSelect, inst->type, body.ids(inst->operands()));
    case Op::Convert: return writeConvert(body, inst);
    case Op::BitCast:
        if (body.types.of(first->type) == body.types.of(inst->type)) return body.id(first);
        return body.emit(spv::OpBitcast, inst->type, {body.id(first)});
    case Op::MatrixMultiply: return writeMatrixMultiply(body, inst);
    case Op::FloatToHalfBits:
    case Op::HalfBitsToFloat: return writeHalfBits(body, inst);
    case Op::Saturate:
        return body.extended(GLSLstd450FClamp, body.types.of(inst->type),
                             {body.id(first), body.types.number(inst->type, 0), body.types.number(inst->type, 1)});
    case Op::Any:
    case Op::All: return first->type->is(TypeKind::Scalar) ? body.id(first) : writeFromTables(body, inst);
    default: return writeFromTables(body, inst);
    }
}

}  // namespace slanglens::emit::spirv
