// Parsing what was preprocessed earlier.
#pragma once

#include "syntax/file_tokens.h"

namespace slanglens::syntax {

/// As `parseFile`, for whole declarations of `file`.
std::unique_ptr<ParsedFile> parseTokens(SourceManager& sources, FileId file, Preprocessed text);

}  // namespace slanglens::syntax
