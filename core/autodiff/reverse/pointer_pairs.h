// The differential of an `IDifferentiablePtrType` says where gradients go, so it travels forwards in reverse mode too.
#pragma once

#include <map>

#include "autodiff/callees.h"

namespace slanglens::autodiff {

/// Whether both sweeps take the parameter as a pair, by value. What it held at the end comes from the forward rule.
bool takesPointerPair(const ir::Inst* parameter);

class PointerPairs {
public:
    /// Turns the function's pointer parameters into pairs, and computes a pair for each pointer argument in it.
    PointerPairs(ir::Module& module, ir::Function* function, Callees& callees);

    /// The call's argument as a derivative of its callee takes it.
    ir::Inst* argument(const ir::Inst* call, size_t index) const;
    /// The calls of forward derivatives that were added only for the pointers that they give.
    const HashSet<const ir::Inst*>& addedCalls() const { return addedCalls_; }

private:
    std::map<std::pair<const ir::Inst*, size_t>, ir::Inst*> pairs_;
    HashSet<const ir::Inst*> addedCalls_;
};

}  // namespace slanglens::autodiff
