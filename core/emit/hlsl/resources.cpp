// HLSL's buffers, atomics, textures and barriers.
#include <array>

#include "emit/hlsl/hlsl.h"
#include "emit/text/textures.h"
#include "ir/op_table.h"
#include "layout/type_layout.h"

namespace slanglens::emit {

using namespace ir;

namespace {

std::string atomic(Dialect& dialect, const Inst* inst) {
    static constexpr OpTable<isAtomicUpdate> names{
        {Op::AtomicExchange, "Exchange"}, {Op::AtomicCompareExchange, "CompareExchange"},
        {Op::AtomicAdd, "Add"},           {Op::AtomicSubtract, "Add"},
        {Op::AtomicMin, "Min"},           {Op::AtomicMax, "Max"},
        {Op::AtomicAnd, "And"},           {Op::AtomicOr, "Or"},
        {Op::AtomicXor, "Xor"},
    };
    const Inst* address = inst->operand(0);
    const std::string result = dialect.nameOf(inst);
    std::string name = fmt::format("Interlocked{}", names[inst->op]);
    if (inst->type->hasFloats() && isCombiningAtomic(inst->op))
        return dialect.output.refuse(fmt::format("atomic arithmetic on this {}", toString(inst->type)));
    if (inst->type->hasFloats() && inst->op == Op::AtomicCompareExchange) name += "FloatBitwise";
    std::vector<std::string> arguments = dialect.values(inst->operands().subspan(1));
    if (inst->op == Op::AtomicSubtract) arguments[0] = "-" + dialect.value(inst->operand(1)).primary();
    if (address->op == Op::ByteAddress) {
        if (inst->type->hasFloats() && inst->op == Op::AtomicExchange) name += "Float";
        name = fmt::format("{}.{}{}", dialect.value(address->operand(0)).primary(), name,
                           bitWidth(inst->type->scalar) == 64 ? "64" : "");
    }
    const std::string where =
        address->op == Op::ByteAddress ? dialect.operand(address, 1) : dialect.place(address).text;
    return fmt::format("{};\n{}({}, {}, {})", dialect.declarator(inst->type, result), name, where, join(arguments),
                       result);
}

/// `GetDimensions` has only `out` parameters, so all but the wanted ones go to a spare variable.
std::string dimensions(Dialect& dialect, const Inst* inst) {
    const std::string name = dialect.nameOf(inst);
    const std::string spare = dialect.locals.scope.claim("unused");
    const Type* resource = inst->operand(0)->type;
    std::vector<std::string> arguments;
    if (resource->is(OpaqueKind::Texture)) {
        const TextureInfo info = textureInfo(resource);
        const Inst* level = textureOperand(inst, textureLevel);
        const bool hasLevels = level != nullptr || inst->op == Op::TextureLevels;
        if (hasLevels) arguments.push_back(level != nullptr ? dialect.value(level).text : "0");
        const uint32_t count = sizeCount(info);
        for (uint32_t axis = 0; axis < count; ++axis)
            arguments.push_back(inst->op != Op::TextureSize ? spare : count == 1 ? name : name + "." + "xyzw"[axis]);
        if (hasLevels || info.isMultisampled) arguments.push_back(inst->op == Op::TextureSize ? spare : name);
    } else {
        arguments = {inst->op == Op::BufferLength ? name : spare};
        if (layout::isStructuredBuffer(resource)) arguments.push_back(inst->op == Op::BufferStride ? name : spare);
    }
    return fmt::format("{};\nuint {};\n{}.GetDimensions({})", dialect.declarator(inst->type, name), spare,
                       dialect.value(inst->operand(0)).primary(), join(arguments));
}

std::string sample(Dialect& dialect, const Inst* inst) {
    const auto has = [&](TextureOperand which) { return (inst->immediate & which) != 0; };
    std::string name = inst->op == Op::TextureGather ? "Gather" : "Sample";
    if (has(textureCompare)) name += "Cmp";
    if (has(textureBias)) name += "Bias";
    if (has(textureGradient)) name += "Grad";
    std::vector<std::string> arguments = dialect.values(inst->operands().subspan(1));
    if (const Inst* level = textureOperand(inst, textureLevel)) {
        const bool isLevelZero = has(textureCompare) && level->op == Op::Constant && !level->value.truth();
        name += isLevelZero ? "LevelZero" : "Level";
        if (isLevelZero) arguments.erase(arguments.begin() + 3);
    }
    if (has(textureComponent)) {
        name += std::array{"Red", "Green", "Blue", "Alpha"}[gatherComponent(inst)];
        arguments.pop_back();
    }
    // The clamp comes after the offset, which a cube map does not have.
    if (has(textureMinLevel) && !has(textureOffset) && textureInfo(inst->operand(0)->type).shape != TextureShape::Cube)
        arguments.insert(arguments.end() - 1, "0");
    return fmt::format("{}.{}({})", dialect.value(inst->operand(0)).primary(), name, join(arguments));
}

Text load(Dialect& dialect, const Inst* inst) {
    const TextureInfo info = textureInfo(inst->operand(0)->type);
    const Inst* level = textureOperand(inst, textureLevel);
    const Inst* offset = textureOperand(inst, textureOffset);
    const Inst* sampleIndex = textureOperand(inst, textureSampleIndex);
    const bool isFirstLevel = level == nullptr || constantInteger(level) == 0;
    if (isFirstLevel && offset == nullptr && sampleIndex == nullptr) return dialect.spell("$0[$1]", inst);
    std::vector<std::string> arguments{dialect.operand(inst, 1)};
    if (sampleIndex != nullptr)
        arguments.push_back(dialect.value(sampleIndex).text);
    else
        arguments[0] = fmt::format("int{}({}, {})", coordinateCount(info) + (info.isArray ? 2 : 1), arguments[0],
                                   level != nullptr ? dialect.value(level).text : "0");
    if (offset != nullptr) arguments.push_back(dialect.value(offset).text);
    return fmt::format("{}.Load({})", dialect.value(inst->operand(0)).primary(), join(arguments));
}

std::string barrier(int64_t flags) {
    const bool device = (flags & barrierDeviceMemory) != 0;
    const std::string_view scope = !device ? "Group" : (flags & barrierGroupMemory) != 0 ? "All" : "Device";
    // The lanes of a wave are in step already.
    return fmt::format("{}MemoryBarrier{}()", scope,
                       (flags & (barrierSync | barrierWave)) == barrierSync ? "WithGroupSync" : "");
}

}  // namespace

Text hlslResourceOperation(Dialect& dialect, const Inst* inst) {
    switch (inst->op) {
    case Op::ByteLoad:
        return dialect.spell(inst->type == dialect.output.module.uintType() ? ".Load" : "$0.Load<$TR>($1)", inst);
    case Op::ByteStore:
        return dialect.spell(
            inst->operand(2)->type == dialect.output.module.uintType() ? ".Store" : "$0.Store<$T2>($1, $2)", inst);
    case Op::AtomicLoad: return dialect.place(inst->operand(0));
    case Op::AtomicStore: return dialect.spell("$0 = $1", inst);
    case Op::TextureSample:
    case Op::TextureGather: return sample(dialect, inst);
    case Op::TextureQueryLod:
        return dialect.spell("float2($0.CalculateLevelOfDetail($1, $2), $0.CalculateLevelOfDetailUnclamped($1, $2))",
                             inst);
    case Op::TextureLoad: return load(dialect, inst);
    case Op::TextureStore:
        return dialect.spell(inst->operandCount() > 3 ? "$0.sample[$3][$1] = $2" : "$0[$1] = $2", inst);
    case Op::Barrier: return barrier(inst->immediate);
    default: return isAtomicUpdate(inst->op) ? atomic(dialect, inst) : dimensions(dialect, inst);
    }
}

}  // namespace slanglens::emit
