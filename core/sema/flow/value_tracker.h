// The current value of each variable while a body is turned into a graph, and the nodes that expressions add.
#pragma once

#include <vector>

#include "base/hash.h"
#include "sema/flow/value_graph.h"

namespace slanglens::sema::flow {

/// The variables at one point of the body.
struct State {
    bool isReachable = false;
    /// By slot. Slots are given out and taken back with scopes.
    std::vector<NodeId> values;
};

class ValueTracker {
public:
    static constexpr NodeId constant = 0;
    static constexpr NodeId literal = 1;

    explicit ValueTracker(ValueGraph& graph);

    NodeId add(Node node);
    void connect(NodeId from, NodeId to, size_t operand = 0) {
        edges.push_back({from, to, static_cast<uint32_t>(operand)});
    }

    void declare(Decl* variable, NodeId value);
    /// Declares it with a Write of `value`.
    void define(Decl* variable, NodeId value);
    size_t slotCount() const { return declared_.size(); }
    void closeScope(size_t slotCount);
    /// Adds the paths of `other` to `into`.
    void merge(State& into, const State& other, NodeId condition = constant);
    /// Gives each variable that the loop names a Merge, for the next trip to feed. Returns their slots.
    std::vector<size_t> openLoop(const Stmt& loop);
    /// Marks each variable that was written from the node `first` on as one that counts as set.
    void countAsSet(NodeId first);

    NodeId evaluate(const Expr* expr);

    State state{true, {}};
    /// Where each `try` since the enclosing `do` may have left.
    State thrown;
    std::vector<Edge> edges;
    /// For `Node::run`.
    uint32_t run = 1;
    int loopDepth = 0;
    int unrolledDepth = 0;

private:
    /// Null for a variable that is not tracked, such as one of an enclosing function.
    NodeId* valueOf(const Decl* variable);
    Decl* variableOf(const Expr& expr) const;
    const Expr* aliasOf(const Expr& expr) const;
    NodeId operation(const Expr& expr, NodeKind kind = NodeKind::Operation);
    NodeId read(const Expr& expr);
    NodeId call(const Expr& expr);
    NodeId conditional(const Expr& expr);
    void bind(const Expr& let);
    /// Evaluates the indices and handles in a place that is only written.
    void prepare(const Expr& place);
    void write(const Expr& place, NodeId value);

    ValueGraph& graph_;
    std::vector<Decl*> declared_;
    HashMap<const Decl*, size_t> slots_;
    HashMap<const Decl*, const Expr*> aliases_;
    NodeId current_ = constant;
    bool isUnderNoDiff_ = false;
    bool isBorrowing_ = false;
    bool hasUndefined_ = false;
};

}  // namespace slanglens::sema::flow
