// GLSL's literals and operations.
#include <array>

#include "emit/glsl/glsl.h"
#include "emit/text/textures.h"
#include "ir/op_table.h"
#include "legalize/emulation.h"
#include "legalize/stage_objects.h"

namespace slanglens::emit {

using namespace ir;

namespace {

std::string barrier(GlslDialect& dialect, int64_t flags) {
    std::vector<std::string> calls;
    if ((flags & barrierWave) != 0) dialect.enable("KHR_shader_subgroup_basic");
    if ((flags & barrierDeviceMemory) != 0) calls.emplace_back("memoryBarrier()");
    if ((flags & (barrierGroupMemory | barrierDeviceMemory | barrierSync)) == barrierGroupMemory)
        calls.emplace_back("memoryBarrierShared()");
    if ((flags & barrierSync) != 0) calls.emplace_back((flags & barrierWave) != 0 ? "subgroupBarrier()" : "barrier()");
    return join(calls, ";\n");
}

void enableForWaves(GlslDialect& dialect, const Inst* inst) {
    static constexpr OpTable<isWave> features{
        {Op::WaveLaneIndex, "basic"},   {Op::WaveLaneCount, "basic"},  {Op::WaveIsFirstLane, "basic"},
        {Op::WaveBallot, "ballot"},     {Op::WaveAllEqual, "vote"},    {Op::WaveReduce, "arithmetic"},
        {Op::WavePrefix, "arithmetic"}, {Op::WaveReadFirst, "ballot"}, {Op::WaveReadLane, "shuffle"},
        {Op::QuadReadLane, "quad"},     {Op::QuadSwap, "quad"},
    };
    dialect.enable(fmt::format("KHR_shader_subgroup_{}", features[inst->op]));
    const ScalarKind kind = inst->operandCount() > 0 ? inst->operand(0)->type->scalar : ScalarKind::Bool;
    if (bitWidth(kind) != 32 && kind != ScalarKind::Double) {
        dialect.enable(
            fmt::format("EXT_shader_subgroup_extended_types_{}{}", isFloat(kind) ? "float" : "int", bitWidth(kind)));
    }
}

}  // namespace

Demands GlslDialect::demandsOf(const Inst* inst) {
    Demands demands = Dialect::demandsOf(inst);
    demands.repeatsOperands |= inst->op == Op::Remainder && inst->type->scalar != ScalarKind::UInt32;
    return demands;
}

Text GlslDialect::literal(Scalar value) {
    const std::string type = numericName(output.module.scalarType(value.kind));
    switch (value.kind) {
    case ScalarKind::UInt32: return number(value, "u", "");
    case ScalarKind::Int64: return number(value, "l", "");
    case ScalarKind::UInt64: return number(value, "ul", "");
    case ScalarKind::Half: return number(value, "hf", "float16_t(uintBitsToFloat({}))");
    case ScalarKind::Double: return number(value, "lf", "double(uintBitsToFloat({}))");
    default:
        return bitWidth(value.kind) == 32 ? number(value, "", "uintBitsToFloat({})")
                                          : Text(fmt::format("{}({})", type, value.toString()));
    }
}

Text GlslDialect::zero(const Type* type) {
    if (type->is(TypeKind::Pointer))
        return fmt::format("{}({})", typeName(type), literal({ScalarKind::UInt64, 0}).text);
    if (type->isNumeric() || type->is(TypeKind::Opaque)) return typeName(type) + "(0)";
    // A long one would be written out at every use.
    if (!output.hasName(output.module.zero(type))) {
        std::vector<std::string> parts;
        for (size_t index = 0; index < type->partCount(); ++index)
            parts.push_back(value(output.module.zero(type->part(index))).text);
        const std::string text = fmt::format("{}({})", typeName(type), join(parts));
        if (text.size() < 80 || text.find("ul)") != std::string::npos) return text;
        output.declare(
            fmt::format("const {} = {};",
                        declarator(type, output.nameOf(output.module.zero(type), "zero " + toString(type))), text),
            output.range);
    }
    return output.nameOf(output.module.zero(type), {});
}

Text GlslDialect::place(const Inst* address) {
    if (address->op == Op::BufferElement || address->op == Op::BufferContents) {
        const Inst* buffer = address->operand(0);
        const bool isInArray = buffer->op == Op::Load && buffer->operand(0)->op == Op::ElementAddress &&
                               rootOf(buffer->operand(0))->op == Op::Global;
        const bool isSpread = address->op == Op::BufferContents && isSpreadInBlock(address->type->element);
        const std::string contents = value(buffer).primary() + (isInArray && !isSpread ? ".data" : "");
        return address->op == Op::BufferContents ? contents : fmt::format("{}[{}]", contents, operand(address, 1));
    }
    if (address->op == Op::ElementAddress && address->operand(0)->op == Op::Global) {
        std::string name = nameOf(address->operand(0));
        if (const size_t at = name.find("[]"); at != std::string::npos) return name.insert(at + 1, operand(address, 1));
    }
    if (isPlace(address)) return Dialect::place(address);
    return value(address).primary() + (isSpreadInBlock(address->type->element) ? "" : ".value");
}

// GLSL cannot take an address, so it is computed from the pointer that leads there.
Text GlslDialect::pointerTo(const Inst* address) {
    const std::string type = typeName(address->type);
    if (address->type->space != AddressSpace::Device) return type;
    const Inst* base = address->operand(0);
    if (base->type->element->is(TypeKind::Matrix)) return output.refuse("a pointer into a matrix");
    const layout::TypeLayout whole = layout::layoutOf(
        base->type->element, layout::rulesFor(base->type, Target::Glsl, options_), output.module.matrixLayout);
    const std::string number = typeName(output.module.scalarType(ScalarKind::UInt64));
    const std::string offset = address->op == Op::FieldAddress
                                   ? std::to_string(whole.offsets[static_cast<size_t>(address->immediate)])
                                   : fmt::format("{}({}) * {}", number, operand(address, 1), whole.stride);
    return fmt::format("{}({}({}) + {}ul)", type, number, value(base).text, offset);
}

Text GlslDialect::compare(const Inst* inst) {
    static constexpr OpTable<ir::isComparison> functions{
        {Op::Equal, "equal"},         {Op::NotEqual, "notEqual"},
        {Op::Less, "lessThan"},       {Op::LessEqual, "lessThanEqual"},
        {Op::Greater, "greaterThan"}, {Op::GreaterEqual, "greaterThanEqual"},
    };
    const Type* type = inst->operand(0)->type;
    if (type->is(TypeKind::Vector)) return spell(functions[inst->op], inst);
    if (type->is(TypeKind::Scalar) && (type->scalar != ScalarKind::Bool || isEquality(inst->op)))
        return Dialect::operation(inst);
    const std::string number =
        typeName(output.module.scalarType(type->is(TypeKind::Pointer) ? ScalarKind::UInt64 : ScalarKind::Int32));
    return spell(fmt::format("{0}($0) {1} {0}($1)", number, spelling(asBinary(inst->op).value_or(BinaryOp::Equal))),
                 inst);
}

Text GlslDialect::castBits(const Inst* inst) {
    const Type* from = inst->operand(0)->type;
    const Type* to = inst->type;
    if (!from->isNumeric() || !to->isNumeric()) return spell("$TR($0)", inst);
    // Through unsigned integers of each side's width.
    const auto pick = [](const Type* type, std::string_view half, std::string_view single, std::string_view wide) {
        return bitWidth(type->scalar) == 16 ? half : bitWidth(type->scalar) == 32 ? single : wide;
    };
    const auto bitsOf = [&](const Type* type) { return typeName(legalize::bitsOf(output.module, type)); };
    std::string text = operand(inst, 0);
    const auto wrap = [&](std::string_view name) { text = fmt::format("{}({})", name, text); };
    if (from->hasFloats())
        wrap(pick(from, "float16BitsToUint16", "floatBitsToUint", "doubleBitsToUint64"));
    else if (isSignedInteger(from->scalar))
        wrap(bitsOf(from));
    if (bitWidth(from->scalar) != bitWidth(to->scalar)) {
        enable("EXT_shader_explicit_arithmetic_types");
        if (from->is(TypeKind::Vector)) wrap(fmt::format("pack{}", bitWidth(from->scalar) * from->count));
        if (to->is(TypeKind::Vector)) wrap(fmt::format("unpack{}", bitWidth(to->scalar)));
    }
    if (to->hasFloats())
        wrap(pick(to, "uint16BitsToFloat16", "uintBitsToFloat", "uint64BitsToDouble"));
    else if (isSignedInteger(to->scalar))
        wrap(typeName(to));
    if (to->scalar == ScalarKind::Double || from->scalar == ScalarKind::Double)
        enable("EXT_shader_explicit_arithmetic_types");
    return text;
}

Text GlslDialect::atomic(const Inst* inst) {
    static constexpr OpTable<isAtomic> names{
        {Op::AtomicLoad, "Load"},         {Op::AtomicStore, "Store"},
        {Op::AtomicExchange, "Exchange"}, {Op::AtomicCompareExchange, "CompSwap"},
        {Op::AtomicAdd, "Add"},           {Op::AtomicSubtract, "Add"},
        {Op::AtomicMin, "Min"},           {Op::AtomicMax, "Max"},
        {Op::AtomicAnd, "And"},           {Op::AtomicOr, "Or"},
        {Op::AtomicXor, "Xor"},
    };
    const Inst* address = inst->operand(0);
    const Type* type = inst->op == Op::AtomicStore ? inst->operand(1)->type : inst->type;
    if (type->hasFloats() && inst->op == Op::AtomicCompareExchange)
        return output.refuse("an atomic compare-exchange of floats");
    if (type->is(TypeKind::Vector)) {
        enable("NV_shader_atomic_fp16_vector");
    } else if (type->hasFloats()) {
        enable("EXT_shader_atomic_float");
        if (type->scalar == ScalarKind::Half || inst->op == Op::AtomicMin || inst->op == Op::AtomicMax)
            enable("EXT_shader_atomic_float2");
    } else if (bitWidth(type->scalar) == 64) {
        enable("EXT_shader_atomic_int64");
    }
    const bool isTexel = address->op == Op::TexelAddress;
    std::vector<std::string> arguments{
        isTexel ? operand(address, 0) + ", " + signedCoordinate(*this, address->operand(1)) : place(address).text};
    if (isTexel && address->operandCount() > 2) arguments.push_back(operand(address, 2));
    for (const Inst* item : inst->operands().subspan(1))
        arguments.push_back(inst->op == Op::AtomicSubtract ? "-" + value(item).primary() : value(item).text);
    if (!isAtomicUpdate(inst->op)) {
        enable("KHR_memory_scope_semantics");
        arguments.emplace_back("gl_ScopeDevice, 0, 0");
    }
    return fmt::format("{}{}({})", isTexel ? "imageAtomic" : "atomic", names[inst->op], join(arguments));
}

Text GlslDialect::operation(const Inst* inst) {
    const Op op = inst->op;
    const Type* type = inst->type;
    const bool isVector = type->is(TypeKind::Vector);
    if (isComparison(op)) return compare(inst);
    if (isAtomic(op)) return atomic(inst);
    if (isOnTexture(op) || op == Op::TextureStatus) return glslTextureOperation(*this, inst);
    if (hasTemplate(op)) return glslTargetCode(*this, inst);
    if (isWave(op)) enableForWaves(*this, inst);
    if (op == Op::NonUniform) enable("EXT_nonuniform_qualifier");
    if (isBitwise(op) && op != Op::BitNot && type->scalar == ScalarKind::Bool)
        return infix(inst, op == Op::BitAnd ? "&&" : op == Op::BitOr ? "||" : "!=");
    switch (op) {
    case Op::Load:
        if (legalize::isQueryObject(type)) return output.refuse("a copy of a " + toString(type));
        return Dialect::operation(inst);
    case Op::Not: return isVector ? spell("not", inst) : Dialect::operation(inst);
    case Op::Select:
        return inst->operand(0)->type->is(TypeKind::Vector) ? spell("mix($2, $1, $0)", inst) : Dialect::operation(inst);
    case Op::Remainder:
        // `mod` and `%` take the sign of the divisor, or leave it undefined.
        if (isUnsignedInteger(type->scalar)) return Dialect::operation(inst);
        return spell(type->hasFloats() ? "$0 - $1 * trunc($0 / $1)" : "$0 - $1 * ($0 / $1)", inst);
    case Op::Abs: return isUnsignedInteger(type->scalar) ? value(inst->operand(0)) : Dialect::operation(inst);
    case Op::Sign: return isUnsignedInteger(type->scalar) ? spell("min($0, $TR(1))", inst) : Dialect::operation(inst);
    case Op::BitCast: return castBits(inst);
    case Op::BufferLength: {
        const Inst* buffer = inst->operand(0);
        return spell(buffer->op == Op::Load && buffer->operand(0)->op == Op::ElementAddress ? "uint($0.data.length())"
                                                                                            : "uint($0.length())",
                     inst);
    }
    case Op::BufferStride: {
        const Type* buffer = inst->operand(0)->type;
        return fmt::format("{}u", layout::strideOf(buffer->element, layout::rulesFor(buffer, Target::Glsl, options_),
                                                   output.module.matrixLayout));
    }
    case Op::Barrier: return barrier(*this, inst->immediate);
    case Op::Print: enable("EXT_debug_printf"); return spell("debugPrintfEXT", inst);
    case Op::StreamAppend: return spell(inst->operandCount() > 0 ? "EmitStreamVertex" : "EmitVertex", inst);
    case Op::StreamRestart: return spell(inst->operandCount() > 0 ? "EndStreamPrimitive" : "EndPrimitive", inst);
    case Op::Convert:
        if (!type->is(OpaqueKind::AccelerationStructure)) return Dialect::operation(inst);
        return spell("$TR($0)", inst);
    default: return Dialect::operation(inst);
    }
}

}  // namespace slanglens::emit
