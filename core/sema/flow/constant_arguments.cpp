// Arguments that must be known at compile time. For the library, a parameter of a function that is no entry point
// may be, once the function is inlined, so only what surely varies is reported.
#include <algorithm>
#include <array>
#include <optional>

#include "base/diagnostics/flow.h"
#include "sema/check.h"
#include "sema/flow/checks.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

/// A user's `constexpr` parameter takes no ordinary parameter, wherever it is called from.
bool varies(const ValueGraph& graph, const Node& node, bool isForLibrary) {
    if (node.kind == NodeKind::Parameter) {
        const bool isOrdinary = node.variable != nullptr && node.variable->kind == DeclKind::Parameter &&
                                !node.variable->has(syntax::Modifier::ConstExpr);
        return stageOf(*graph.function).has_value() || (!isForLibrary && isOrdinary);
    }
    if (node.kind != NodeKind::Outside || node.expr == nullptr || node.expr->kind != ExprKind::Global) return false;
    const Decl* global = node.expr->term->decl;
    return global != nullptr && global->kind == DeclKind::Variable && isShaderParameter(global) &&
           !isSpecializationConstant(global);
}

/// The length of an array, for one, is known whatever the array holds.
bool dependsOnValue(const ValueGraph& graph, const Edge& edge) {
    if (graph.nodes[edge.to].kind != NodeKind::Call) return true;
    const Expr& call = *graph.nodes[edge.to].expr;
    return is(componentType(call.operands[edge.operand]->type), BuiltinType::Scalar);
}

}  // namespace

void checkConstantArguments(const ValueGraph& graph, Diagnostics& diagnostics) {
    std::array<std::optional<Reach>, 2> reaches;
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
        const Expr* call = graph.nodes[id].expr;
        if (graph.nodes[id].kind != NodeKind::Call || call->kind != ExprKind::Call || call->term->kind != TermKind::Ref)
            continue;
        const Decls parameters = parametersOf(call->term->decl);
        const auto isConstant = [](const Decl* parameter) { return parameter->has(syntax::Modifier::ConstExpr); };
        if (std::none_of(parameters.begin(), parameters.end(), isConstant) || call->operands.size() < parameters.size())
            continue;
        const bool isForLibrary = isBuiltin(call->term->decl);
        std::optional<Reach>& varying = reaches[isForLibrary ? 1 : 0];
        if (!varying) {
            std::vector<NodeId> starts;
            for (NodeId start = 0; start < graph.nodes.size(); ++start) {
                if (varies(graph, graph.nodes[start], isForLibrary)) starts.push_back(start);
            }
            varying = graph.forwardFrom(starts, [&](const Edge& edge) { return dependsOnValue(graph, edge); });
        }
        const size_t skipped = call->operands.size() - parameters.size();
        for (const Edge& edge : graph.inputsOf(id)) {
            if (edge.operand < skipped || !isConstant(parameters[edge.operand - skipped]) || !varying->has(edge.from))
                continue;
            const DiagnosticKind& kind = isForLibrary ? diag::argumentNotConstant : diag::constexprArgumentVaries;
            diagnostics.report(call->operands[edge.operand]->range, kind, parameters[edge.operand - skipped]->name)
                .note(graph.nodes[varying->startOf(edge.from)].range, "it depends on this");
        }
    }
}

}  // namespace slanglens::sema::flow
