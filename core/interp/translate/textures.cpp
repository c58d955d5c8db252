// Texture instructions. `texture/sampling.h` takes and gives 32 bits for each component, whatever the shader declares.
#include "ir/textures.h"

#include "interp/translate/context.h"

namespace slanglens::interp {

using namespace ir;

namespace {

Rows converted(Context& context, Insts operands, ScalarKind kind) {
    Rows rows;
    for (const Inst* operand : operands) {
        for (size_t at = 0; at < context.shapes.leafCount(operand->type); ++at)
            rows.push_back(context.numbers.convert(context.numberOf(operand, at), kind).row);
    }
    return rows;
}

/// What a channel of this kind travels as. An integer of 64 bits takes two.
ScalarKind channelKind(ScalarKind kind) {
    if (isFloat(kind)) return ScalarKind::Float;
    return isWide(kind) ? ScalarKind::UInt64 : isSignedInteger(kind) ? ScalarKind::Int32 : ScalarKind::UInt32;
}

void addSampling(Context& context, const Inst* inst, std::vector<Rows>& slots) {
    const TextureInfo info = textureInfo(inst->operand(0)->type);
    const size_t sampler = info.isCombined ? 0 : 1;
    slots[slotHandles][1] = context.rowsOf(inst->operand(sampler)).at(0);
    const auto floats = [&](Insts operands) { return converted(context, operands, ScalarKind::Float); };
    slots[slotCoordinate] = floats(inst->operands().subspan(sampler + 1, 1));
    slots[slotLevel] = floats(textureOperands(inst, textureLevel));
    slots[slotBias] = floats(textureOperands(inst, textureBias));
    slots[slotMinLevel] = floats(textureOperands(inst, textureMinLevel));
    slots[slotReference] = floats(textureOperands(inst, textureCompare));
    slots[slotOffsets] = converted(context, textureOperands(inst, textureOffsets), ScalarKind::Int32);
    const Insts gradients = textureOperands(inst, textureGradient);
    const bool isImplicit = context.hasQuads && slots[slotLevel].empty() && inst->op != Op::TextureGather;
    const size_t axes = info.shape == TextureShape::Cube ? 3 : static_cast<size_t>(info.shape);
    for (const uint32_t along : {0U, 1U}) {
        Rows& slot = slots[along == 0 ? slotGradientX : slotGradientY];
        if (!gradients.empty()) slot = floats(gradients.subspan(along, 1));
        for (size_t axis = 0; gradients.empty() && isImplicit && axis < axes; ++axis)
            slot.push_back(
                context.numbers.derivative({slots[slotCoordinate].at(axis), ScalarKind::Float}, along, true).row);
    }
}

void addAddressing(Context& context, const Inst* inst, std::vector<Rows>& slots) {
    const auto integers = [&](Insts operands) { return converted(context, operands, ScalarKind::Int32); };
    slots[slotLevel] = integers(textureOperands(inst, textureLevel));
    if (measuresTexture(inst->op)) return;
    slots[slotCoordinate] = integers(inst->operands().subspan(1, 1));
    slots[slotSample] = integers(textureOperands(inst, textureSampleIndex));
    if (inst->op == Op::TexelAddress && inst->operandCount() > 2)
        slots[slotSample] = integers(inst->operands().subspan(2, 1));
    if (inst->op != Op::TextureStore) return;
    const ScalarKind kind = channelKind(inst->operand(2)->type->scalar);
    slots[slotTexel] = converted(context, inst->operands().subspan(2, 1), kind);
    if (isWide(kind)) slots[slotTexel] = context.numbers.castBits(slots[slotTexel], kind, ScalarKind::UInt32, 2);
}

}  // namespace

Value translateTexture(Context& context, const Inst* inst) {
    const Type* texture = inst->operand(0)->type;
    if (!texture->is(OpaqueKind::Texture)) return context.refuse(inst, "textures");
    // What one call wrote would be there for the next.
    if (context.code.isCall() && layout::isWritable(texture)) return context.refuse(inst, "writable textures");
    const Row handle = context.rowsOf(inst->operand(0)).at(0);
    Detail detail{inst, {}, std::vector<Rows>(textureSlotCount)};
    detail.operands[slotHandles] = {handle, handle};
    detail.operands[slotOffset] = converted(context, textureOperands(inst, textureOffset), ScalarKind::Int32);
    (takesSampler(inst->op) ? addSampling : addAddressing)(context, inst, detail.operands);

    // Sampling takes whole rows, so it needs long ones.
    for (Rows& rows : std::span(detail.operands).subspan(slotCoordinate)) {
        for (Row& row : rows) row = context.out.compute({.run = moveKernels().copy, .a = row, .x = 1}, 1, Draft::pure);
    }

    const bool isAddress = inst->op == Op::TexelAddress;
    const size_t count = context.shapes.leafCount(inst->type);
    const ScalarKind kind = isAddress ? ScalarKind::UInt32 : channelKind(inst->type->scalar);
    while (detail.results.size() < std::min<size_t>(count * rowsFor(kind), 4))
        detail.results.push_back(context.out.addRows(1));
    Rows rows = detail.results;
    const Inst* channel = textureOperand(inst, textureComponent);
    context.out.add({.run = kernels::texture,
                     .x = channel != nullptr
                              ? static_cast<uint32_t>(context.out.constantIn(context.numberOf(channel).row).value_or(0))
                              : 0,
                     .detail = context.out.addDetail(std::move(detail))});
    if (isAddress) return {{}, Place{inBytes(layout::Rules::Scalar, context.module.matrixLayout), handle, rows[0]}};
    if (isWide(kind)) return {context.numbers.castBits(rows, ScalarKind::UInt32, kind, count)};
    for (Row& row : rows) row = context.numbers.convert({row, kind}, context.componentKind(inst->type)).row;
    return {rows};
}

}  // namespace slanglens::interp
