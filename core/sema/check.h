// Checking a whole module.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "base/diagnostic.h"
#include "base/target.h"
#include "sema/decl.h"

namespace slanglens::sema {

/// All the diagnostics of the module's header and bodies, the flow checks' and those that cross bodies.
/// Only what is not yet checked costs time.
Diagnostics checkModule(Module& module, bool withCapabilities = true);

/// Visits every written declaration outside bodies, parents first.
void forEachDecl(Decl* root, const std::function<void(Decl*)>& visit);

/// By the function's attributes. Empty unless it is an entry point.
std::optional<Stage> stageOf(const Decl& function);

struct EntryPoint {
    Decl* function = nullptr;
    Stage stage = Stage::Compute;
};
/// The functions with `[shader]`, or with an attribute that implies a stage, such as `[numthreads]`.
std::vector<EntryPoint> entryPointsOf(Module& module);

}  // namespace slanglens::sema
