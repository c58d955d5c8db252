// The stages that every view and every run share.
#pragma once

#include "pipeline/selection.h"

namespace slanglens::pipeline {

struct Goal {
    Target target = Target::Interpreter;
    Fallback fallback = Fallback::EntryPointsOrFunctions;
    ir::Derivation derivation = ir::Derivation::None;
    /// With a derivation and a generic `declaration`: its arguments, of which those that are still open are chosen.
    sema::Terms arguments;
    /// Functions that are not generic, to be roots before the selected one.
    std::span<sema::Decl* const> companions = {};
    /// The debug mode, whose module is for `debug::Recording` and not for `finish`.
    bool keepsSource = false;
    /// As in `lower::Request`.
    bool namesConstants = false;
};

/// The file's module and all that it imports, with the file's first. Empty, with an error, when it cannot be read.
std::vector<sema::Module*> modulesOf(workspace::Workspace& workspace, const std::string& path,
                                     Diagnostics& diagnostics);
/// Those that `check` shows, but for what only an entry point cannot do.
Diagnostics errorsOf(workspace::Workspace& workspace, std::span<sema::Module* const> modules);
/// `modulesOf`, checked. Empty when any has errors, or needs an unknown value.
std::vector<sema::Module*> checkedModules(workspace::Workspace& workspace, const std::string& path,
                                          Diagnostics& diagnostics);
/// Checks, selects and lowers. Null when it reported an error.
std::unique_ptr<ir::Module> lowerSelection(workspace::Workspace& workspace, const Selection& selection,
                                           const Goal& goal, Diagnostics& diagnostics);
/// Differentiates and optimizes. Returns false when it reported an error.
bool finish(ir::Module& module, Diagnostics& diagnostics);

}  // namespace slanglens::pipeline
