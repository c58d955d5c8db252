// Rewrites the operations that WGSL has only for some types, or only without some operands.
#include "emit/wgsl/wgsl.h"
#include "ir/textures.h"
#include "legalize/emulation.h"
#include "legalize/resources.h"

namespace slanglens::emit {

using namespace ir;

namespace {

/// Only a depth texture can be compared with, so each texture that is becomes one.
void markDepthTextures(Module& module) {
    legalize::rewriteInsts(module, [&](Builder&, Inst* inst) -> Inst* {
        if ((inst->op != Op::TextureSample && inst->op != Op::TextureGather) || (inst->immediate & textureCompare) == 0)
            return nullptr;
        Inst* global = legalize::globalBehind(inst->operand(0));
        if (global != nullptr && global->type->element->is(OpaqueKind::Texture))
            global->type = module.pointerType(asDepthTexture(module, global->type->element), global->type->space);
        return nullptr;
    });
    legalize::rewriteInsts(module, [](Builder&, Inst* inst) -> Inst* {
        if (inst->op == Op::Load && inst->type->is(OpaqueKind::Texture)) inst->type = inst->operand(0)->type->element;
        return nullptr;
    });
}

Inst* loadAtOffset(Builder& builder, const Inst* load) {
    Inst* coordinate = load->operand(1);
    Inst* offset = textureOperand(load, textureOffset);
    if (offset->type != coordinate->type)
        offset = builder.emit(Op::Construct, coordinate->type, {offset, builder.module().intConstant(0)});
    return builder.emit(load->op, load->type,
                        {load->operand(0), builder.add(coordinate, offset), textureOperand(load, textureLevel)},
                        textureLevel);
}

Inst* readInQuad(Builder& builder, const Inst* read) {
    Module& module = builder.module();
    Inst* lane = builder.emit(Op::WaveLaneIndex, module.uintType(), {});
    Inst* quad = builder.binary(Op::BitAnd, lane, module.uintConstant(~3U));
    return builder.emit(Op::WaveReadLane, read->type,
                        {read->operand(0), builder.add(quad, builder.convert(read->operand(1), ScalarKind::UInt32))});
}

/// WGSL may assume that there are no such values, so only their bits tell.
Inst* classifyByBits(Builder& builder, const Inst* test) {
    Module& module = builder.module();
    const Type* words = module.withScalar(test->type, ScalarKind::UInt32);
    Inst* bits = builder.emit(Op::BitCast, words, {builder.convert(test->operand(0), ScalarKind::Float)});
    Inst* magnitude = builder.binary(Op::BitAnd, bits, module.number(words, 0x7FFFFFFF));
    return builder.binary(test->op == Op::IsNan ? Op::Greater : Op::Equal, magnitude, module.number(words, 0x7F800000));
}

Inst* emulated(Builder& builder, const Inst* inst) {
    if (inst->op == Op::IsNan || inst->op == Op::IsInfinite) return classifyByBits(builder, inst);
    if (inst->op == Op::BufferStride) {
        Module& module = builder.module();
        const uint64_t stride =
            layout::strideOf(inst->operand(0)->type->element, layout::Rules::Std430, module.matrixLayout);
        return module.uintConstant(static_cast<int64_t>(stride));
    }
    if (inst->op == Op::TextureLoad && (inst->immediate & textureOffset) != 0) return loadAtOffset(builder, inst);
    return inst->op == Op::QuadReadLane && !isConstant(inst->operand(1)) ? readInQuad(builder, inst) : nullptr;
}

Inst* inSupportedType(Builder& builder, const Inst* inst) {
    if (inst->op != Op::WaveAllEqual && !sharesBetweenLanes(inst->op) && !isScreenDerivative(inst->op)) return nullptr;
    const Type* type = inst->operand(0)->type;
    if (isScreenDerivative(inst->op))
        return type->scalar != ScalarKind::Float ? legalize::computeIn(builder, inst, ScalarKind::Float) : nullptr;
    return type->scalar == ScalarKind::Bool && !legalize::isWaveVote(inst)
               ? legalize::computeIn(builder, inst, ScalarKind::UInt32)
               : nullptr;
}

}  // namespace

void lowerWgslOperations(Module& module) {
    markDepthTextures(module);
    legalize::rewriteInsts(module, emulated);
    legalize::rewriteInsts(module, inSupportedType);
}

}  // namespace slanglens::emit
