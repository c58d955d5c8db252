// A body as a graph of which value comes from which, with a node for each assignment. The checks of initialization
// and of derivatives are searches in it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/hash.h"
#include "sema/body.h"

namespace slanglens::sema::flow {

using NodeId = uint32_t;

enum class NodeKind : uint8_t {
    Constant,
    Literal,    ///< a scalar one
    Outside,    ///< a global, or memory behind a pointer
    Undefined,  ///< `variable` before it is written
    Parameter,  ///< `variable` on entry
    Operation,  ///< `expr`, from its operands
    Call,       ///< the Call or the Storage `expr`, from its operands
    Result,     ///< of its one input, a Call
    Output,     ///< what its one input, a Call, leaves in the operand `expr`
    /// Input 0 goes to the place `expr` (null in a declaration), which is in `variable` unless that is null. Input 1
    /// is the variable's old value when only a part is written.
    Write,
    Merge,  ///< one of its inputs, where paths meet. The condition that chooses is an input too, as operand 1
    Read,   ///< the Local or the This `expr`
};

struct Node {
    NodeKind kind = NodeKind::Constant;
    bool isUnderNoDiff = false;
    /// It is part of an argument that is passed by reference.
    bool isBorrowed = false;
    /// A Merge after a loop or a `&&` that writes the variable, which slangc takes to have run.
    bool countsAsSet = false;
    /// Numbers the runs of statements with no branch between them.
    uint32_t run = 0;
    /// The loops around it, and how many of them are unrolled.
    uint8_t loopDepth = 0;
    uint8_t unrolledDepth = 0;
    /// For a Read or a Write, the variable's name.
    SourceRange range;
    const Expr* expr = nullptr;
    /// The function itself stands for `this`.
    Decl* variable = nullptr;
    Type type = nullptr;
};

struct Edge {
    NodeId from = 0;
    NodeId to = 0;
    uint32_t operand = 0;
};

/// A `return`, or the end of the body.
struct Exit {
    SourceRange range;
    /// The returned value; a Constant when there is none.
    NodeId result = 0;
    /// The value of each of `ValueGraph::parameters`.
    std::vector<NodeId> parameters;
};

/// What a search has reached, and how.
class Reach {
public:
    static constexpr NodeId none = UINT32_MAX;
    explicit Reach(size_t size) : via_(size, none) {}
    bool has(NodeId node) const { return via_[node] != none; }
    /// The node that led to this one. For a start it is that node itself.
    NodeId via(NodeId node) const { return via_[node]; }
    NodeId startOf(NodeId node) const;

private:
    friend class ValueGraph;
    std::vector<NodeId> via_;
};

class ValueGraph {
public:
    using EdgeFilter = std::function<bool(const Edge&)>;
    struct Parameter {
        SignatureParameter signature;
        NodeId node = 0;
    };

    explicit ValueGraph(const Body& body);

    bool isCondition(const Edge& edge) const { return edge.operand == 1 && nodes[edge.to].kind == NodeKind::Merge; }
    /// Of a `Node::variable`.
    std::string nameOf(const Decl* variable) const { return variable == function ? "this" : variable->name.str(); }
    /// Whether the variable is written in parts or through a reference, so that slangc does not follow its values.
    bool isInMemory(const Decl* variable) const { return inMemory_.contains(variable); }
    /// Whether the node is a scalar that follows from literals alone.
    bool isLiteral(NodeId node, int depth = 0) const;
    /// The `no_diff` field that this operand of an initializer list or of a synthesized constructor fills, or null.
    Decl* noDiffFieldAt(const Edge& edge) const;
    std::span<const Edge> inputsOf(NodeId node) const;
    std::span<const Edge> usesOf(NodeId node) const;
    /// Along the edges that `follows` accepts, by shortest paths.
    Reach forwardFrom(const std::vector<NodeId>& starts, const EdgeFilter& follows) const;
    Reach backwardFrom(const std::vector<NodeId>& starts, const EdgeFilter& follows) const;

    Decl* function;
    Signature signature;
    std::vector<Node> nodes;
    /// `this` first, when there is one.
    std::vector<Parameter> parameters;
    std::vector<Exit> exits;
    /// The loops that can start a second trip.
    std::vector<const Stmt*> repeatingLoops;
    bool reachesEnd = false;
    /// It has `defer` or target code, whose reads and writes the graph does not place exactly.
    bool isApproximate = false;

private:
    /// Edges grouped by one of their ends.
    struct Adjacency {
        void build(const std::vector<Edge>& all, size_t nodeCount, NodeId Edge::* end);
        std::vector<Edge> edges;
        std::vector<uint32_t> starts;
    };

    Reach search(const std::vector<NodeId>& starts, const EdgeFilter& follows, bool isForward) const;

    Adjacency inputs_;
    Adjacency uses_;
    HashSet<const Decl*> inMemory_;
};

/// Adds the nodes, parameters and exits of the body, and returns the edges.
std::vector<Edge> buildGraph(ValueGraph& graph, const Body& body);

}  // namespace slanglens::sema::flow
