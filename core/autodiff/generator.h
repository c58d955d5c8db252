// The state that the passes share while they generate one module's derivatives.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "autodiff/callees.h"
#include "autodiff/cost.h"
#include "base/diagnostic.h"

namespace slanglens::autodiff {

/// Thrown after reporting an error that ends differentiation.
struct Abandoned {};

/// What a caller asks of a function's reverse mode.
struct SweepRequest {
    ir::Function* function = nullptr;
    /// The parameters whose adjoints it wants.
    std::vector<bool> inputs;
    /// The result may go unused, so it may be a NaN that must not reach any adjoint.
    bool mayBeDiscarded = false;
    /// The caller runs the function for its outputs, even if it keeps nothing.
    bool isResultNeeded = false;
};

/// The two halves of a function's reverse mode.
struct Sweeps {
    /// Takes the function's parameters, with a pair for a differentiable pointer, then `out context`.
    /// Null when there is no context: the function itself will do.
    ir::Function* primal = nullptr;
    const ir::Type* context = nullptr;
    /// Takes the `reads`, `inout context` if there is one, an `inout` adjoint for each of `adjoints`, and then the
    /// result's adjoint if it has one. It adds to the adjoint of an `in` parameter, and replaces that of an `inout`.
    ir::Function* backward = nullptr;
    /// Indices of the function's parameters.
    std::vector<size_t> reads;
    std::vector<size_t> adjoints;
    bool takesResultAdjoint = false;
    BackwardCost cost;
};

class Generator {
public:
    Generator(ir::Module& target, Diagnostics& reports);

    ir::Module& module;
    Diagnostics& diagnostics;
    Callees callees;
    /// For the passes of `opt`. A function is finished before any other calls it.
    opt::Effects effects;
    /// Of the backward derivatives that have been defined by their sweeps.
    std::vector<BackwardCost> costs;
    /// The functions that were made of loops, and those for which some primal sweep keeps a Jacobian.
    HashSet<const ir::Function*> extractedLoops;
    HashSet<const ir::Function*> keepsJacobian;
    /// For each parameter, whether a NaN in it always reaches the result. `Hazards` fills it in.
    HashMap<const ir::Function*, std::vector<bool>> exposedParameters;
    Jacobians jacobians = Jacobians::WhereCheaper;
    Rules rules = Rules::Own;

    /// Gives the function a body, if it is a derivative that has none.
    void define(ir::Function* function);
    /// A simplified copy that is ready to differentiate. It is shared, so do not change it.
    ir::Function* prepared(ir::Function* function);
    bool isPrepared(ir::Function* function) const { return prepared_.contains(function); }
    const Sweeps& sweeps(const SweepRequest& request);
    /// What derivative code calls for the function's value: itself, unless it reaches a primal substitute.
    ir::Function* primalOf(ir::Function* function);

    template <typename... Arguments>
    [[noreturn]] void fail(SourceRange range, const DiagnosticKind& kind, const Arguments&... arguments) {
        diagnostics.report(range, kind, arguments...);
        throw Abandoned();
    }

private:
    class Visit;

    HashMap<ir::Function*, ir::Function*> prepared_;
    std::map<std::tuple<ir::Function*, std::vector<bool>, bool, bool>, Sweeps> sweeps_;
    /// The steps that are under way, to find a derivative that needs itself.
    std::vector<std::pair<const ir::Function*, int>> open_;
};

/// The function whose body or rule gives the derivative in this mode.
ir::Function* substituted(ir::Function* function, ir::Derivation mode);

}  // namespace slanglens::autodiff
