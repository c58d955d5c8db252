// How bit fields fill words.
#pragma once

#include <algorithm>
#include <cstdint>

namespace slanglens::sema {

/// Adjacent bit fields share one unsigned word, as wide as the widest of their types.
class BitFieldPacker {
public:
    /// Gives whether the field starts a word.
    bool add(uint32_t typeWidth, uint32_t bitCount) {
        const bool starts = width == 0 || used + bitCount > std::max(width, typeWidth);
        if (starts) finish();
        width = std::max(width, typeWidth);
        used += bitCount;
        return starts;
    }
    void finish() { width = used = 0; }

    /// Of the latest word, in bits.
    uint32_t width = 0;
    uint32_t used = 0;
};

}  // namespace slanglens::sema
