// Breaks the long lines of printed Slang, with the formatter.
#pragma once

#include "base/mapped_text.h"

namespace slanglens::emit {

inline constexpr size_t viewWidth = 120;

/// Each part of a line keeps its source.
MappedText wrapLines(const MappedText& text, size_t width = viewWidth);

}  // namespace slanglens::emit
