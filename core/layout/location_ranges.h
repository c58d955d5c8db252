// The locations that the inputs, or the outputs, of one entry point have taken so far.
#pragma once

#include <algorithm>
#include <optional>
#include <set>

#include "ir/type.h"

namespace slanglens::layout {

inline std::optional<uint32_t> writtenLocation(const ir::Annotations* annotations) {
    const ir::Annotation* written = ir::findAnnotation(annotations, AttributeKind::Location);
    if (written == nullptr) return std::nullopt;
    return static_cast<uint32_t>(written->arguments.at(0).value.integer());
}

class LocationRanges {
public:
    /// Gives `first` back.
    uint32_t take(uint32_t first, uint32_t span) {
        if (span != 0) taken_.emplace(first, first + span);
        return first;
    }

    /// Takes the first gap that holds the whole span, and says where it starts.
    uint32_t takeGap(uint32_t span) {
        uint32_t gap = 0;
        for (const auto& [first, end] : taken_) {
            if (first < gap + span) gap = std::max(gap, end);
        }
        return take(gap, span);
    }

private:
    std::set<std::pair<uint32_t, uint32_t>> taken_;
};

}  // namespace slanglens::layout
