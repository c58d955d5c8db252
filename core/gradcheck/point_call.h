// A point as a call in Slang.
#pragma once

#include <optional>

#include "eval/value.h"
#include "gradcheck/inputs.h"
#include "gradcheck/reproduction.h"
#include "sema/program.h"

namespace slanglens::gradcheck {

struct Call {
    /// For each parameter.
    std::vector<eval::Value> arguments;
    /// As in `CallText`.
    std::vector<std::string> uniforms;
};

/// There is none for a function that uses a buffer, takes an interface value, or is mutating.
std::optional<Call> callAt(const Inputs& inputs, const Point& point);
/// As an example has it.
CallText textOf(const sema::Program& program, const ir::Function& function, std::optional<Call> call);

}  // namespace slanglens::gradcheck
