// The tables of arithmetic instructions.
#include "emit/spirv/opcodes.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <array>
#include <spirv/unified1/spirv.hpp>

namespace slanglens::emit::spirv {
namespace {

using ir::Op;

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

}  // namespace

uint32_t coreOpcode(Op op, ScalarKind kind) { return lookUp(coreRows, op, kind); }

uint32_t extendedInstruction(Op op, ScalarKind kind) { return lookUp(extendedRows, op, kind); }

}  // namespace slanglens::emit::spirv
