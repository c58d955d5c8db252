// What a stage demands of its entry point. Checking a module applies it to each function that states a stage.
#pragma once

#include "base/diagnostic.h"
#include "base/target.h"
#include "sema/decl.h"

namespace slanglens::sema {

/// That the function has what the stage needs, and that its inputs and outputs exist there.
void checkAsStage(Decl* function, Stage stage, Diagnostics& diagnostics);
/// Whether it is of a kind that only `checkAsStage` reports.
bool isAboutStage(const Diagnostic& diagnostic);

}  // namespace slanglens::sema
