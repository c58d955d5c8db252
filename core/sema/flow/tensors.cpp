#include "sema/flow/tensors.h"

#include <algorithm>

#include "base/diagnostics/tensors.h"
#include "sema/activity.h"
#include "sema/decls/facets.h"
#include "sema/flow/rule_finder.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema {
namespace flow {
namespace {

constexpr int deepestField = 4;

bool isKnown(Type type, KnownType known) { return type != nullptr && is(withoutNoDiff(type), known); }

bool isDiffTensor(Type type) { return isKnown(type, KnownType::DiffTensorView); }

/// The floats that the node stores in a plain tensor, if it does.
std::optional<NodeId> storedValue(const DerivativeFlow& flow, NodeId id) {
    const Node& node = flow.graph.nodes[id];
    const std::span<const Edge> inputs = flow.graph.inputsOf(id);
    const auto holdsFloats = [](Type type) {
        return isFloat(scalarKindOf(componentType(type)).value_or(ScalarKind::Bool));
    };
    if (node.kind == NodeKind::Write) {
        for (const Expr* part = node.expr; part != nullptr; part = enclosingPlace(*part)) {
            if (part->kind == ExprKind::Storage && !part->operands.empty() && isPlainTensor(part->operands[0]->type))
                return holdsFloats(node.expr->type) ? std::optional(inputs[0].from) : std::nullopt;
        }
    } else if (node.kind == NodeKind::Call && node.expr->kind == ExprKind::Call) {
        const std::vector<SignatureParameter>& parameters = flow.calleeAt(id).parameters;
        const Decl* callee = flow.calleeAt(id).decl;
        if (callee == nullptr || !isInLibrary(callee) || parameters.empty() || !isPlainTensor(parameters[0].type))
            return {};
        for (const Edge& edge : inputs) {
            if (edge.operand > 0 && edge.operand < parameters.size() && holdsFloats(parameters[edge.operand].type) &&
                parameters[edge.operand].direction == Direction::In)
                return edge.from;
        }
    }
    return {};
}

/// With the differentiable calls that are given a tensor with gradients.
std::vector<NodeId> sourcesOf(const DerivativeFlow& flow) {
    std::vector<NodeId> loads = flow.sources;
    for (NodeId id = 0; id < flow.graph.nodes.size(); ++id) {
        if (flow.graph.nodes[id].kind != NodeKind::Call || !flow.canCarry(id)) continue;
        if (std::ranges::any_of(flow.calleeAt(id).parameters, isDiffTensor, &SignatureParameter::type))
            loads.push_back(id);
    }
    return loads;
}

/// A requirement that takes a derivative and gives none, or the reverse, must have memory for the other.
bool movesDerivativeOneWay(Decl* site, Decl* function) {
    const Signature signature = signatureOf(selfRef(function));
    const bool takesOne = std::ranges::any_of(signature.parameters, [&](const SignatureParameter& parameter) {
        return !parameter.isNoDiff && differentialOf(site, parameter.type) != nullptr;
    });
    return takesOne ? is(signature.result, BuiltinType::Void)
                    : !signature.isResultNoDiff && differentialOf(site, signature.result) != nullptr;
}

bool keepsGradientsWithin(Decl* site, Type type, RuleFinder& finder, int depth) {
    type = withoutNoDiff(type);
    while (is(type, BuiltinType::Array)) type = (*type)[0];
    if (isRefTo(type, DeclKind::Struct) && isInLibrary(type->decl)) return isDiffTensor(type);
    if (type->hasError || is(componentType(type), BuiltinType::Scalar) || depth == deepestField) return false;
    const auto hasRule = [&](Decl* member) {
        if (member->kind != DeclKind::Function && member->kind != DeclKind::Accessor) return false;
        if (differentiabilityOf(site, selfRef(member)) != Differentiability::Backward) return false;
        return isRequirement(member) ? movesDerivativeOneWay(member, member) : finder.hasRuleWithEffects(member);
    };
    const std::span<const Facet> found = facetsOf(site, type);
    const std::vector<Facet> facets(found.begin(), found.end());
    for (const Facet& facet : facets) {
        // A struct's own members say what it does, whatever its interfaces would allow.
        if (isInLibrary(facet.container) || (facet.interface != nullptr && isRefTo(type, DeclKind::Struct))) continue;
        for (Decl* member : membersOf(facet.container)) {
            const bool isStorage = member->kind == DeclKind::Subscript || member->kind == DeclKind::Property;
            if (isStorage ? std::ranges::any_of(membersOf(member), hasRule) : hasRule(member)) return true;
            if (member->kind == DeclKind::Variable && keepsGradientsWithin(site, typeOf(member), finder, depth + 1))
                return true;
        }
    }
    return false;
}

}  // namespace

bool isPlainTensor(Type type) { return isKnown(type, KnownType::TensorView); }

void checkPlainTensors(const DerivativeFlow& flow, Diagnostics& diagnostics) {
    const ValueGraph& graph = flow.graph;
    std::vector<std::pair<NodeId, NodeId>> stores;
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
        const std::optional<NodeId> value = storedValue(flow, id);
        if (value && !graph.nodes[id].isUnderNoDiff && !graph.isLiteral(*value)) stores.emplace_back(id, *value);
    }
    if (stores.empty()) return;
    const bool isKernel = hasAttribute(graph.function, AttributeKind::CudaKernel);
    const bool isIdle = isKernel && flow.sinks.empty() && flow.sources.empty();
    std::vector<NodeId> detached;
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
        const Node& node = graph.nodes[id];
        if ((node.kind == NodeKind::Call && flow.calleeAt(id).isDetach) ||
            (node.kind == NodeKind::Operation && node.expr->kind == ExprKind::NoDiff))
            detached.push_back(id);
    }
    const Reach meant =
        graph.forwardFrom(detached, [&](const Edge& edge) { return graph.nodes[edge.to].kind == NodeKind::Result; });
    const Reach loaded = graph.forwardFrom(
        sourcesOf(flow), [&](const Edge& edge) { return flow.passes(edge) && !graph.nodes[edge.to].isUnderNoDiff; });
    for (const auto& [store, value] : stores) {
        // A store to a part of an element is an error already.
        const Node& node = graph.nodes[store];
        if (node.kind == NodeKind::Write && node.expr->kind != ExprKind::Storage && loaded.has(value)) continue;
        // A copy of a result that has another way out loses nothing.
        const NodeId origin = graph.nodes[value].kind == NodeKind::Read ? graph.inputsOf(value)[0].from : value;
        const bool isLost = loaded.has(value) && !flow.useful.has(origin);
        if (!isLost && (!isIdle || meant.has(value))) continue;
        Diagnostic& warning = diagnostics.report(node.expr->range, diag::lostInPlainTensor,
                                                 isIdle ? ", so this kernel's backward derivative does nothing" : "");
        if (isLost) warning.note(graph.nodes[loaded.startOf(value)].range, "the derivative starts here");
    }
}

}  // namespace flow

bool keepsGradients(Decl* site, Type type) {
    flow::RuleFinder finder(*site->module);
    return type != nullptr && differentialOf(site, type) == nullptr &&
           flow::keepsGradientsWithin(site, type, finder, 0);
}

}  // namespace slanglens::sema
