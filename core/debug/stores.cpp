#include "debug/stores.h"

#include "interp/run/kernels.h"
#include "interp/texture/sampling.h"

namespace slanglens::debug {

using namespace interp;

namespace {

Store texelStore(const Step* step, Machine& machine, uint32_t lane) {
    const std::vector<Rows>& operands = machine.detailOf(step).operands;
    const auto column = [&](TextureSlot slot, size_t at) -> const int32_t* {
        return at < operands[slot].size() ? machine.row<int32_t>(operands[slot][at]) + lane : nullptr;
    };
    const uint32_t handle = machine.row<uint32_t>(operands[slotHandles][0])[lane];
    const Texture* texture = machine.memory(handle).texture;
    if (texture == nullptr) return {lane, 0, badOffset, 0};
    TexelOperands texel{.level = column(slotLevel, 0), .sample = column(slotSample, 0)};
    for (size_t axis = 0; axis < texel.coordinate.size(); ++axis) {
        texel.coordinate[axis] = column(slotCoordinate, axis);
        texel.offset[axis] = column(slotOffset, axis);
    }
    uint64_t place = noTexel;
    locateTexels(*texture, texel, 1, &place);
    return {lane, handle, std::min<uint64_t>(place, badOffset), texture->format->bytes};
}

}  // namespace

bool writesMemory(const Code& code, const Step& step) {
    if (step.run == kernels::texture) return code.details[step.detail].inst->op == ir::Op::TextureStore;
    if (step.run == kernels::atomic) return std::bit_cast<Operation>(step.x).op != ir::Op::AtomicLoad;
    return step.run == kernels::store || step.run == moveKernels().storeWord;
}

void forEachStore(const Step* step, Machine& machine, const std::function<void(const Store&)>& visit) {
    machine.forEachActive([&](uint32_t lane) {
        const Store store =
            step->run == kernels::texture
                ? texelStore(step, machine, lane)
                : Store{lane, machine.row<uint32_t>(step->a)[lane],
                        uint64_t{machine.row<uint32_t>(step->b)[lane]} + step->y, step->z & ~throughPointer};
        const Memory& memory = machine.memory(store.handle);
        const bool grows = memory.growth != nullptr && store.offset < badOffset;
        const bool isIdle = Machine::has(machine.helpers, lane) && memory.resource->kind != Resource::Kind::Stack;
        if (!isIdle && (grows || store.offset + store.size <= memory.size)) visit(store);
    });
}

bool writesRows(const Step* step, const Machine& machine, uint32_t lane, uint64_t first, uint64_t count) {
    if (step->out == noRow || !Machine::has(machine.active, lane)) return false;
    const MoveKernels& moves = moveKernels();
    uint64_t row = step->out;
    if (step->run == moves.storeRow[0] || step->run == moves.storeRow[1]) row += machine.row<uint32_t>(step->b)[lane];
    return row < first + count && first < row + (step->run == moves.fill ? step->x : 1);
}

}  // namespace slanglens::debug
