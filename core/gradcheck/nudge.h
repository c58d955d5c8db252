// Changes one value in the middle of a run, to learn whether a fault in it could show at that point.
#pragma once

#include "interp/observer.h"

namespace slanglens::gradcheck {

/// A value of floats that the code computes on one side of a decision.
struct Choice {
    const ir::Inst* value = nullptr;
    /// Of a Select, a Min or a Max: only the components that it took from this operand count.
    const ir::Inst* operand = nullptr;
    bool isInRule = false;
};

class Nudge final : public interp::Observer {
public:
    /// A later `min` or `max` may hide a change in one direction.
    Nudge(const Choice& choice, bool isUpward) : choice_(choice), isUpward_(isUpward) {}

    void observe(const ir::Inst* inst, const interp::ValueOf& valueOf) override;

private:
    Choice choice_;
    bool isUpward_;
};

}  // namespace slanglens::gradcheck
