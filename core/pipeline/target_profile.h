// What slangc's `-profile` and `-capability` mean.
#pragma once

#include "pipeline/views.h"

namespace slanglens::pipeline {

/// Such as `sm_6_6`, `ps_6_0`, `glsl_450` or `spirv_1_6`.
bool isTargetProfile(std::string_view name);
bool isCapability(std::string_view name);

emit::Device deviceOf(const Selection& selection, Target target);
/// Reports the features that the entry point needs on the target, and that the selection does not name.
void holdToProfile(const Selection& selection, sema::Decl* entryPoint, Stage stage, Target target,
                   Diagnostics& diagnostics);

}  // namespace slanglens::pipeline
