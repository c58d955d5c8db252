// Watching a run on one thread, instruction by instruction.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "ir/inst.h"

namespace slanglens::interp {

/// The present value of an instruction: a `Scalar::payload` for each of its scalars.
using ValueOf = std::function<std::span<int64_t>(const ir::Inst*)>;

class Observer {
public:
    virtual ~Observer() = default;
    /// Called before an instruction that has regions, and after any other. It may change that one's value.
    virtual void observe(const ir::Inst* inst, const ValueOf& valueOf) = 0;
};

}  // namespace slanglens::interp
