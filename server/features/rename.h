// Renaming across the workspace. Both functions throw `Refusal` with the reason where it is not safe.
#pragma once

#include <map>

#include "server/features/document.h"

namespace slanglens::server {

/// The name that would change. Null when there is none at the offset.
std::optional<FileRange> prepareRename(const Document& document, uint32_t offset);

struct Renaming {
    std::vector<TextEdit> edits;
    /// For the old name in code that the preprocessor skips or that has errors, where nobody can tell what it means.
    std::vector<TextEdit> guesses;
    /// What else the user has to change, or did not ask for.
    std::vector<std::string> warnings;
};
/// The edits have been tried: every name means what it did, and no error appears.
Renaming rename(const Document& document, uint32_t offset, const std::string& newName);

/// The edits that keep imports and includes leading to the same files when files or folders move. `moves` has the new
/// path for each old one. The edits are of the files where they are before.
std::vector<TextEdit> followMoves(Analysis& analysis, const std::map<std::string, std::string>& moves);

}  // namespace slanglens::server
