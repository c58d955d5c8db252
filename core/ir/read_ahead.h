// Fetching instructions into the processor's cache before a pass reaches them.
#pragma once

#include "ir/inst.h"

namespace slanglens::ir {

/// A long function outgrows the cache, and a pass that follows its links would wait for memory at each step. The list
/// is only a hint: it may be out of date, and the pass may stray from its order.
class ReadAhead {
public:
    enum class Order : uint8_t { Forward, Backward };

    explicit ReadAhead(Insts expected, Order order = Order::Forward)
        : expected_(expected),
          at_(order == Order::Forward ? distance : expected.size() - 1 - distance),
          step_(order == Order::Forward ? 1 : -1) {}

    /// Called once for each instruction that is visited.
    void step() {
        if (at_ >= expected_.size()) return;
#ifdef __GNUC__
        // Its operands lie right behind it.
        const auto* bytes = reinterpret_cast<const char*>(expected_[at_]);
        for (size_t offset = 0; offset < sizeof(Inst); offset += 64) __builtin_prefetch(bytes + offset);
#endif
        at_ += static_cast<size_t>(step_);
    }

private:
    static constexpr size_t distance = 12;

    Insts expected_;
    size_t at_;
    int step_;
};

}  // namespace slanglens::ir
