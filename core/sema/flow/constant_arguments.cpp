// Arguments that must be known at compile time.
#include <algorithm>
#include <optional>

#include "base/diagnostics/flow.h"
#include "sema/check.h"
#include "sema/flow/checks.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

/// slangc looks into no function of the user's, and not at its callers either.
bool varies(const Node& node) {
    if (node.kind == NodeKind::Parameter)
        return node.variable != nullptr && !node.variable->has(syntax::Modifier::ConstExpr);
    if (node.kind == NodeKind::Call) {
        const Decl* callee = calleeOf(*node.expr);
        if (callee == nullptr || callee->isSynthesized) return false;
        if (!isInLibrary(callee))
            return callee->kind == DeclKind::Function && !callee->has(syntax::Modifier::ConstExpr);
        return node.expr->kind == ExprKind::Storage && callee->parent->has(AttributeKind::OpaqueType);
    }
    if (node.kind != NodeKind::Outside || node.expr == nullptr || node.expr->kind != ExprKind::Global) return false;
    const Decl* global = node.expr->term->decl;
    if (global == nullptr || global->kind != DeclKind::Variable || isSpecializationConstant(global)) return false;
    const bool isConstant = global->has(syntax::Modifier::Const) || global->has(syntax::Modifier::ConstExpr) ||
                            (global->syntax != nullptr && global->syntax->keyword == "let");
    return isShaderParameter(global) || !isConstant;
}

/// The length of an array, for one, is known whatever the array holds.
bool dependsOnValue(const ValueGraph& graph, const Edge& edge) {
    if (graph.nodes[edge.to].kind != NodeKind::Call) return true;
    const Expr& call = *graph.nodes[edge.to].expr;
    return is(componentType(call.operands[edge.operand]->type), BuiltinType::Scalar);
}

/// slangc blames the operation that first takes the value that varies. Null when the argument is that value itself.
const Node* firstOperation(const ValueGraph& graph, const Reach& varying, NodeId argument) {
    const Node* first = nullptr;
    for (NodeId node = argument; varying.via(node) != node && graph.nodes[node].kind != NodeKind::Merge;
         node = varying.via(node)) {
        if (graph.nodes[node].kind == NodeKind::Operation && graph.nodes[node].expr != nullptr)
            first = &graph.nodes[node];
    }
    return first;
}

}  // namespace

void checkConstantArguments(const ValueGraph& graph, Diagnostics& diagnostics) {
    if (isInLibrary(graph.function)) return;
    std::optional<Reach> varying;
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
        const Expr* call = graph.nodes[id].expr;
        if (graph.nodes[id].kind != NodeKind::Call || call->kind != ExprKind::Call || call->term->kind != TermKind::Ref)
            continue;
        // Its condition is judged for each instance.
        if (call->term->decl->role == FunctionRole::StaticAssert) continue;
        const Decls parameters = parametersOf(call->term->decl);
        const auto isConstant = [](const Decl* parameter) { return parameter->has(syntax::Modifier::ConstExpr); };
        if (std::none_of(parameters.begin(), parameters.end(), isConstant) || call->operands.size() < parameters.size())
            continue;
        if (!varying) {
            std::vector<NodeId> starts;
            for (NodeId start = 0; start < graph.nodes.size(); ++start) {
                if (varies(graph.nodes[start])) starts.push_back(start);
            }
            varying = graph.forwardFrom(starts, [&](const Edge& edge) { return dependsOnValue(graph, edge); });
        }
        const size_t skipped = call->operands.size() - parameters.size();
        for (const Edge& edge : graph.inputsOf(id)) {
            if (edge.operand < skipped || !isConstant(parameters[edge.operand - skipped]) || !varying->has(edge.from))
                continue;
            const Node* operation =
                isInLibrary(call->term->decl) ? firstOperation(graph, *varying, edge.from) : nullptr;
            const DiagnosticKind& kind =
                operation != nullptr ? diag::argumentNotConstant : diag::constexprArgumentVaries;
            const SourceRange range =
                operation != nullptr ? operation->expr->range : call->operands[edge.operand]->range;
            diagnostics.report(range, kind, parameters[edge.operand - skipped]->name)
                .note(graph.nodes[varying->startOf(edge.from)].range, "it depends on this");
        }
    }
}

}  // namespace slanglens::sema::flow
