// A value on one line.
#pragma once

#include "debug/reader.h"

namespace slanglens::debug {

std::string textOf(Reader& reader, const Value& value, size_t width);

}  // namespace slanglens::debug
