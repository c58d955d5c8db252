// Taking in an edit inside one body without reading the rest of the file.
#pragma once

#include <optional>
#include <vector>

#include "syntax/file_tokens.h"

namespace slanglens::syntax {

/// Leaves `file` as a fresh reading would make it, and returns what `updateFile` does. When the edit may have an
/// effect outside one body, it changes nothing and returns nothing.
std::optional<std::vector<uint32_t>> spliceBody(ParsedFile& file, const FileEdit& edit);

}  // namespace slanglens::syntax
