#include "lower/body/plain_assembly.h"

#include <algorithm>

#include "lower/bytes.h"
#include "lower/coerce.h"

namespace slanglens::lower {
namespace {

using ir::Op;
using Kind = ir::AsmPiece::Kind;
using Pieces = std::span<const ir::AsmPiece>;

/// SPIR-V takes an integer's sign from the instruction, and the IR from the type.
enum class Sign : uint8_t { Any, Signed, Unsigned };

struct Row {
    std::string_view name;
    Op op;
    Sign sign = Sign::Any;
};

// clang-format off
constexpr Row rows[] = {
    {"OpIAdd", Op::Add}, {"OpISub", Op::Subtract}, {"OpIMul", Op::Multiply}, {"OpSNegate", Op::Negate},
    {"OpFAdd", Op::Add}, {"OpFSub", Op::Subtract}, {"OpFMul", Op::Multiply}, {"OpFNegate", Op::Negate},
    {"OpFDiv", Op::Divide}, {"OpSDiv", Op::Divide, Sign::Signed}, {"OpUDiv", Op::Divide, Sign::Unsigned},
    {"OpFRem", Op::Remainder}, {"OpSRem", Op::Remainder, Sign::Signed}, {"OpUMod", Op::Remainder, Sign::Unsigned},
    {"OpBitwiseAnd", Op::BitAnd}, {"OpBitwiseOr", Op::BitOr}, {"OpBitwiseXor", Op::BitXor}, {"OpNot", Op::BitNot},
    {"OpShiftLeftLogical", Op::ShiftLeft}, {"OpShiftRightLogical", Op::ShiftRight, Sign::Unsigned},
    {"OpShiftRightArithmetic", Op::ShiftRight, Sign::Signed},
    {"OpBitCount", Op::CountBits}, {"OpBitReverse", Op::ReverseBits},
    {"OpLogicalAnd", Op::And}, {"OpLogicalOr", Op::Or}, {"OpLogicalNot", Op::Not},
    {"OpLogicalEqual", Op::Equal}, {"OpLogicalNotEqual", Op::NotEqual},
    {"OpIEqual", Op::Equal}, {"OpINotEqual", Op::NotEqual},
    {"OpFOrdEqual", Op::Equal}, {"OpFUnordNotEqual", Op::NotEqual},
    {"OpFOrdLessThan", Op::Less}, {"OpFOrdLessThanEqual", Op::LessEqual},
    {"OpFOrdGreaterThan", Op::Greater}, {"OpFOrdGreaterThanEqual", Op::GreaterEqual},
    {"OpSLessThan", Op::Less, Sign::Signed}, {"OpSLessThanEqual", Op::LessEqual, Sign::Signed},
    {"OpSGreaterThan", Op::Greater, Sign::Signed}, {"OpSGreaterThanEqual", Op::GreaterEqual, Sign::Signed},
    {"OpULessThan", Op::Less, Sign::Unsigned}, {"OpULessThanEqual", Op::LessEqual, Sign::Unsigned},
    {"OpUGreaterThan", Op::Greater, Sign::Unsigned}, {"OpUGreaterThanEqual", Op::GreaterEqual, Sign::Unsigned},
    {"OpIsNan", Op::IsNan}, {"OpIsInf", Op::IsInfinite},
    {"OpConvertSToF", Op::Convert, Sign::Signed}, {"OpConvertUToF", Op::Convert, Sign::Unsigned},
    {"OpSConvert", Op::Convert, Sign::Signed}, {"OpUConvert", Op::Convert, Sign::Unsigned},
    {"OpConvertFToS", Op::Convert}, {"OpConvertFToU", Op::Convert}, {"OpFConvert", Op::Convert},
    {"OpCopyObject", Op::Convert}, {"__truncate", Op::Convert},
    // GLSL.std.450
    {"FAbs", Op::Abs}, {"SAbs", Op::Abs, Sign::Signed}, {"Floor", Op::Floor}, {"Ceil", Op::Ceil},
    {"Trunc", Op::Trunc}, {"RoundEven", Op::Round}, {"Sqrt", Op::Sqrt}, {"Exp", Op::Exp}, {"Exp2", Op::Exp2},
    {"Log", Op::Log}, {"Log2", Op::Log2}, {"Pow", Op::Pow}, {"Sin", Op::Sin}, {"Cos", Op::Cos}, {"Tan", Op::Tan},
    {"Tanh", Op::Tanh}, {"Atan2", Op::Atan2}, {"FMin", Op::Min}, {"FMax", Op::Max},
    {"SMin", Op::Min, Sign::Signed}, {"SMax", Op::Max, Sign::Signed},
    {"UMin", Op::Min, Sign::Unsigned}, {"UMax", Op::Max, Sign::Unsigned},
};
// clang-format on

ScalarKind withSign(ScalarKind kind, Sign sign) {
    constexpr int distance = static_cast<int>(ScalarKind::UInt8) - static_cast<int>(ScalarKind::Int8);
    if (sign == Sign::Signed && isUnsignedInteger(kind))
        return static_cast<ScalarKind>(static_cast<int>(kind) - distance);
    if (sign == Sign::Unsigned && isSignedInteger(kind))
        return static_cast<ScalarKind>(static_cast<int>(kind) + distance);
    return kind;
}

struct Instruction {
    Name opcode;
    const ir::Type* type = nullptr;
    Name result;
    Pieces arguments;
};

/// Takes `%id : $$type = Op ...`, `%id = Op $$type ...` and `Op $$type %id ...`.
Instruction parse(Pieces pieces) {
    Instruction parsed;
    const auto take = [&](Kind kind) {
        const ir::AsmPiece* first = !pieces.empty() && pieces[0].kind == kind ? pieces.data() : nullptr;
        if (first != nullptr) pieces = pieces.subspan(1);
        return first;
    };
    const auto takeType = [&] {
        if (const ir::AsmPiece* type = take(Kind::Type)) parsed.type = type->type;
    };
    if (pieces.size() > 1 && (pieces[1].kind == Kind::Colon || pieces[1].kind == Kind::Equals)) {
        parsed.result = take(pieces[0].kind)->text;
        if (take(Kind::Colon) != nullptr) takeType();
        take(Kind::Equals);
    }
    if (const ir::AsmPiece* opcode = take(Kind::Word)) parsed.opcode = opcode->text;
    if (parsed.type == nullptr) takeType();
    if (parsed.type != nullptr && parsed.result.empty() && !pieces.empty()) parsed.result = take(pieces[0].kind)->text;
    if (parsed.opcode == "__truncate") take(Kind::Type);
    if (parsed.opcode == "OpExtInst" && pieces.size() > 1 && pieces[0].text == "glsl450") {
        parsed.opcode = pieces[1].text;
        pieces = pieces.subspan(2);
    }
    parsed.arguments = pieces;
    return parsed;
}

class Translator {
public:
    Translator(Emitter& out, const Values& operands) : out_(out), operands_(operands) {}

    void translate(Pieces pieces) {
        current_ = parse(pieces);
        const Name opcode = current_.opcode;
        if (opcode == "OpStore") {
            ir::Inst* address = pointer();
            out_.store(address, coerce(out_, argument(1), address->type->element));
        } else if (current_.type != nullptr) {
            values_[current_.result] = coerce(out_, compute(), current_.type);
        } else if (opcode != "OpName" && opcode != "OpCapability" && opcode != "OpExtension" && opcode != "OpNop" &&
                   opcode != "OpMemoryBarrier") {
            refuse();
        }
    }

    ir::Inst* result() { return values_[Name("result")]; }

private:
    [[noreturn]] void refuse() const {
        out_.context.fail(diag::missingOnTarget, "spirv_asm's " + current_.opcode.str(), "the interpreter");
    }

    ir::Inst* argument(size_t index) {
        if (index >= current_.arguments.size()) refuse();
        const ir::AsmPiece& piece = current_.arguments[index];
        if (piece.kind == Kind::Operand) return operands_[static_cast<size_t>(piece.value)];
        if (piece.kind == Kind::Integer)
            return out_.module().constant(Scalar::ofInteger(ScalarKind::Int64, piece.value));
        if (values_[piece.text] == nullptr) refuse();
        return values_[piece.text];
    }

    ir::Inst* pointer() {
        if (!argument(0)->type->is(ir::TypeKind::Pointer)) refuse();
        return argument(0);
    }

    ir::Inst* extract() {
        ir::Inst* value = argument(0);
        for (size_t step = 1; step < current_.arguments.size(); ++step) {
            const int64_t index = ir::constantInteger(argument(step)).value_or(-1);
            if (index < 0 || index >= value->type->partCount()) refuse();
            value = out_.partOf(value, static_cast<size_t>(index));
        }
        return value;
    }

    ir::Inst* compute() {
        const Name opcode = current_.opcode;
        const ir::Type* type = current_.type;
        if (opcode == "OpUndef" || opcode == "OpConstantNull") return out_.nothing(type);
        if (opcode == "OpLoad") return out_.load(pointer());
        if (opcode == "OpBitcast") return reinterpret(out_, argument(0), type);
        if (opcode == "OpCompositeExtract") return extract();
        if (opcode == "OpConstant" && type->is(ir::TypeKind::Scalar)) {
            return out_.module().constant(
                Scalar::ofBits(type->scalar, static_cast<uint64_t>(argument(0)->value.integer())));
        }
        const Row* row =
            std::find_if(std::begin(rows), std::end(rows), [&](const Row& each) { return opcode == each.name; });
        if (row == std::end(rows) || !argument(0)->type->isNumeric()) refuse();
        ir::Inst* first = out_.cast(argument(0), withSign(argument(0)->type->scalar, row->sign));
        if (row->op == Op::Convert) return first;
        const bool isBinary = ir::asBinary(row->op) || row->op == Op::Min || row->op == Op::Max || row->op == Op::Pow ||
                              row->op == Op::Atan2;
        return isBinary ? out_.binary(row->op, first, coerce(out_, argument(1), first->type))
                        : out_.unary(row->op, first);
    }

    Emitter& out_;
    const Values& operands_;
    Instruction current_;
    HashMap<Name, ir::Inst*> values_;
};

}  // namespace

ir::Inst* translateAssembly(Emitter& out, Pieces pieces, const Values& operands) {
    Translator translator(out, operands);
    while (!pieces.empty()) {
        const auto end = std::find_if(pieces.begin(), pieces.end(),
                                      [](const ir::AsmPiece& piece) { return piece.kind == Kind::Semicolon; });
        if (end != pieces.begin()) translator.translate({pieces.begin(), end});
        pieces = {end == pieces.end() ? end : end + 1, pieces.end()};
    }
    return translator.result();
}

}  // namespace slanglens::lower
