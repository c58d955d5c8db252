#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"

namespace slanglens {

/// Generated text, with the source behind each of its lines.
struct MappedText {
    std::string text;
    /// One for each line; not valid for a line that has no source.
    std::vector<SourceRange> lines;

    /// Adds a line, or several when `content` has line breaks, indented by four spaces a level.
    void addLine(std::string_view content, SourceRange source = {}, int indent = 0);
    void append(const MappedText& other);
};

}  // namespace slanglens
