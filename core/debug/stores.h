// What a step is about to write.
#pragma once

#include <functional>

#include "interp/run/machine.h"

namespace slanglens::debug {

struct Store {
    uint32_t lane;
    uint32_t handle;
    uint64_t offset;
    uint32_t size;
};

bool writesMemory(const interp::Code& code, const interp::Step& step);
/// For a step that does. It leaves out what the step will drop, as past the end of a buffer.
void forEachStore(const interp::Step* step, interp::Machine& machine, const std::function<void(const Store&)>& visit);
/// Whether it writes to any of these rows of a variable, in an active lane.
bool writesRows(const interp::Step* step, const interp::Machine& machine, uint32_t lane, uint64_t first,
                uint64_t count);

}  // namespace slanglens::debug
