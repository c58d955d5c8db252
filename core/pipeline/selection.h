// From what a user named to what lowering takes.
#pragma once

#include "lower/lower.h"
#include "pipeline/views.h"

namespace slanglens::pipeline {

/// What stands in when the selection names nothing.
enum class Fallback : uint8_t {
    EntryPoints,
    /// The entry points, or in a library its functions.
    EntryPointsOrFunctions,
    DifferentiableFunctions,
    EntryPointsIfAny,
};

/// Fills in the roots and conformances of a request that has its modules. With a derivation, each root is that
/// derivative of the function. Returns false when it reported an error.
bool select(const Selection& selection, Fallback fallback, ir::Derivation derivation, lower::Request& request,
            Diagnostics& diagnostics);

/// Whether it has kernels or exported functions, which the code for the target holds beside any entry points.
bool hasExports(sema::Module& module, Target target);

/// The first `most` different instances that the modules' checked bodies name.
std::vector<const sema::Term*> usedInstances(std::span<sema::Module* const> modules, sema::Decl* function, size_t most);
/// An instance that the modules use, else one with `float`, 4 and the first types that fit. Null when none does.
const sema::Term* findInstance(std::span<sema::Module* const> modules, sema::Decl* function,
                               sema::Terms knownArguments);
/// Instances of the modules' generic structs that conform to the interface, such as `Tensor<float, 2>`.
std::vector<sema::Type> genericConformers(std::span<sema::Module* const> modules, sema::Type interface);

}  // namespace slanglens::pipeline
