// What in a file can be drawn.
#pragma once

#include <map>

#include "pipeline/views.h"

namespace slanglens::server {

/// The later ones are likelier to be what a file is for.
enum class Drawable : uint8_t {
    No,
    /// Of a coordinate.
    Function,
    Compute,
    Fragment,
    /// An entry point with a `CALL` attribute. All of a file's run together.
    Playground,
};
Drawable drawableAs(sema::Decl* function);

struct Subject {
    Drawable kind = Drawable::No;
    /// One for each entry point or function, in the order in which they run.
    std::vector<pipeline::Selection> parts;
};
/// What the selection names, or else the file's only one. Of no kind after an error.
Subject subjectOf(workspace::Workspace& workspace, const pipeline::Selection& selection, Diagnostics& diagnostics);
/// The file's entry points that have a `CALL` attribute.
std::vector<pipeline::Selection> playgroundCallsOf(workspace::Workspace& workspace, const pipeline::Selection& file);

/// That of the named entry point, or of the file's first where it has no compute one. Otherwise it is compute.
Stage stageToRun(workspace::Workspace& workspace, const pipeline::Selection& selection);

/// The numbers in the defaults of the parameters of the function at this range, by name.
/// A name has none if its initializer is not made of plain numbers.
std::map<std::string, std::vector<Scalar>> defaultsOf(workspace::Workspace& workspace, const std::string& path,
                                                      SourceRange function);

}  // namespace slanglens::server
