// Along which edges of a value graph a derivative passes.
#pragma once

#include <string>
#include <vector>

#include "base/hash.h"
#include "sema/differentiation.h"
#include "sema/flow/value_graph.h"

namespace slanglens::sema::flow {

/// It is marked differentiable, so slangc holds its body to the rules, also beside a written derivative.
bool asksForDerivative(Decl* function);
/// It is marked differentiable, and no written derivative or substitute stands in for its body.
bool isDifferentiatedFromBody(Decl* function);

class DerivativeFlow {
public:
    struct Callee {
        Decl* decl = nullptr;
        /// For each operand.
        std::vector<SignatureParameter> parameters;
        bool isResultNoDiff = false;
        Differentiability differentiability = Differentiability::None;
        /// Enough so for the calling function.
        bool isDifferentiable = false;
        bool isDetach = false;
        /// It has a written backward derivative outside the built-in library, which may put gradients anywhere.
        bool hasRule = false;
    };

    explicit DerivativeFlow(const ValueGraph& values);

    bool hasDerivative(Type type);
    /// Whether it is an `IDifferentiablePtrType`.
    bool isPointerType(Type type) const;
    bool isNoDiffParameter(const Decl* variable) const { return noDiff_.contains(variable); }
    /// Of a Call node.
    const Callee& calleeAt(NodeId call) const { return callees_.at(call); }
    /// Whether the node's value can have a derivative.
    bool canCarry(NodeId node) const { return canCarry_[node]; }
    bool passes(const Edge& edge) const;
    /// Why a Write's place cannot hold a derivative, such as `a global variable`. Empty when it can, and when a
    /// setter takes the value.
    std::string obstacleAt(NodeId write);

    const ValueGraph& graph;
    /// The differentiable parameters, and the calls with a rule.
    std::vector<NodeId> sources;
    /// The differentiable results and `out` parameters at each exit, and the calls that are made for their rule.
    std::vector<NodeId> sinks;
    /// The nodes that a derivative reaches from a source, and those from which one would reach a sink.
    Reach active;
    Reach useful;

private:
    Callee describe(const Term* callable);
    bool holdsDerivative(const Expr& part);
    void classify(NodeId id);
    void classifyWrite(NodeId id);
    void findSinks();

    HashMap<Type, bool> hasDerivative_;
    HashMap<NodeId, Callee> callees_;
    /// The parameters that are declared `no_diff`.
    HashSet<const Decl*> noDiff_;
    std::vector<bool> canCarry_;
    /// The Writes whose value's derivative does not get into the variable.
    HashSet<NodeId> blocked_;
};

}  // namespace slanglens::sema::flow
