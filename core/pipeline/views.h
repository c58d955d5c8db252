// The whole compiler behind one call: from a file to a view of it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/mapped_text.h"
#include "emit/emit.h"
#include "workspace/workspace.h"

namespace slanglens::pipeline {

struct View {
    std::string_view id;
    std::string_view title;
    std::string_view languageId;
    /// For a file that holds the view.
    std::string_view extension;
};

std::span<const View> allViews();
const View* findView(std::string_view id);

/// What to compile. With neither an entry point nor a function, it is the file's entry points.
struct Selection {
    std::string path;
    std::vector<std::string> entries;
    /// For each entry, or empty.
    std::vector<std::optional<Stage>> stages;
    /// In Slang syntax: `Lobe.eval`, `sum<float, 4>`, `bwd_diff(f)`.
    std::string function;
    /// A function that the caller has found already, in place of `function`.
    sema::Decl* declaration = nullptr;
    /// Each is `TYPE:INTERFACE[=ID]`.
    std::vector<std::string> conformances;
    MatrixLayout matrixLayout = MatrixLayout::ColumnMajor;
    /// As slangc's `-profile` takes it, without what follows a `+`. It may be empty.
    std::string targetProfile;
    std::vector<std::string> capabilities;
    /// `-restrictive-capability-check`: an entry point may need nothing beyond those two.
    bool isHeldToProfile = false;
    /// `-zero-initialize`.
    bool initializesAll = false;
    /// Off for `slanglens slangc` without `-experimental-feature`.
    bool allowsExperiments = true;
    /// An error anywhere in the modules stops it, as in slangc, and not only one that the chosen code reaches.
    bool stopsAtAnyError = false;
};

struct ViewRequest {
    Selection selection;
    std::string view;
    /// For the IR views and `reflection`.
    std::optional<Target> target;
    emit::Options output;
};

struct ViewResult {
    /// Empty when there are errors. The `spirv` view is raw bytes, with no lines.
    MappedText text;
    Diagnostics diagnostics;
};

ViewResult renderView(workspace::Workspace& workspace, const ViewRequest& request);
/// The errors that only compiling the file's entry points for these targets raises, each once.
Diagnostics checkTargets(workspace::Workspace& workspace, const Selection& selection, std::span<const Target> targets);

}  // namespace slanglens::pipeline
