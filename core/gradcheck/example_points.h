// The inputs of an example's call, as a point at which to check or plot its function.
#pragma once

#include "eval/compile.h"
#include "eval/examples.h"
#include "gradcheck/start.h"

namespace slanglens::gradcheck {

struct ExamplePoint {
    SourceRange range;
    std::string text;
    /// The instance that it calls, and the mode of its derivative.
    const sema::Term* callee = nullptr;
    ir::Derivation mode = ir::Derivation::None;
    /// For each parameter but the `out` ones.
    std::vector<eval::Value> arguments;
    /// These two go by the callee's names.
    interp::Bindings bindings;
    std::map<std::string, Numbers> tensors;
};

/// Runs the example up to each call of its function. There is no point for one that has no gradient or is not reached,
/// nor, with an error, when it cannot be run.
std::vector<ExamplePoint> pointsOfCalls(eval::Compiler& compiler, const eval::Example& example,
                                        const ExampleBinder& bind, Diagnostics& diagnostics);
/// Its callee's derivative, as `lowerDerivative` gives one.
std::unique_ptr<ir::Module> lowerDerivativeAt(eval::Compiler& compiler, const ExamplePoint& point,
                                              Diagnostics& diagnostics);

/// Nothing when an argument has a type that the function's parameter cannot hold in this module.
std::optional<Start> startOf(const ExamplePoint& point, ir::Module& module, ir::Function* function);

}  // namespace slanglens::gradcheck
