// Which lines and branches of a function and its rule the comparisons have tested.
#pragma once

#include <functional>
#include <span>

#include "gradcheck/nudge.h"
#include "gradcheck/trace.h"
#include "ir/module.h"

namespace slanglens::gradcheck {

/// A function whose lines must be tested, with its written rule if it has one.
struct Tested {
    ir::Function* primal = nullptr;
    ir::Function* rule = nullptr;
    ir::Derivation mode = ir::Derivation::Backward;
};

struct Untested {
    /// Its place among the `Tested`.
    size_t part = 0;
    SourceRange range;
    /// The outermost branch around it that was never taken, if any.
    SourceRange branch;
};

class Coverage {
public:
    /// `roots` are the functions that are run. It makes the trace watch the decisions.
    Coverage(Trace& trace, std::span<ir::Function* const> roots, std::span<const Tested> tested);

    /// Takes note of a run at which nothing was compared.
    void see();
    /// Whether a change of that value changes what the traced point gives. A later decision may discard it.
    using Shows = std::function<bool(const Choice&)>;
    /// The trace is of a point at which the derivative agreed with the differences.
    void credit(bool hasGradient, const Shows& shows);
    /// Whether `credit` would change anything.
    bool wouldGain(bool hasGradient, const Shows& shows) const;

    enum class Worth : uint8_t {
        None,    ///< it has been tested, or no input can lead to it
        Corner,  ///< see `cornerCountOf`
        Some,    ///< the rule may lack a case for it
        Lines,   ///< it has lines that are still untested
    };
    /// Of one of the trace's sides.
    Worth worthOf(size_t side) const;
    /// Whether the side is in a rule, and not in the function.
    bool isInRule(size_t side) const { return sides_[side].isInRule; }
    /// Whether each side that an input can lead to was taken at a compared point.
    bool hasTakenEverySide() const;
    std::vector<Untested> untested() const;

private:
    enum class Need : uint8_t {
        Run,       ///< at a compared point
        Gradient,  ///< at one whose gradient is not zero
        Product,   ///< and it must not be zero itself, which would hide its other factor
    };
    struct Duty {
        const ir::Inst* inst = nullptr;
        Need need = Need::Run;
        /// What must show, if anything.
        Choice choice = {};
        bool isMet = false;
    };
    struct SideState {
        bool isInRule = false;
        /// It chooses a value that must be tested.
        bool isDuty = false;
        Choice choice = {};
        bool wasReached = false;
        bool wasTaken = false;
        bool wasCompared = false;
        /// In `duties_`: those in its region, and in no decision inside that.
        std::vector<size_t> duties;
    };
    class Walk;

    /// Gives the place of its first side.
    size_t watch(const ir::Inst* decision, bool isInRule);
    void addFunction(const ir::Function* function, const Tested& part, bool isRule, bool isOwn);
    bool isMetNow(const Duty& duty, bool hasGradient, const Shows& shows) const;
    bool isComparedNow(size_t side, const Shows& shows) const;
    bool isDead(size_t side) const;

    Trace& trace_;
    std::vector<Tested> tested_;
    HashSet<const ir::Inst*> dependents_;
    HashSet<const ir::Inst*> carriers_;
    HashSet<const ir::Function*> own_;
    std::vector<Duty> duties_;
    HashMap<const ir::Inst*, size_t> dutyOf_;
    HashMap<const ir::Inst*, size_t> firstSideOf_;
    std::vector<SideState> sides_;
};

}  // namespace slanglens::gradcheck
