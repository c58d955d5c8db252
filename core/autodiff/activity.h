// Finds the values and variables that carry a derivative: those between a function's inputs and its outputs.
#pragma once

#include <vector>

#include "autodiff/callees.h"

namespace slanglens::autodiff {

class Activity {
public:
    /// `inputs` says which parameters bring a derivative. In reverse mode, differentiable pointers are left out.
    /// The `plainCalls` pass nothing on, whatever they call.
    Activity(ir::Module& module, const ir::Function* function, ir::Derivation mode, const std::vector<bool>& inputs,
             Callees& callees, const HashSet<const ir::Inst*>& plainCalls = {});

    /// Of a value, or of a Variable or a parameter as a whole.
    bool isActive(const ir::Inst* inst) const { return varied_.contains(inst) && useful_.contains(inst); }
    bool isActiveAddress(ir::Inst* address) const;
    /// Whether the call needs its callee's derivative.
    bool isActiveCall(const ir::Inst* call) const { return variedCalls_.contains(call) && usefulCalls_.contains(call); }
    /// Whether it, or something in its regions, moves a derivative into memory, a call or the result.
    bool hasWork(const ir::Inst* inst) const;
    /// For a function with probes: whether the derivative bears on an output, and is not only there to be shown.
    bool isNeeded(const ir::Inst* inst) const { return needed_.contains(inst); }
    /// Whether the parameter has a derivative in this mode.
    bool isPaired(const ir::Inst* parameter) const;

private:
    bool carries(const ir::Type* type) const;
    /// The operands whose derivatives the instruction's own depends on; for an address, its root.
    std::vector<ir::Inst*> sources(const ir::Inst* inst) const;
    /// What it passes a derivative to.
    std::vector<const ir::Inst*> targets(const ir::Inst* inst) const;
    ir::Inst* rootIfDifferentiable(ir::Inst* address) const;
    /// The variables whose derivatives the function's probes show.
    std::vector<const ir::Inst*> shownVariables(const ir::Function* function) const;

    ir::Module& module_;
    ir::Derivation mode_;
    Callees& callees_;
    HashSet<const ir::Inst*> varied_;
    HashSet<const ir::Inst*> useful_;
    HashSet<const ir::Inst*> variedCalls_;
    HashSet<const ir::Inst*> usefulCalls_;
    HashSet<const ir::Inst*> needed_;
    bool isProbed_;
};

}  // namespace slanglens::autodiff
