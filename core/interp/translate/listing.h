// Steps over rows that have no places yet, and the passes that make them into code.
#pragma once

#include <algorithm>
#include <functional>

#include "interp/code.h"

namespace slanglens::interp {

struct Draft {
    enum Trait : uint16_t {
        none = 0,
        /// It can go when nothing reads `out`.
        pure = 1 << 0,
        /// Each lane of `out` comes from the same lane of the operands, so it may take the place of one.
        inPlace = 1 << 1,
        /// Threads with the same operands get the same `out`, which may then be short.
        alike = 1 << 2,
        /// `out` is a copy of the variable's row `a`, which can stand for it while the variable stays as it is.
        snapshot = 1 << 3,
        /// `a` goes to the variable's row `out`.
        assigns = 1 << 4,
        /// It writes to any rows of the variable `out`.
        scatters = 1 << 5,
        /// It reads any row of the variable `a`, as `b` says.
        gathers = 1 << 6,
        /// `x` is a Label.
        jumps = 1 << 7,
        /// Threads may start to wait in the mask `y`: those that `a` chooses, or else all.
        leaves = 1 << 8,
        /// Those that wait in the mask `y` go on.
        resumes = 1 << 9,
    };
    Step step;
    uint16_t traits = none;
    const ir::Inst* origin = nullptr;

    bool has(Trait trait) const { return (traits & trait) != 0; }
    bool isDropped() const { return step.run == nullptr; }
};

/// Rows that lie together: a scalar or a variable.
struct Block {
    Row first;
    uint32_t size;
    /// It keeps its place for the whole run.
    bool isPinned;
    bool isShort = false;
};

struct Listing {
    std::vector<Draft> drafts;
    std::vector<Block> blocks;
    /// For each row.
    std::vector<uint32_t> blockOf;
    /// The draft that each label is before.
    std::vector<uint32_t> labels;

    Block& blockAt(Row row) { return blocks[blockOf[row]]; }
};

template <typename Visit>
void forEachOperand(Code& code, Step& step, Visit visit) {
    for (Row* row : {&step.a, &step.b, &step.c}) {
        if (*row != noRow) visit(*row);
    }
    if (step.detail == UINT32_MAX) return;
    for (Rows& rows : code.details[step.detail].operands) std::ranges::for_each(rows, visit);
}

template <typename Visit>
void forEachResult(Code& code, Step& step, Visit visit) {
    if (step.out != noRow) visit(step.out);
    if (step.detail != UINT32_MAX) std::ranges::for_each(code.details[step.detail].results, visit);
}

inline constexpr uint32_t never = UINT32_MAX;

/// From one draft to another, with both.
struct Stretch {
    uint32_t start = never;
    uint32_t end = 0;
};

/// Visits each draft's place, with the loops around it from the outermost on.
void forEachInLoops(const Listing& listing, const std::function<void(uint32_t, std::span<const Stretch>)>& visit);
/// For each block.
std::vector<Stretch> findLives(Listing& listing, Code& code);

// The passes, in their order.
void dropUnused(Listing& listing, Code& code);
/// Also takes the mask from the assignments that need none.
void findShortRows(Listing& listing, Code& code);
/// Makes one step of a product and the sum that alone uses it, which saves writing a row.
void joinProducts(Listing& listing, Code& code);
/// Lets a step compute straight into the variable that gets its value.
void assignDirectly(Listing& listing, Code& code);
/// Gives the lives that the blocks then have.
std::vector<Stretch> dropSnapshots(Listing& listing, Code& code);
void allocateRows(Listing& listing, Code& code, const std::vector<Stretch>& lives);

}  // namespace slanglens::interp
