#include "sema/activity.h"

#include <algorithm>

#include "sema/flow/derivative_flow.h"
#include "sema/flow/rule_finder.h"
#include "sema/flow/walk.h"

namespace slanglens::sema {
namespace {

using namespace flow;

/// Each name costs one search, so a function with very many calls lists only the first.
constexpr size_t mostNames = 32;

struct Group {
    std::string name;
    std::vector<NodeId> nodes;
};

void addTo(std::vector<Group>& groups, const std::string& name, NodeId node) {
    const auto found =
        std::find_if(groups.begin(), groups.end(), [&](const Group& group) { return group.name == name; });
    if (found != groups.end()) return found->nodes.push_back(node);
    if (groups.size() < mostNames) groups.push_back({name, {node}});
}

std::string nameAt(const DerivativeFlow& flow, NodeId id) {
    const Node& node = flow.graph.nodes[id];
    if (node.kind == NodeKind::Call) return displayName(flow.calleeAt(id).decl) + "()";
    if (node.variable == nullptr) return "a setter";
    return flow.graph.nameOf(node.variable);
}

/// The flow checks see one body at a time. Here a call that reaches a rule through other bodies is a source too.
std::vector<Group> inputsOf(const DerivativeFlow& flow) {
    std::vector<Group> inputs;
    for (const NodeId source : flow.sources) addTo(inputs, nameAt(flow, source), source);
    RuleFinder finder(*flow.graph.function->module);
    for (NodeId id = 0; id < flow.graph.nodes.size(); ++id) {
        if (flow.graph.nodes[id].kind != NodeKind::Call || !flow.canCarry(id)) continue;
        Decl* callee = flow.calleeAt(id).decl;
        if (callee->unit == &callee->module->unit && !finder.pathFrom(callee).empty())
            addTo(inputs, nameAt(flow, id), id);
    }
    return inputs;
}

std::vector<Group> outputsOf(const DerivativeFlow& flow) {
    const ValueGraph& graph = flow.graph;
    HashSet<NodeId> unnamed(flow.sinks.begin(), flow.sinks.end());
    const HashSet<NodeId> sinks = unnamed;
    std::vector<Group> outputs;
    for (const Exit& exit : graph.exits) {
        if (sinks.contains(exit.result)) addTo(outputs, "the result", exit.result);
        unnamed.erase(exit.result);
        for (size_t index = 0; index < graph.parameters.size(); ++index) {
            if (sinks.contains(exit.parameters[index]))
                addTo(outputs, nameAt(flow, graph.parameters[index].node), exit.parameters[index]);
            unnamed.erase(exit.parameters[index]);
        }
    }
    for (const NodeId sink : flow.sinks) {
        if (unnamed.contains(sink)) addTo(outputs, nameAt(flow, sink), sink);
    }
    return outputs;
}

/// What stops the derivative on the edge, which leaves an active node.
std::string describeCut(const DerivativeFlow& flow, const Edge& edge) {
    const Node& to = flow.graph.nodes[edge.to];
    if (to.kind == NodeKind::Call && flow.calleeAt(edge.to).decl != nullptr) {
        const DerivativeFlow::Callee& callee = flow.calleeAt(edge.to);
        if (callee.isDetach) return "'detach' stops it";
        const std::string name = displayName(callee.decl);
        return fmt::format(fmt::runtime(callee.isDifferentiable ? "it ends at a 'no_diff' parameter of '{}'"
                                                                : "it ends at '{}', which is not differentiable"),
                           name);
    }
    if (to.kind == NodeKind::Operation && to.expr->kind == ExprKind::Field)
        return fmt::format("the field '{}' has no derivative", to.expr->term->decl->name);
    if (to.kind == NodeKind::Write) return "it is stored where no derivative is kept";
    return to.type != nullptr ? fmt::format("it ends in a value of type '{}'", toString(to.type))
                              : "it ends on the way";
}

}  // namespace

std::vector<VariableActivity> activityOf(Decl* function) {
    const BodySummary* summary = isDifferentiatedFromBody(function) ? summaryOf(function) : nullptr;
    if (summary == nullptr || summary->hasErrors) return {};
    const ValueGraph graph(*bodyOf(function));
    DerivativeFlow flow(graph);
    const auto passes = [&](const Edge& edge) { return flow.passes(edge); };

    std::vector<VariableActivity> uses;
    std::vector<NodeId> nodes;
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
        const Node& node = graph.nodes[id];
        if (node.variable == nullptr || node.variable == function || node.variable->syntax == nullptr) continue;
        uses.push_back({node.range, node.variable, false, {}, {}, {}});
        nodes.push_back(id);
    }
    std::vector<NodeId> sources;
    for (const Group& input : inputsOf(flow)) {
        sources.insert(sources.end(), input.nodes.begin(), input.nodes.end());
        const Reach reach = graph.forwardFrom(input.nodes, passes);
        for (size_t index = 0; index < uses.size(); ++index) {
            if (reach.has(nodes[index])) uses[index].inputs.push_back(input.name);
        }
    }
    for (const Group& output : outputsOf(flow)) {
        const Reach reach = graph.backwardFrom(output.nodes, passes);
        for (size_t index = 0; index < uses.size(); ++index) {
            if (reach.has(nodes[index])) uses[index].outputs.push_back(output.name);
        }
    }

    const Reach active = graph.forwardFrom(sources, passes);
    std::vector<NodeId> cuts;
    HashMap<NodeId, Edge> cutAt;
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
        for (const Edge& edge : graph.usesOf(id)) {
            if (active.has(id) && !active.has(edge.to) && cutAt.emplace(edge.to, edge).second) cuts.push_back(edge.to);
        }
    }
    const Reach afterCut =
        graph.forwardFrom(cuts, [&](const Edge& edge) { return !active.has(edge.to) && !graph.isCondition(edge); });
    for (size_t index = 0; index < uses.size(); ++index) {
        VariableActivity& use = uses[index];
        const NodeId id = nodes[index];
        use.isActive = active.has(id);
        if (use.isActive) continue;
        use.whyZero = isNoDiff(use.variable)                        ? "it is 'no_diff'"
                      : !flow.hasDerivative(graph.nodes[id].type)   ? "its type has no derivative"
                      : graph.nodes[id].kind == NodeKind::Undefined ? "it has no value yet"
                      : afterCut.has(id)                            ? describeCut(flow, cutAt.at(afterCut.startOf(id)))
                                                                    : "it depends on no differentiable input";
    }
    return uses;
}

}  // namespace slanglens::sema
