// What a word probably means where the checker has recorded nothing. These are the only features that look a name up.
#pragma once

#include "server/features/support/cursor.h"
#include "server/features/support/uses.h"

namespace slanglens::server {

/// The identifier that touches the offset. It may be empty.
FileRange wordAt(const Document& document, uint32_t offset);
/// By the locals before the word, and then by the declaration around it.
std::optional<Use> guessUse(const Document& document, FileRange word);
/// The same for the name so far before the cursor, which may follow `.` or `::`.
std::optional<Use> guessQualified(const Document& document, const Cursor& cursor, size_t distance);
/// `useAt`, or else a guess for a word that `isUnseen`.
std::optional<Use> likelyUseAt(const Document& document, uint32_t offset);

}  // namespace slanglens::server
