#include "interp/workgroup.h"

#include <algorithm>
#include <cctype>
#include <limits>

namespace slanglens::interp {

using namespace ir;

Workgroup::Workgroup(Module& owner, const Dispatch& input, const Options& options, std::array<uint32_t, 3> threads)
    : module(owner),
      resources(owner, input, options, memory, widths),
      size(threads),
      groupCount(input.groups),
      stepLimit(std::min(options.stepLimit, options.groupStepLimit)),
      observer(options.observer),
      poisonsSharedMemory_(options.poisonsSharedMemory),
      registers_(owner.instCount()) {}

const Register& Workgroup::addRegister(const Inst* inst) {
    Register& added = registers_[inst->id];
    const bool isPerThread =
        inst->op == Op::Variable ||
        (inst->op == Op::Global && inst->type->space == AddressSpace::Private && !inst->has(Mark::Immutable));
    const bool isShared = isConstant(inst) || (inst->op == Op::Global && !isPerThread);
    added.width = widths.of(inst->type);
    added.stride = isShared ? 0 : added.width;
    const size_t count = std::max<size_t>(added.width, 1) * (isShared ? 1 : laneCount());
    memory.reserve(count);
    added.cells = static_cast<Cell*>(arena_.allocate(count * sizeof(Cell), alignof(Cell)));
    std::fill_n(added.cells, count, 0);

    if (inst->op == Op::Constant) added.cells[0] = inst->value.payload;
    if (inst->op == Op::String) added.cells[0] = inst->id;
    if (inst->op == Op::String) strings[inst->id] = inst->name;
    if (isConstant(inst) && inst->operandCount() > 0) computeValue(*this, inst, {0});
    if (inst->op != Op::Variable && inst->op != Op::Global) return added;

    const size_t width = widths.of(inst->type->element);
    const Cell address = memory.allocate(width * count, {inst->type->element});
    for (size_t lane = 0; lane < count; ++lane) added.cells[lane] = address + static_cast<Cell>(lane * width);
    if (inst->op == Op::Global) {
        usedGlobals_.push_back(inst);
        initialize(inst);
        resources.setMatrixLayout(inst->annotations);
        if (inst->type->space == AddressSpace::Uniform)
            resources.bind(inst->name.str(), inst->type->element, memory.blockAt(address));
    }
    return added;
}

void Workgroup::initialize(const Inst* global) {
    const Register* initial = global->operandCount() > 0 ? &(*this)[global->operand(0)] : nullptr;
    std::vector<Cell>& block = memory.blockAt((*this)[global][0][0]);
    for (size_t at = 0; at < block.size(); ++at)
        block[at] = initial != nullptr ? initial->cells[at % initial->width] : 0;
    if (!poisonsSharedMemory_ || global->type->space != AddressSpace::Workgroup) return;
    resources.forEachScalar(global->type->element, [&](ScalarKind kind, size_t cell, uint64_t) {
        if (isFloat(kind)) block[cell] = Scalar::ofReal(kind, std::numeric_limits<double>::quiet_NaN()).payload;
    });
}

void Workgroup::start() {
    for (const Inst* global : usedGlobals_) {
        if (global->type->space != AddressSpace::Uniform) initialize(global);
    }
}

bool readSystemValue(Workgroup& group, Name semantic, const Type* type, uint32_t lane, Cell* cells) {
    std::string name = semantic.str();
    std::transform(name.begin(), name.end(), name.begin(),
                   [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
    const std::array<uint32_t, 3>& size = group.size;
    std::array<uint32_t, 3> value{lane % size[0], lane / size[0] % size[1], lane / (size[0] * size[1])};
    if (name == "sv_dispatchthreadid") {
        for (size_t axis = 0; axis < 3; ++axis) value[axis] += group.id[axis] * size[axis];
    } else if (name == "sv_groupid") {
        value = group.id;
    } else if (name == "sv_groupindex") {
        value = {lane};
    } else if (name == "sv_workgroupsize") {
        value = size;
    } else if (name == "sv_workgroupcount") {
        value = group.groupCount;
    } else if (name == "sv_wavelaneindex") {
        value = {lane % waveSize};
    } else if (name == "sv_wavelanecount") {
        value = {waveSize};
    } else if (name == "sv_waveindex") {
        value = {lane / waveSize};
    } else if (name == "sv_wavecount") {
        value = {(group.laneCount() + waveSize - 1) / waveSize};
    } else if (name != "sv_groupthreadid") {
        return false;
    }
    for (size_t axis = 0; axis < std::min(group.widths.of(type), value.size()); ++axis)
        cells[axis] = Scalar::ofInteger(type->scalar, value[axis]).payload;
    return true;
}

}  // namespace slanglens::interp
