// What the runs at one point did: which instructions ran, which way each decision went, and how near it came to
// another.
#pragma once

#include <array>
#include <limits>
#include <vector>

#include "base/hash.h"
#include "interp/observer.h"

namespace slanglens::gradcheck {

/// How far two numbers must move for a comparison of them to change.
struct Gap {
    double distance = 1;
    /// How much further to aim, so as to be clear of the edge.
    double beyond = 0;
    /// The comparison.
    const ir::Inst* source = nullptr;
};

/// One way that a decision can go: a region of an If or a Switch, an operand of a Select, a Min or a Max, or the sign
/// of an Abs.
struct Side {
    const ir::Inst* decision = nullptr;
    size_t index = 0;
    bool isReached = false;
    bool isTaken = false;
    /// The least, while it is not taken.
    Gap gap = {std::numeric_limits<double>::infinity(), 0};
};

/// How many sides it has; 0 when it decides nothing.
size_t sideCountOf(const ir::Inst* inst);
/// Corners follow the sides. They have no lines to test, but a rule may be wrong in only one of them: a side in one
/// component of a vector or of an integer, a sign, a step past the first of a rounding or a remainder, or an entry of a
/// table.
size_t cornerCountOf(const ir::Inst* inst);

class Trace final : public interp::Observer {
public:
    /// Of the module.
    explicit Trace(size_t instCount) : marks_(instCount) {}

    /// Follows the decision from now on, and gives the place of its first side in `sides`.
    size_t watch(const ir::Inst* decision);
    void clear();
    void observe(const ir::Inst* inst, const interp::ValueOf& valueOf) override;

    bool hasRun(const ir::Inst* inst) const { return marks_[inst->id].hasRun; }
    /// Known for products only.
    bool wasNonzero(const ir::Inst* inst) const { return marks_[inst->id].wasNonzero; }

    std::vector<Side> sides;

private:
    /// Of a `bool`, or of each component of a vector of them.
    using Gaps = std::array<Gap, 4>;
    static constexpr uint32_t none = std::numeric_limits<uint32_t>::max();

    struct Mark {
        uint32_t firstSide = none;
        uint32_t gaps = none;
        bool hasRun = false;
        bool wasNonzero = false;
    };

    Gaps gapsOf(const ir::Inst* inst) const;
    void setGaps(const ir::Inst* inst, const Gaps& gaps);
    Gaps computeGaps(const ir::Inst* inst, const interp::ValueOf& valueOf) const;
    void decide(const ir::Inst* inst, const interp::ValueOf& valueOf);
    void decideCase(const ir::Inst* inst, const interp::ValueOf& valueOf);
    void decideCorners(const ir::Inst* inst, const interp::ValueOf& valueOf);
    void reach(const ir::Inst* inst, size_t side, bool isTaken, Gap gap);

    std::vector<Mark> marks_;
    std::vector<uint32_t> ran_;
    std::vector<Gaps> gaps_;
    Gaps returned_;
};

}  // namespace slanglens::gradcheck
