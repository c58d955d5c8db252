// Doc comments, and Markdown that holds a user's text.
#pragma once

#include "server/features/document.h"
#include "server/features/support/declarations.h"

namespace slanglens::server {

/// As Markdown that can hold no HTML, and no link but to the web. Empty when there is none.
std::string documentationOf(Decl* decl);
/// The comment above the first of these bytes, or else the one behind the last.
std::string commentAround(const SourceFile& file, uint32_t begin, uint32_t end);

std::string codeBlock(std::string_view code);
std::string codeSpan(std::string_view code);

}  // namespace slanglens::server
