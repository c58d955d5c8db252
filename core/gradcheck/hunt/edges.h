// The operations that have a pole, the end of a domain or an overflow, and how near a run came to each.
#pragma once

#include "gradcheck/trace.h"
#include "ir/module.h"

namespace slanglens::gradcheck {

/// Whether anything that the function reaches has an edge, or computes in `half`, where any product may overflow.
bool reachesEdge(ir::Function* function);

class EdgeWatch final : public interp::Observer {
public:
    /// The code must be in the engine's instructions. Of the derivative, only written rules are watched.
    EdgeWatch(const ir::Module& module, ir::Function* primal, ir::Function* derivative);

    void clear();
    void observe(const ir::Inst* inst, const interp::ValueOf& valueOf) override;

    /// The edges, and then the sides of the branches, which may hide some.
    size_t goalCount() const { return edges_.size() + branches_.sides.size(); }
    size_t edgeCount() const { return edges_.size(); }
    /// An edge is taken when an operand was on it or past it.
    const Side& goal(size_t index) const;
    bool isInRule(size_t index) const { return index >= primalEdges_ && index < edges_.size(); }
    bool watchesRules() const { return primalEdges_ < edges_.size(); }
    /// The same for two runs that took the same edges, and 0 for none.
    size_t signature() const;

    /// The floats with which the code compares something, or at which it clamps something.
    std::vector<double> bounds;

private:
    void watch(const ir::Function* function, bool withBranches);

    std::vector<Side> edges_;
    size_t primalEdges_ = 0;
    /// For each instruction, its place in `edges_` plus one.
    std::vector<uint32_t> places_;
    Trace branches_;
};

}  // namespace slanglens::gradcheck
