// What the entry points of each stage may take and return, and how globals may be bound.
#pragma once

#include "base/diagnostic.h"
#include "base/target.h"
#include "sema/term.h"

namespace slanglens::pipeline {

/// slangc finds these errors when it lays parameters out, so only for the entry points that it compiles.
void checkStageParameters(const sema::Term* function, Stage stage, Diagnostics& diagnostics);
void checkWrittenBindings(sema::Decl* scope, Target target, Diagnostics& diagnostics);

}  // namespace slanglens::pipeline
