// Formatting by the nearest `.clang-format`, or else by the editor's indentation.
#pragma once

#include "server/features/document.h"

namespace slanglens::server {

struct Indentation {
    unsigned size = 4;
    bool usesSpaces = true;
};

struct Replacement {
    uint32_t begin = 0;
    uint32_t end = 0;
    std::string text;
};

/// In order. They change only white space, and only between `begin` and `end`.
std::vector<Replacement> formatRange(const std::string& path, std::string_view text, uint32_t begin, uint32_t end,
                                     const Indentation& indentation);
/// For the statement or block that the `;` or `}` before the offset ends.
std::vector<Replacement> formatAfterTyping(const std::string& path, std::string_view text, uint32_t offset,
                                           const Indentation& indentation);
std::string applied(std::string_view text, const std::vector<Replacement>& replacements);

}  // namespace slanglens::server
