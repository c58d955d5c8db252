// The examples at a place in a file, which are code to every feature although they are in comments.
#pragma once

#include "eval/examples.h"
#include "server/features/document.h"

namespace slanglens::server {

/// Those that are above a function and overlap the range.
std::vector<eval::Example> examplesIn(const Document& document, FileRange range);
/// The one whose code, and not its mark, has the offset.
std::optional<eval::Example> exampleAt(const Document& document, uint32_t offset);
/// The macros that they name.
std::vector<syntax::MacroUse> macroUsesInExamples(const Document& document, FileRange range);

}  // namespace slanglens::server
