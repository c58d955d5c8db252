// Arithmetic, mathematics and conversions on scalars and vectors, and the products of matrices.
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "emit/spirv/body.h"

namespace slanglens::emit::spirv {
namespace {

using ir::Inst;
using ir::Op;
using ir::OpaqueKind;
using ir::Type;
using ir::TypeKind;

/// An operation's instruction for each kind of operand. Zero means that there is none, or that none is needed.
struct Row {
    Op op;
    uint32_t real = 0;
    uint32_t signedInteger = 0;
    uint32_t unsignedInteger = 0;
    uint32_t boolean = 0;

    uint32_t operator[](ScalarKind kind) const {
        if (kind == ScalarKind::Bool) return boolean;
        if (isFloat(kind)) return real;
        return isSignedInteger(kind) ? signedInteger : unsignedInteger;
    }
};

constexpr std::array coreRows{
    Row{Op::Negate, spv::OpFNegate, spv::OpSNegate, spv::OpSNegate},
    Row{Op::Not, 0, 0, 0, spv::OpLogicalNot},
    Row{Op::BitNot, 0, spv::OpNot, spv::OpNot, spv::OpLogicalNot},
    Row{Op::Add, spv::OpFAdd, spv::OpIAdd, spv::OpIAdd},
    Row{Op::Subtract, spv::OpFSub, spv::OpISub, spv::OpISub},
    Row{Op::Multiply, spv::OpFMul, spv::OpIMul, spv::OpIMul},
    Row{Op::Divide, spv::OpFDiv, spv::OpSDiv, spv::OpUDiv},
    Row{Op::Remainder, spv::OpFRem, spv::OpSRem, spv::OpUMod},
    Row{Op::BitAnd, 0, spv::OpBitwiseAnd, spv::OpBitwiseAnd, spv::OpLogicalAnd},
    Row{Op::BitOr, 0, spv::OpBitwiseOr, spv::OpBitwiseOr, spv::OpLogicalOr},
    Row{Op::BitXor, 0, spv::OpBitwiseXor, spv::OpBitwiseXor, spv::OpLogicalNotEqual},
    Row{Op::ShiftLeft, 0, spv::OpShiftLeftLogical, spv::OpShiftLeftLogical},
    Row{Op::ShiftRight, 0, spv::OpShiftRightArithmetic, spv::OpShiftRightLogical},
    Row{Op::And, 0, 0, 0, spv::OpLogicalAnd},
    Row{Op::Or, 0, 0, 0, spv::OpLogicalOr},
    Row{Op::Equal, spv::OpFOrdEqual, spv::OpIEqual, spv::OpIEqual, spv::OpLogicalEqual},
    Row{Op::NotEqual, spv::OpFUnordNotEqual, spv::OpINotEqual, spv::OpINotEqual, spv::OpLogicalNotEqual},
    Row{Op::Less, spv::OpFOrdLessThan, spv::OpSLessThan, spv::OpULessThan},
    Row{Op::LessEqual, spv::OpFOrdLessThanEqual, spv::OpSLessThanEqual, spv::OpULessThanEqual},
    Row{Op::Greater, spv::OpFOrdGreaterThan, spv::OpSGreaterThan, spv::OpUGreaterThan},
    Row{Op::GreaterEqual, spv::OpFOrdGreaterThanEqual, spv::OpSGreaterThanEqual, spv::OpUGreaterThanEqual},
    Row{Op::IsNan, spv::OpIsNan},
    Row{Op::IsInfinite, spv::OpIsInf},
    Row{Op::CountBits, 0, spv::OpBitCount, spv::OpBitCount},
    Row{Op::ReverseBits, 0, spv::OpBitReverse, spv::OpBitReverse},
    Row{Op::Dot, spv::OpDot},
    Row{Op::Transpose, spv::OpTranspose},
    Row{Op::Any, 0, 0, 0, spv::OpAny},
    Row{Op::All, 0, 0, 0, spv::OpAll},
};

constexpr std::array extendedRows{
    Row{Op::Abs, GLSLstd450FAbs, GLSLstd450SAbs},
    Row{Op::Sign, GLSLstd450FSign, GLSLstd450SSign},
    Row{Op::Min, GLSLstd450FMin, GLSLstd450SMin, GLSLstd450UMin},
    Row{Op::Max, GLSLstd450FMax, GLSLstd450SMax, GLSLstd450UMax},
    Row{Op::Clamp, GLSLstd450FClamp, GLSLstd450SClamp, GLSLstd450UClamp},
    Row{Op::Floor, GLSLstd450Floor},
    Row{Op::Ceil, GLSLstd450Ceil},
    Row{Op::Round, GLSLstd450RoundEven},
    Row{Op::Trunc, GLSLstd450Trunc},
    Row{Op::Sqrt, GLSLstd450Sqrt},
    Row{Op::Exp, GLSLstd450Exp},
    Row{Op::Exp2, GLSLstd450Exp2},
    Row{Op::Log, GLSLstd450Log},
    Row{Op::Log2, GLSLstd450Log2},
    Row{Op::Pow, GLSLstd450Pow},
    Row{Op::Sin, GLSLstd450Sin},
    Row{Op::Cos, GLSLstd450Cos},
    Row{Op::Tan, GLSLstd450Tan},
    Row{Op::Asin, GLSLstd450Asin},
    Row{Op::Acos, GLSLstd450Acos},
    Row{Op::Atan, GLSLstd450Atan},
    Row{Op::Atan2, GLSLstd450Atan2},
    Row{Op::Sinh, GLSLstd450Sinh},
    Row{Op::Cosh, GLSLstd450Cosh},
    Row{Op::Tanh, GLSLstd450Tanh},
    Row{Op::Asinh, GLSLstd450Asinh},
    Row{Op::Acosh, GLSLstd450Acosh},
    Row{Op::Atanh, GLSLstd450Atanh},
    Row{Op::FirstBitHigh, 0, GLSLstd450FindSMsb, GLSLstd450FindUMsb},
    Row{Op::FirstBitLow, 0, GLSLstd450FindILsb, GLSLstd450FindILsb},
    Row{Op::Rsqrt, GLSLstd450InverseSqrt},
    Row{Op::Frac, GLSLstd450Fract},
    Row{Op::Lerp, GLSLstd450FMix},
    Row{Op::Step, GLSLstd450Step},
    Row{Op::SmoothStep, GLSLstd450SmoothStep},
    Row{Op::Fma, GLSLstd450Fma},
    Row{Op::Cross, GLSLstd450Cross},
    Row{Op::Length, GLSLstd450Length},
    Row{Op::Distance, GLSLstd450Distance},
    Row{Op::Normalize, GLSLstd450Normalize},
    Row{Op::Reflect, GLSLstd450Reflect},
    Row{Op::Refract, GLSLstd450Refract},
    Row{Op::Determinant, GLSLstd450Determinant},
};

uint32_t lookUp(std::span<const Row> rows, Op op, ScalarKind kind) {
    const auto found = std::find_if(rows.begin(), rows.end(), [&](const Row& row) { return row.op == op; });
    return found != rows.end() ? (*found)[kind] : 0;
}

ScalarKind componentKind(const Type* type) { return type->is(TypeKind::Opaque) ? type->element->scalar : type->scalar; }

ScalarKind unsignedKind(ScalarKind kind) {
    constexpr int distance = static_cast<int>(ScalarKind::UInt8) - static_cast<int>(ScalarKind::Int8);
    return isSignedInteger(kind) ? static_cast<ScalarKind>(static_cast<int>(kind) + distance) : kind;
}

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
    if (to->is(OpaqueKind::AccelerationStructure))
        return body.emit(spv::OpConvertUToAccelerationStructureKHR, to, {body.id(operand)});
    if (body.types.of(from) == body.types.of(to)) return body.id(operand);
    if (from->is(TypeKind::Pointer) && to->isNumeric())
        return convert(body, addressOf(body, operand), address, to->scalar);
    if (to->is(TypeKind::Pointer) && to->space == ir::AddressSpace::Device) {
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
    if (const uint32_t opcode = lookUp(coreRows, inst->op, kind)) return body.emit(opcode, type, operands);
    if (const uint32_t instruction = lookUp(extendedRows, inst->op, kind))
        return body.extended(instruction, type, operands);
    if (inst->op == Op::Abs || (inst->op >= Op::Floor && inst->op <= Op::Trunc)) return operands[0];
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
    const Type* widened = body.context.module.withScalar(from, unsignedKind(to));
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
