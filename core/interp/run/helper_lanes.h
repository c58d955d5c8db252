// `IsHelperLane`.
#pragma once

#include "interp/run/machine.h"

namespace slanglens::interp {

/// The template that the library gives it for the interpreter.
inline constexpr std::string_view helperLaneTemplate = "isHelperLane";

namespace kernels {

/// `out` says whether the lane runs only for the sake of its quad.
inline const Step* isHelper(const Step* step, Machine& machine) {
    machine.forEachActive(
        [&](uint32_t lane) { machine.write(step->out, lane, Scalar::ofBool(Machine::has(machine.helpers, lane))); });
    return step + 1;
}

}  // namespace kernels

}  // namespace slanglens::interp
