// Folding and selection ranges. They come from tokens, so they hold on broken code too.
#pragma once

#include "server/features/document.h"

namespace slanglens::server {

struct Fold {
    enum class Kind : uint8_t { Code, Comment, Imports, Region };
    Kind kind = Kind::Code;
    uint32_t firstLine = 0;
    uint32_t lastLine = 0;
};

std::vector<Fold> folds(const Document& document);
/// Innermost first, each inside the next.
std::vector<FileRange> selectionRanges(const Document& document, uint32_t offset);

}  // namespace slanglens::server
