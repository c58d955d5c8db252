// The words that mean something without being declared: keywords, semantics and capabilities.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/features/support/cursor.h"

namespace slanglens::server {

struct Glossed {
    std::string_view word;
    /// Markdown.
    std::string_view meaning;
};

/// Empty for a keyword that every C-like language has, and for any other word.
std::string_view meaningOfKeyword(std::string_view word);
/// The commonest first.
std::string meaningOfSemantic(std::string_view name);
std::string meaningOfCapability(std::string_view name);

/// Whether the cursor's word stands where only such a name can.
bool isAtSemantic(const Document& document, const Cursor& cursor);
bool isAtCapability(const Cursor& cursor);

}  // namespace slanglens::server
