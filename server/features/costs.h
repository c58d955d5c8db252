// What a function's backward pass keeps and recomputes. Finding out compiles it, so it is slow work.
#pragma once

#include <map>
#include <mutex>

#include "server/features/document.h"

namespace slanglens::server {

struct CostNote {
    /// The bytes of a function's name or of a loop's keyword.
    uint32_t begin = 0;
    uint32_t end = 0;
    /// Where a hint goes: behind the parameters, or the loop's head.
    uint32_t hintOffset = 0;
    std::string label;
    std::string markdown;
};

/// The notes on one text of a file. The slow worker adds them, and the quick one reads those that are there.
class CostNotes {
public:
    /// Those of the differentiable functions in the range, and of their loops. None while there are errors.
    std::vector<CostNote> compute(const Document& document, FileRange range);
    std::optional<CostNote> find(uint32_t offset);

private:
    std::mutex mutex_;
    /// The analysis that they hold for, since an edit to another file can change them.
    uint64_t revision_ = 0;
    /// By the offset of the function's name.
    std::map<uint32_t, std::vector<CostNote>> notes_;
};

}  // namespace slanglens::server
