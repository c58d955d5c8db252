#include "sema/flow/derivative_flow.h"

#include <algorithm>

#include "sema/flow/slangc_differences.h"
#include "sema/flow/tensors.h"
#include "sema/flow/walk.h"
#include "sema/no_diff.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

bool needsBackward(const Decl* function) {
    return hasAttribute(function, AttributeKind::Differentiable) ||
           hasAttribute(function, AttributeKind::BackwardDifferentiable);
}

bool isStructField(const Expr& expr) {
    return expr.kind == ExprKind::Field && expr.term->decl->kind == DeclKind::Variable;
}

}  // namespace

bool asksForDerivative(Decl* function) {
    // A lambda did not ask, so nothing in it is an error.
    return !isClosure(function->parent) && !hasAttribute(function, AttributeKind::TreatAsDifferentiable) &&
           (needsBackward(function) || hasAttribute(function, AttributeKind::ForwardDifferentiable));
}

bool isDifferentiatedFromBody(Decl* function) {
    return asksForDerivative(function) && !hasAttribute(function, AttributeKind::PrimalSubstitute) &&
           !hasAttribute(function, AttributeKind::BackwardDerivative) &&
           !hasAttribute(function, AttributeKind::ForwardDerivative);
}

DerivativeFlow::DerivativeFlow(const ValueGraph& values)
    : graph(values), active(0), useful(0), canCarry_(values.nodes.size()) {
    for (const ValueGraph::Parameter& parameter : graph.parameters) {
        const bool isNoDiff = parameter.signature.isNoDiff || parameter.signature.type->kind == TermKind::NoDiff;
        if (isNoDiff) noDiff_.insert(graph.nodes[parameter.node].variable);
    }
    for (NodeId id = 0; id < graph.nodes.size(); ++id) classify(id);
    findSinks();
    const auto follows = [this](const Edge& edge) { return passes(edge); };
    active = graph.forwardFrom(sources, follows);
    useful = graph.backwardFrom(sinks, follows);
}

bool DerivativeFlow::hasDerivative(Type type) {
    if (type == nullptr || type->kind == TermKind::NoDiff) return false;
    if (const auto found = hasDerivative_.find(type); found != hasDerivative_.end()) return found->second;
    bool has = false;
    if (const std::optional<ScalarKind> scalar = scalarKindOf(componentType(type))) {
        has = isFloat(*scalar);
    } else if (type->kind == TermKind::Pack) {
        has = std::any_of(type->arguments.begin(), type->arguments.end(),
                          [this](Type part) { return hasDerivative(part); });
    } else {
        has = type->kind == TermKind::Expand ? hasDerivative((*type)[0])
                                             : differentialOf(graph.function, type) != nullptr;
    }
    return hasDerivative_[type] = has;
}

DerivativeFlow::Callee DerivativeFlow::describe(const Term* callable) {
    Callee callee;
    if (callable == nullptr) return callee;
    const Term* primal = callable;
    while (primal->kind == TermKind::Forward || primal->kind == TermKind::Backward) primal = (*primal)[0];
    callee.decl = primal->decl;
    const Signature signature = signatureOf(callable);
    callee.parameters = operandsOf(callable);
    callee.isResultNoDiff = signature.isResultNoDiff;
    // Unlike slangc, we can differentiate a backward derivative.
    callee.differentiability =
        differentiabilityOf(graph.function, callable->kind == TermKind::Backward ? (*callable)[0] : callable);
    // The differential of a pointer type comes from the forward rule in both modes.
    const bool isForwardEnough =
        !needsBackward(graph.function) ||
        (callee.differentiability == Differentiability::Forward && isPointerType(signature.result));
    callee.isDifferentiable =
        callee.differentiability >= (isForwardEnough ? Differentiability::Forward : Differentiability::Backward);
    // A float that is reinterpreted as a float keeps its derivative.
    if (callee.decl->role == FunctionRole::Reinterpret || callee.decl->role == FunctionRole::BitCast)
        callee.isDifferentiable = hasDerivative(signature.result) && hasDerivative(callee.parameters.front().type);
    callee.isDetach = callee.decl->role == FunctionRole::Detach;
    callee.hasRule = callee.isDifferentiable && !isInLibrary(callee.decl) &&
                     writtenRuleOf(graph.function->module, primal, RuleKind::Backward) != nullptr;
    return callee;
}

bool DerivativeFlow::isPointerType(Type type) const {
    if (is(componentType(type), BuiltinType::Scalar)) return false;
    const Type pair = pairOf(graph.function, type);
    return pair != nullptr && is(pair, BuiltinType::DifferentialPtrPair);
}

/// Whether this step of a place, or this operation, keeps a derivative.
bool DerivativeFlow::holdsDerivative(const Expr& part) {
    if (isStructField(part) && isNoDiff(part.term->decl)) return false;
    return hasDerivative(part.type);
}

void DerivativeFlow::classifyWrite(NodeId id) {
    const Node& node = graph.nodes[id];
    const bool isLocal = node.variable != nullptr;
    canCarry_[id] =
        isLocal && hasDerivative(node.type) &&
        !(node.variable != graph.function && node.variable->kind == DeclKind::Variable && isNoDiff(node.variable));
    for (const Expr* part = node.expr; part != nullptr; part = enclosingPlace(*part)) {
        if (part->kind == ExprKind::Storage) {
            const Callee setter = describe(accessorFor(*part, true));
            // A differentiable setter of a handle, such as a tensor, sends the derivative on by its rule.
            if (setter.isDifferentiable && !canCarry_[id] && hasDerivative(part->type)) {
                canCarry_[id] = true;
                sinks.push_back(id);
                return;
            }
            if (!setter.isDifferentiable) blocked_.insert(id);
        }
        if (!holdsDerivative(*part)) blocked_.insert(id);
    }
}

void DerivativeFlow::classify(NodeId id) {
    const Node& node = graph.nodes[id];
    switch (node.kind) {
    case NodeKind::Constant:
    case NodeKind::Literal:
    case NodeKind::Outside:
    case NodeKind::Undefined: break;
    case NodeKind::Merge: canCarry_[id] = true; break;
    case NodeKind::Parameter:
        canCarry_[id] = hasDerivative(node.type) && !noDiff_.contains(node.variable);
        if (canCarry_[id]) sources.push_back(id);
        break;
    case NodeKind::Operation: canCarry_[id] = holdsDerivative(*node.expr); break;
    case NodeKind::Read: canCarry_[id] = hasDerivative(node.type); break;
    case NodeKind::Write: classifyWrite(id); break;
    case NodeKind::Call: {
        const Callee& callee = callees_[id] =
            describe(node.expr->kind == ExprKind::Storage ? accessorFor(*node.expr, false) : node.expr->term);
        canCarry_[id] = callee.isDifferentiable && !callee.isDetach &&
                        !(node.isUnderNoDiff && onlyWeDifferentiate(*node.expr, graph.function));
        if (callee.hasRule) sources.push_back(id);
        const bool onlyHasEffects =
            is(node.expr->type, BuiltinType::Void) &&
            std::all_of(callee.parameters.begin(), callee.parameters.end(),
                        [](const SignatureParameter& parameter) { return parameter.direction == Direction::In; });
        if (canCarry_[id] && onlyHasEffects) sinks.push_back(id);
        break;
    }
    case NodeKind::Result:
        canCarry_[id] = hasDerivative(node.type) && !calleeAt(graph.inputsOf(id)[0].from).isResultNoDiff;
        break;
    case NodeKind::Output: {
        const Edge& edge = graph.inputsOf(id)[0];
        const SignatureParameter& parameter = calleeAt(edge.from).parameters[edge.operand];
        canCarry_[id] = hasDerivative(parameter.type) && !parameter.isNoDiff;
        break;
    }
    }
}

void DerivativeFlow::findSinks() {
    const bool returnsDerivative = hasDerivative(graph.signature.result) && !graph.signature.isResultNoDiff;
    for (const Exit& exit : graph.exits) {
        if (returnsDerivative && canCarry_[exit.result]) sinks.push_back(exit.result);
        for (size_t index = 0; index < graph.parameters.size(); ++index) {
            const SignatureParameter& parameter = graph.parameters[index].signature;
            const bool isOutput = parameter.direction == Direction::Out || parameter.direction == Direction::InOut;
            if (isOutput && !parameter.isNoDiff && hasDerivative(parameter.type))
                sinks.push_back(exit.parameters[index]);
        }
    }
}

bool DerivativeFlow::passes(const Edge& edge) const {
    if (!canCarry_[edge.from] || !canCarry_[edge.to] || graph.isCondition(edge)) return false;
    const Node& to = graph.nodes[edge.to];
    if (to.kind == NodeKind::Write) return edge.operand == 1 || !blocked_.contains(edge.to);
    if (to.kind == NodeKind::Call) {
        // What a lambda captures keeps its derivative, whatever type the parameter has.
        if (isLambda(graph.nodes[edge.from].type)) return true;
        const std::vector<SignatureParameter>& parameters = calleeAt(edge.to).parameters;
        return edge.operand < parameters.size() && !parameters[edge.operand].isNoDiff &&
               parameters[edge.operand].type->kind != TermKind::NoDiff;
    }
    return true;
}

std::string DerivativeFlow::obstacleAt(NodeId write) {
    const Node& node = graph.nodes[write];
    if (node.expr == nullptr || !hasDerivative(node.expr->type)) return {};
    const Expr* root = node.expr;
    std::string obstacle;
    for (const Expr* part = root; part != nullptr; part = enclosingPlace(*part)) {
        root = part;
        if (part->kind == ExprKind::Storage) {
            const DeclRef accessor = accessorFor(*part, true);
            if (accessor == nullptr || !(accessor->decl->name == "ref") || describe(accessor).isDifferentiable)
                return {};
            // slangc lets a whole element pass, so that is for `checkPlainTensors` to warn of.
            if (part == node.expr && !part->operands.empty() && isPlainTensor(part->operands[0]->type)) return {};
            if (isInLibrary(accessor->decl) && enclosingPlace(*part) == nullptr) return "a buffer";
        }
        if (!obstacle.empty() || holdsDerivative(*part)) continue;
        obstacle = hasDerivative(part->type) ? fmt::format("the 'no_diff' field '{}'", part->term->decl->name)
                                             : fmt::format("the non-differentiable type '{}'", toString(part->type));
    }
    if (root->kind == ExprKind::Global) return "a global variable";
    if (root->kind == ExprKind::Dereference || root->kind == ExprKind::Index) return "memory behind a pointer";
    if (!obstacle.empty() || !noDiff_.contains(node.variable)) return obstacle;
    if (!graph.isInMemory(node.variable)) return {};
    return node.variable == graph.function ? "a '[NoDiffThis]' method's 'this'"
                                           : fmt::format("the 'no_diff' parameter '{}'", node.variable->name);
}

}  // namespace slanglens::sema::flow
