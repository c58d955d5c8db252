// Reads of variables that no path has written, and `out` parameters that stay unwritten.
#include <algorithm>

#include "base/diagnostics/flow.h"
#include "base/hash.h"
#include "sema/flow/checks.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

/// Whether a value of the type surely holds numbers that nothing else sets. Handles and empty structs do not.
bool needsValue(Type type, int depth = 0) {
    constexpr int deepest = 8;
    type = withoutNoDiff(type);
    if (is(componentType(type), BuiltinType::Scalar) || isRefTo(type, DeclKind::Enum)) return true;
    if (!isRefTo(type, DeclKind::Struct) || depth == deepest) return false;
    if (is(type, BuiltinType::Array))
        return integerValue((*type)[1]).value_or(0) > 0 && needsValue((*type)[0], depth + 1);
    if (type->decl->module == type->decl->program().core()) return false;
    const Decls fields = fieldsOf(type->decl);
    const auto hasDefault = [](const Decl* field) {
        return field->syntax != nullptr && field->syntax->initializer != nullptr;
    };
    return std::none_of(fields.begin(), fields.end(), hasDefault) &&
           std::any_of(fields.begin(), fields.end(), [&](Decl* field) { return needsValue(typeOf(field), depth + 1); });
}

/// Passing a struct whole may read none of it, as in a call of a method that stands in for a static one.
bool readsContents(const ValueGraph& graph, NodeId read) {
    const std::span<const Edge> uses = graph.usesOf(read);
    const bool isPlain = !isRefTo(graph.nodes[read].type, DeclKind::Struct) ||
                         builtinOf(graph.nodes[read].type) != BuiltinType::NotBuiltin;
    if (uses.empty() || graph.nodes[uses[0].to].kind != NodeKind::Call) return true;
    return isPlain && !is(graph.nodes[read].type, BuiltinType::Array);
}

}  // namespace

void checkInitialization(const ValueGraph& graph, Diagnostics& diagnostics) {
    std::vector<NodeId> values;
    bool hasUndefined = false;
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
        const NodeKind kind = graph.nodes[id].kind;
        hasUndefined = hasUndefined || kind == NodeKind::Undefined;
        if (kind != NodeKind::Undefined && kind != NodeKind::Merge) values.push_back(id);
    }
    if (!hasUndefined || graph.isApproximate) return;
    const Reach written = graph.forwardFrom(values, [&](const Edge& edge) { return !graph.isCondition(edge); });

    HashSet<const Decl*> reported{graph.function};
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
        const Node& node = graph.nodes[id];
        if (node.kind != NodeKind::Read || node.isBorrowed || written.has(graph.inputsOf(id)[0].from)) continue;
        if (!needsValue(node.type) || !readsContents(graph, id) || !reported.insert(node.variable).second) continue;
        const bool isParameter = node.variable->kind == DeclKind::Parameter;
        diagnostics
            .report(node.range, isParameter ? diag::outParameterRead : diag::uninitializedRead, node.variable->name)
            .note(node.variable->range, "it is declared here");
    }
    for (const Exit& exit : graph.exits) {
        for (size_t index = 0; index < graph.parameters.size(); ++index) {
            const Node& parameter = graph.nodes[graph.parameters[index].node];
            if (written.has(exit.parameters[index]) || parameter.variable == graph.function ||
                !needsValue(parameter.type))
                continue;
            diagnostics.report(exit.range, diag::outParameterUnwritten, parameter.variable->name);
        }
    }
}

}  // namespace slanglens::sema::flow
