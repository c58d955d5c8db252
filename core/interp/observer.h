// Watching a call instruction by instruction, and in a group each instruction thread by thread.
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
    /// Called before an instruction that has regions or leaves one, and after any other. It may ask for that one and
    /// its operands, and may change the value of a Detach, a comparison, a Min or a Max, and
    /// the floats of a Select or of an instruction inside a region.
    virtual void observe(const ir::Inst* inst, const ValueOf& valueOf) = 0;
};

}  // namespace slanglens::interp
