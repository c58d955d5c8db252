// From a recorded example to what each function that it ran shows: one call, and in it one trip of a loop, or all.
#pragma once

#include <map>

#include "server/features/values/recorded_example.h"
#include "server/features/values/shown.h"

namespace slanglens::server {

/// A path, and an offset in that file.
using FilePlace = std::pair<std::string, uint32_t>;

/// For the functions of the documents, by the start of their names.
std::map<FilePlace, ShownValues> valuesOfCalls(const RecordedExample& recorded, const eval::Example& example,
                                               std::span<const Document> documents,
                                               std::span<const ValueChoice> choices);

/// Without its line ending.
uint32_t endOfLine(const SourceFile& source, uint32_t offset);

}  // namespace slanglens::server
