// Errors that follow from a declaration which could not be read whole.
#pragma once

#include <span>

#include "workspace/loaded_module.h"

namespace slanglens::workspace {

bool isOfSyntax(const Diagnostic& error);

/// From the start of the place's line to the next `{` or `;`, which is as far as the parser is misled by an error
/// there.
FileRange restOfDeclaration(const SourceManager& sources, FileRange place);

/// Whether the error is about a call of, or a rule for, a function in `modules` whose parameters are not known.
bool followsFromBrokenFunction(const Diagnostic& error, std::span<const LoadedModule* const> modules);

}  // namespace slanglens::workspace
