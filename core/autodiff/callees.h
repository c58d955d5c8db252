// What differentiation needs to know about the functions that a body calls.
#pragma once

#include <functional>
#include <optional>

#include "base/hash.h"
#include "ir/module.h"
#include "opt/effects.h"

namespace slanglens::autodiff {

/// Facts about a function and all that it calls.
struct CalleeFacts {
    /// Of the primal code alone: Pure, Read, Convergent or Write.
    ir::Effect effect = ir::Effect::Pure;
    bool hasLoop = false;
    /// For a debugger.
    bool hasStops = false;
    /// How many of the user's functions the longest chain of calls in it has.
    uint32_t callDepth = 0;
    /// How many calls of the user's functions it would hold if all were inlined. It can pass any integer.
    double callCount = 0;
    /// Some operation can turn finite numbers into an infinity or a NaN.
    bool isSingular = false;
    /// A written rule may give or take a derivative with no help from the arguments, through a buffer.
    bool reachesForwardRule = false;
    bool reachesBackwardRule = false;
    bool reachesSubstitute = false;
};

class Callees {
public:
    /// `define` gives a derivative its body.
    explicit Callees(std::function<void(ir::Function*)> define) : define_(std::move(define)) {}

    CalleeFacts of(ir::Function* function);
    /// Whether the call may write through this argument.
    bool writesArgument(const ir::Inst* call, size_t index);
    /// Whether a call that passes no derivative through this argument leaves the argument's derivative zero. As in
    /// slangc, an `inout` keeps the one that it had, unless the callee declares its own derivative to be zero.
    static bool overwritesArgument(const ir::Inst* call, size_t index);
    /// Whether the instruction gives the same value, and does no harm, when the backward sweep runs it again.
    bool isRepeatable(const ir::Inst* inst);

private:
    ir::Effect effectOf(const ir::Inst* inst);
    bool writesParameter(ir::Function* function, ir::Inst* parameter);

    std::function<void(ir::Function*)> define_;
    opt::Effects effects_;
    HashMap<ir::Function*, CalleeFacts> facts_;
    HashMap<ir::Inst*, bool> written_;
};

/// Whether calls of the function pass derivatives on in this mode.
bool passesDerivatives(const ir::Function* function, ir::Derivation mode);
bool hasRule(const ir::Function* function);
bool prefersRecompute(const ir::Function* function);
bool prefersCheckpoint(const ir::Function* function);

}  // namespace slanglens::autodiff
