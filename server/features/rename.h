// Renaming across the workspace. Both functions throw `Refusal` with the reason where it is not safe.
#pragma once

#include "server/features/document.h"

namespace slanglens::server {

/// The name that would change. Null when there is none at the offset.
std::optional<FileRange> prepareRename(const Document& document, uint32_t offset);

struct Renaming {
    std::vector<TextEdit> edits;
    /// For the old name in code that the preprocessor skips, where nobody can tell what it means.
    std::vector<TextEdit> guesses;
};
/// It tries the edits, so `document` is not valid afterwards.
Renaming rename(const Document& document, uint32_t offset, const std::string& newName);

}  // namespace slanglens::server
