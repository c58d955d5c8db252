// The differential of an `IDifferentiablePtrType` says where gradients go, so it travels forwards in reverse mode too.
#pragma once

#include <map>

#include "ir/module.h"

namespace slanglens::autodiff {

class PointerPairs {
public:
    /// Turns the function's pointer parameters into pairs, and computes a pair for each pointer argument in it.
    PointerPairs(ir::Module& module, ir::Function* function);

    /// The call's argument as a derivative of its callee takes it.
    ir::Inst* argument(const ir::Inst* call, size_t index) const;

private:
    std::map<std::pair<const ir::Inst*, size_t>, ir::Inst*> pairs_;
};

}  // namespace slanglens::autodiff
