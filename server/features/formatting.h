// The style that a file is formatted in.
#pragma once

#include <string>

#include "format/format.h"
#include "server/project/analysis.h"

namespace slanglens::server {

/// The one that the settings name, or else that of the nearest `.clang-format` above the file, or else the fallback
/// of the settings, or else `plain`. It has the macros that the text can use. Throws `Refusal` for a broken style.
format::Style styleFor(Analysis& analysis, const std::string& path, const std::string& text,
                       const format::Style& plain);

}  // namespace slanglens::server
