// Taking in an edit so that the reading is not wasted when the header has changed.
#pragma once

#include "syntax/file_tokens.h"

namespace slanglens::syntax {

/// As `updateFile`. When that changes nothing, `replacement`, unless it is null, gets what `parseFile` would now give.
std::optional<std::vector<uint32_t>> updateOrReread(ParsedFile& file, const FileEdit& edit,
                                                    const PreprocessorOptions& options,
                                                    std::unique_ptr<ParsedFile>* replacement);

}  // namespace slanglens::syntax
