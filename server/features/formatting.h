// The style that a file is formatted in.
#pragma once

#include <string>

#include "format/format.h"

namespace slanglens::server {

/// `base` with the keys of the nearest `.clang-format` above the file.
format::Style styleFor(const std::string& path, const format::Style& base);

}  // namespace slanglens::server
