// Lowering functions that the caller makes up, in the scope of a file.
#pragma once

#include "pipeline/reach.h"
#include "pipeline/views.h"

namespace slanglens::pipeline {

/// It checks the file and its imports once, for any number of roots.
class OwnRoots {
public:
    /// Of the selection, only the path and the settings count.
    OwnRoots(workspace::Workspace& workspace, const Selection& selection, Diagnostics& diagnostics);

    /// Null after an error.
    sema::Module* module() const { return request.modules.empty() ? nullptr : request.modules.front(); }
    /// `named` is what the root's body refers to. Errors that it does not reach are no obstacle. Null after an error.
    std::unique_ptr<ir::Module> lower(const sema::Term* root, sema::Terms named, Diagnostics& diagnostics) const;

    lower::Request request;

private:
    std::vector<Obstacles> obstacles_;
};

/// The part of `select` that adds the conformances. Returns false when it reported an error.
bool selectConformances(const Selection& selection, lower::Request& request, Diagnostics& diagnostics);

}  // namespace slanglens::pipeline
