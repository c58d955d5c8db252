// What can be typed at a cursor.
#pragma once

#include "server/features/document.h"

namespace slanglens::server {

struct Completion {
    std::string label;
    SymbolKind kind = SymbolKind::Variable;
    std::string detail;
    /// Markdown.
    std::string documentation;
    bool isDeprecated = false;
};

struct Completions {
    /// The part of a word before the cursor.
    FileRange replaced;
    /// The likeliest first.
    std::vector<Completion> items;
    /// Some were left out, which more letters would bring in.
    bool isIncomplete = false;
};

/// `isAutomatic` says that a character such as `[` or `:` asked for it, which must not open a list everywhere.
Completions complete(const Document& document, uint32_t offset, bool isAutomatic);

}  // namespace slanglens::server
