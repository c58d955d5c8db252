// The interpreter's memory. Every scalar, pointer and handle takes one cell, whatever its size in bytes.
#pragma once

#include <span>
#include <vector>

#include "base/diagnostic.h"
#include "base/hash.h"
#include "ir/type.h"
#include "layout/type_layout.h"

namespace slanglens::interp {

/// A `Scalar::payload`, an Address, or a buffer's index in `Resources`.
using Cell = int64_t;

/// Ends the run. The diagnostic has no range until the instruction at fault gives it one.
struct Trap {
    Diagnostic diagnostic;
};

template <typename... Arguments>
[[noreturn]] void trap(const DiagnosticKind& kind, const Arguments&... arguments) {
    Diagnostics one;
    throw Trap{one.report({}, kind, arguments...)};
}

/// Of an array, a vector or a matrix. An unsized array gets a fixed number of elements.
uint32_t lengthOf(const ir::Type* type);

/// How many cells the parts of a type take.
class Widths {
public:
    size_t of(const ir::Type* type);
    size_t offsetOfField(const ir::Type* type, size_t field);

private:
    HashMap<const ir::Type*, size_t> known_;
};

/// A block is a row of values of this type. The rules say where they would be in bytes.
struct Contents {
    const ir::Type* element = nullptr;
    layout::Rules rules = layout::Rules::Scalar;
};

class Memory {
public:
    /// An address below this one, or a negative one, was made up from a number. It counts bytes, and leads nowhere.
    static constexpr Cell firstAddress = Cell{1} << 60;
    static constexpr int offsetBits = 32;
    static Cell offsetOf(Cell address) { return address & ((Cell{1} << offsetBits) - 1); }
    /// Reads of it give zeros and writes to it are dropped, as with an index past the end of a Vulkan buffer.
    static constexpr Cell nowhere = Cell{1} << 62;

    /// Counts cells that are held elsewhere against the limit too.
    void reserve(size_t cells);
    /// The address of a new block of zeros. Adding `n` to an address moves it on by `n` cells.
    Cell allocate(size_t cells, Contents contents);
    /// Null for an address that is in no block.
    const Contents* contentsAt(Cell address) const;
    std::vector<Cell>& blockAt(Cell address);
    void grow(Cell address, size_t cells);
    /// Valid until the block grows.
    std::span<Cell> at(Cell address, size_t cells);
    /// An address that traps when it is used, since computing one out of range is harmless.
    Cell outOfRange(int64_t index, uint32_t length);

private:
    static size_t blockOf(Cell address) { return static_cast<size_t>(address ^ firstAddress) >> offsetBits; }

    /// The first is empty, so that an address just before any other is still no made-up one.
    std::vector<std::vector<Cell>> blocks_{1};
    std::vector<Contents> contents_{1};
    std::vector<Cell> scratch_;
    std::pair<int64_t, uint32_t> lastOverrun_;
    size_t used_ = 0;
};

}  // namespace slanglens::interp
