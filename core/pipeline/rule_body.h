// A generated derivative as the body of a written one, to insert into the source.
#pragma once

#include <memory>
#include <string>

#include "emit/slang/emit_slang.h"
#include "pipeline/views.h"

namespace slanglens::pipeline {

struct RuleRequest {
    /// Its `declaration` is the function.
    Selection selection;
    ir::Derivation mode = ir::Derivation::Backward;
    emit::RuleNames names;
    /// Whether callees are written out, in place of `g(x)` and `bwd_diff(g)(...)`.
    bool inlinesCalls = false;
    /// Whether a method's derivative is that of a static function that calls it, in place of `bwd_diff(Type.method)`.
    bool wrapsMethods = false;
};

struct RuleBody {
    std::string text;
    /// Why there is no text. It completes "because ...".
    std::string obstacle;
};

/// The statements of a written derivative that does what the generated one does, for every instance of a generic.
RuleBody writeRuleBody(workspace::Workspace& workspace, const RuleRequest& request);

/// The function's derivative, generated or written, and then the function, as roots that are ready to run. The generic
/// value parameters count up from `value`. Null when that instance does not compile.
std::unique_ptr<ir::Module> compileSample(workspace::Workspace& workspace, const Selection& selection,
                                          ir::Derivation mode, int64_t value);

}  // namespace slanglens::pipeline
