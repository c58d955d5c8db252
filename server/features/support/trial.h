// Trying edits before they are offered. It has a compiler of its own, so the editor's stays as it is.
#pragma once

#include <map>

#include "server/features/document.h"

namespace slanglens::server {

/// Where something starts, in terms that two compilers share.
using Spot = std::pair<std::string_view, uint32_t>;
Spot spotOf(const SourceManager& sources, FileRange range);

/// The errors and warnings that `after` has more of than `before`, by code and message.
std::vector<Diagnostic> addedDiagnostics(const Diagnostics& before, const Diagnostics& after);

class Trial {
public:
    explicit Trial(Analysis& original);

    /// In place of any earlier ones. Their ranges are the original's, and do not overlap.
    void apply(std::vector<TextEdit> edits);
    Analysis& analysis() { return analysis_; }
    /// The same file with the edits.
    Document open(const Document& document);
    /// Where a range of the original now starts. One that starts at an insertion is behind it.
    Spot moved(FileRange range) const;

private:
    Analysis& original_;
    Analysis analysis_;
    /// For each file, by where each edit ends: how far it and those before it move what follows.
    std::map<FileId, std::map<uint32_t, uint32_t>> shifts_;
};

}  // namespace slanglens::server
