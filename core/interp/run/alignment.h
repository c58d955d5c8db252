// Finds offsets into byte address buffers that do not suit their type.
#pragma once

#include "base/diagnostics/alignment.h"
#include "interp/run/machine.h"

namespace slanglens::interp::kernels {

/// Warns unless the offset `b` in the buffer `a` is a multiple of `y`, which is a power of two.
inline const Step* checkAlignment(const Step* step, Machine& machine) {
    const Lanes<uint32_t> offsets = machine.lanes<uint32_t>(step->b);
    const size_t width = machine.widthOf(step->b);
    uint32_t bits = 0;
    for (size_t lane = 0; lane < width; ++lane) bits |= offsets.first[lane];
    if ((bits & (step->y - 1)) == 0) return step + 1;
    machine.forEachActive([&](uint32_t lane) {
        if ((offsets[lane] & (step->y - 1)) == 0 || !machine.wantsWarning(step, lane)) return;
        machine.warn(step, diag::misalignedAccess, machine.describe(lane), offsets[lane],
                     machine.memory(machine.lanes<uint32_t>(step->a)[lane]).resource->input.name, step->y);
    });
    return step + 1;
}

}  // namespace slanglens::interp::kernels
