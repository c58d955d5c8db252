// Checking that a rename keeps the program's meaning. Both functions throw `Refusal` when it does not.
#pragma once

#include "server/features/support/trial.h"

namespace slanglens::server {

/// The preprocessor must give the module the same tokens, but for `oldName` that becomes `newName`.
void refuseIfTokensChange(Trial& trial, const Document& module, Name oldName, Name newName);
/// Besides that, each use of either name must lead to the same declaration, each member must satisfy the same
/// requirements, each `extern` must have the same `export`, and no error may appear. It frees the modules' bodies.
void refuseIfMeaningChanges(Trial& trial, const std::vector<Document>& modules, Name oldName, Name newName);

}  // namespace slanglens::server
