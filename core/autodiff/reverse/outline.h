// The order of a function's instructions: which can leave their region, and where each local is written.
#pragma once

#include <vector>

#include "autodiff/callees.h"

namespace slanglens::autodiff {

/// It knows only the instructions that were there when it was made.
class Outline {
public:
    Outline(const ir::Function* function, Callees& callees);

    bool knows(const ir::Inst* inst) const { return spans_.contains(inst); }
    bool isBefore(const ir::Inst* first, const ir::Inst* second) const { return begin(first) < begin(second); }
    /// Whether it holds an exit that goes beyond it, so that what follows it may not run.
    bool mayExit(const ir::Inst* inst) const { return exiting_.contains(inst); }
    /// The Breaks and Continues that name it.
    const std::vector<ir::Inst*>& exitsTo(const ir::Inst* target) const;

    /// Whether the local's address is only ever loaded from, stored to and lent to calls.
    bool isTracked(const ir::Inst* root) const;
    std::vector<ir::Inst*> writesInside(const ir::Inst* root, const ir::Inst* control) const;
    /// Whether nothing can write the local after `first` and before `second`, which it dominates.
    bool isUnchanged(const ir::Inst* root, const ir::Inst* first, const ir::Inst* second) const;
    /// The value that the whole local is known to hold just before `inst`, or null.
    ir::Inst* valueAt(const ir::Inst* root, const ir::Inst* inst) const;

private:
    /// Positions in reading order; `end` is one past the last instruction inside.
    struct Span {
        uint32_t begin = 0;
        uint32_t end = 0;
    };
    using Writes = std::vector<ir::Inst*>;

    void visit(const ir::Region* region, Callees& callees);
    void noteExit(ir::Inst* exit);
    uint32_t begin(const ir::Inst* inst) const { return spans_.at(inst).begin; }
    Writes::const_iterator firstWriteFrom(const Writes& writes, uint32_t position) const;
    const Writes& writesOf(const ir::Inst* root) const;

    uint32_t position_ = 0;
    HashMap<const ir::Inst*, Span> spans_;
    HashSet<const ir::Inst*> exiting_;
    HashSet<const ir::Inst*> escaped_;
    HashMap<const ir::Inst*, std::vector<ir::Inst*>> exits_;
    HashMap<const ir::Inst*, Writes> writes_;
    std::vector<ir::Inst*> none_;
};

/// The loops around it, outermost first.
std::vector<ir::Inst*> loopsAround(const ir::Inst* inst);
/// Whether `inst` is in the region of `definition`, or in one inside that.
bool isInScopeOf(const ir::Inst* inst, const ir::Inst* definition);

}  // namespace slanglens::autodiff
