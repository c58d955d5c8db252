// Instructions that work on addresses and buffers.
#include <algorithm>

#include "interp/workgroup.h"
#include "ir/evaluate.h"

namespace slanglens::interp {

using namespace ir;

namespace {

Op operationOf(Op atomic) {
    static constexpr std::array operations{Op::Add, Op::Subtract, Op::Min, Op::Max, Op::BitAnd, Op::BitOr, Op::BitXor};
    return operations[static_cast<size_t>(atomic) - static_cast<size_t>(Op::AtomicAdd)];
}

void updateAtomically(Workgroup& group, const Inst* inst, uint32_t lane) {
    const std::span<Cell> cells =
        group.memory.at(group[inst->operand(0)][lane][0], group.widths.of(inst->operand(0)->type->element));
    std::copy_n(cells.begin(), group[inst].width, group[inst][lane]);
    for (size_t at = 0; at < cells.size() && inst->op != Op::AtomicLoad; ++at) {
        const Scalar given = group.read(inst->operand(1), lane, at);
        if (inst->op == Op::AtomicCompareExchange) {
            if (cells[at] == given.payload) cells[at] = group[inst->operand(2)][lane][at];
        } else if (!isCombiningAtomic(inst->op)) {
            cells[at] = given.payload;
        } else {
            cells[at] =
                evaluate(operationOf(inst->op), given.kind, {given.kind, cells[at]}, given).value_or(given).payload;
        }
    }
}

void accessBuffer(Workgroup& group, const Inst* inst, uint32_t lane) {
    Resources& resources = group.resources;
    Buffer& buffer = resources.buffer(group[inst->operand(0)][lane][0]);
    const auto position = static_cast<uint64_t>(inst->operandCount() > 1 ? group[inst->operand(1)][lane][0] : 0);
    Cell& result = group[inst][lane][0];
    switch (inst->op) {
    case Op::BufferElement: result = resources.elementAddress(buffer, position); break;
    case Op::ByteAddress: result = resources.elementAddress(buffer, position / 4); break;
    case Op::BufferContents: result = buffer.address; break;
    case Op::BufferCounter: result = buffer.counter; break;
    case Op::BufferStride: result = static_cast<Cell>(resources.strideOf(buffer)); break;
    case Op::BufferLength:
        result = static_cast<Cell>(resources.lengthOf(buffer)) * (layout::isByteAddressBuffer(buffer.type) ? 4 : 1);
        break;
    default: {
        const Inst* value = inst->op == Op::ByteStore ? inst->operand(2) : inst;
        resources.transferBytes(buffer, position, value->type, {group[value][lane], group[value].width}, value != inst);
    }
    }
}

/// An atomic on a byte address buffer may be on a float or on two words, which are not what its cells hold.
void updateBytesAtomically(Workgroup& group, const Inst* inst, uint32_t lane) {
    const Inst* address = inst->operand(0);
    Buffer& buffer = group.resources.buffer(group[address->operand(0)][lane][0]);
    const auto offset = static_cast<uint64_t>(group[address->operand(1)][lane][0]);
    const Type* type = address->type->element;
    if (group.atomicScratch == 0) group.atomicScratch = group.memory.allocate(4, {group.module.uintType()});
    const std::span<Cell> cells = group.memory.at(group[address][lane][0] = group.atomicScratch, group.widths.of(type));
    group.resources.transferBytes(buffer, offset, type, cells, false);
    updateAtomically(group, inst, lane);
    group.resources.transferBytes(buffer, offset, type, cells, true);
}

/// How many bytes a step moves a pointer that was made up from a number.
uint64_t bytesMoved(Workgroup& group, const Inst* step, uint32_t lane) {
    const Type* target = step->operand(0)->type->element;
    const MatrixLayout matrices = group.module.matrixLayout;
    const layout::TypeLayout whole = layout::layoutOf(target, layout::Rules::Scalar, matrices);
    if (step->op == Op::FieldAddress) return whole.offsets[static_cast<size_t>(step->immediate)];
    return static_cast<uint64_t>(group[step->operand(1)][lane][0]) *
           (step->op == Op::Offset ? layout::strideOf(target, layout::Rules::Scalar, matrices) : whole.stride);
}

void accessInLane(Workgroup& group, const Inst* inst, uint32_t lane) {
    const Type* target = inst->operand(0)->type->element;
    const Cell address = group[inst->operand(0)][lane][0];
    if (address < Memory::firstAddress && inst->op != Op::Load && inst->op != Op::Store) {
        group[inst][lane][0] = static_cast<Cell>(static_cast<uint64_t>(address) + bytesMoved(group, inst, lane));
        return;
    }
    switch (inst->op) {
    case Op::Load: {
        const std::span<const Cell> cells = group.memory.at(address, group[inst].width);
        std::copy(cells.begin(), cells.end(), group[inst][lane]);
        break;
    }
    case Op::Store: {
        const Register& value = group[inst->operand(1)];
        std::copy_n(value[lane], value.width, group.memory.at(address, value.width).begin());
        break;
    }
    case Op::FieldAddress:
        group[inst][lane][0] =
            address + static_cast<Cell>(group.widths.offsetOfField(target, static_cast<size_t>(inst->immediate)));
        break;
    default: {
        const Cell index = group[inst->operand(1)][lane][0];
        const bool isOutside = inst->op == Op::ElementAddress && (index < 0 || index >= lengthOf(target));
        const uint64_t distance = static_cast<uint64_t>(index) * group.widths.of(inst->type->element);
        group[inst][lane][0] = isOutside ? group.memory.outOfRange(index, lengthOf(target))
                                         : static_cast<Cell>(static_cast<uint64_t>(address) + distance);
    }
    }
}

}  // namespace

void accessMemory(Workgroup& group, const Inst* inst, const Lanes& lanes) {
    for (const uint32_t lane : lanes) {
        if (classOf(inst->op) == OpClass::Memory)
            accessInLane(group, inst, lane);
        else if (classOf(inst->op) == OpClass::Buffer)
            accessBuffer(group, inst, lane);
        else if (inst->operand(0)->op == Op::ByteAddress)
            updateBytesAtomically(group, inst, lane);
        else
            updateAtomically(group, inst, lane);
    }
}

}  // namespace slanglens::interp
