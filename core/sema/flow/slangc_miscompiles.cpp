// Where slangc makes a derivative without a word, and it is wrong.
#include <algorithm>

#include "base/diagnostics/autodiff.h"
#include "base/diagnostics/miscompiled.h"
#include "sema/flow/aliased_reads.h"
#include "sema/flow/derivative_flow.h"
#include "sema/flow/slangc_differences.h"
#include "sema/flow/summary.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

bool namesElement(const Term* term) {
    return term->kind == TermKind::Each || (term->hasParameters && std::ranges::any_of(term->arguments, namesElement));
}

/// The operators and methods of built-in types are no calls to slangc.
bool isInstancePerElement(const Expr& call) {
    const Decl* callee = calleeOf(call);
    const bool isOperation = isInLibrary(callee) &&
                             (callee->parent->kind != DeclKind::Module || callee->name.text().starts_with("operator"));
    return !isOperation && std::ranges::any_of(call.term->arguments, namesElement);
}

/// Whether slangc fails to differentiate the forward derivative of this call.
bool stopsSecondOrder(const DerivativeFlow& flow, NodeId call) {
    const DerivativeFlow::Callee& callee = flow.calleeAt(call);
    const Expr& expr = *flow.graph.nodes[call].expr;
    const auto isOutput = [&](const Edge& use) {
        return flow.graph.nodes[use.to].kind == NodeKind::Output && flow.canCarry(use.to);
    };
    if (expr.term->kind == TermKind::Forward || std::ranges::any_of(flow.graph.usesOf(call), isOutput)) return true;
    return !isInLibrary(callee.decl) &&
           (isRequirement(callee.decl) || hasAttribute(callee.decl, AttributeKind::TreatAsDifferentiable) ||
            hasAttribute(callee.decl, AttributeKind::PrimalSubstitute));
}

void checkCalls(const DerivativeFlow& flow, BodySummary& summary, Diagnostics& diagnostics) {
    for (NodeId id = 0; id < flow.graph.nodes.size(); ++id) {
        const Node& node = flow.graph.nodes[id];
        if (node.kind != NodeKind::Call || !flow.active.has(id) || !flow.useful.has(id)) continue;
        if (isInstancePerElement(*node.expr))
            diagnostics.report(node.range, diag::slangcSkipsExpandedCall, displayName(calleeOf(*node.expr)));
        if (!summary.secondOrderObstacle.valid() && stopsSecondOrder(flow, id))
            summary.secondOrderObstacle = node.range;
        Decl* primal = calleeOf(*node.expr);
        if (node.expr->term->kind == TermKind::Forward && primal->unit == &primal->module->unit)
            summary.activeForwardCalls.push_back({primal, node.range});
    }
}

/// Forward mode loses the derivative of the smaller one.
void checkMixedSizes(const DerivativeFlow& flow, BodySummary& summary) {
    HashMap<Type, const Term*> sizes;
    bool isAnyActive = false;
    for (NodeId id = 0; id < flow.graph.nodes.size() && !summary.mixedSizes.valid(); ++id) {
        const Node& node = flow.graph.nodes[id];
        if (node.kind != NodeKind::Operation || node.expr->kind != ExprKind::Erase || !flow.useful.has(id)) continue;
        const std::span<const Edge> uses = flow.graph.usesOf(id);
        if (!uses.empty() && flow.graph.nodes[uses[0].to].kind == NodeKind::Call) continue;
        const Term* size =
            makeTerm(flow.graph.function->program(), TermKind::SizeOf, {&node.expr->operands[0]->type, 1});
        isAnyActive = isAnyActive || flow.active.has(id);
        if (sizes.insert({node.type, size}).first->second != size && isAnyActive) summary.mixedSizes = node.range;
    }
}

bool isReordered(Decl* structure) {
    const Decl* last = nullptr;
    for (Decl* field : fieldsOf(structure)) {
        const Decl* target = field->has(AttributeKind::DerivativeMember) ? derivativeFieldOf(field) : nullptr;
        if (target == nullptr) continue;
        const Decls targets = fieldsOf(target->parent);
        if (last != nullptr && std::ranges::find(targets, target) < std::ranges::find(targets, last)) return true;
        last = target;
    }
    return false;
}

/// From a list, slangc fills the `Differential` in the order of the struct's own fields.
void checkLists(const DerivativeFlow& flow, Diagnostics& diagnostics) {
    for (NodeId id = 0; id < flow.graph.nodes.size(); ++id) {
        const Node& node = flow.graph.nodes[id];
        const bool isMemberwise =
            node.kind == NodeKind::Call
                ? calleeOf(*node.expr)->kind == DeclKind::Constructor && calleeOf(*node.expr)->isSynthesized
                : node.kind == NodeKind::Operation && node.expr->kind == ExprKind::Aggregate;
        if (isMemberwise && flow.active.has(id) && flow.useful.has(id) && isRefTo(node.expr->type, DeclKind::Struct) &&
            isReordered(node.expr->type->decl))
            diagnostics.report(node.range, diag::slangcSwapsFields, toString(node.expr->type));
    }
}

void checkPointerTypes(const DerivativeFlow& flow, Diagnostics& diagnostics) {
    const ValueGraph& graph = flow.graph;
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
        const Node& node = graph.nodes[id];
        if (node.kind == NodeKind::Write && flow.active.has(id) && flow.useful.has(id) && node.expr != nullptr &&
            flow.isPointerType(node.type)) {
            const bool isOutput = graph.nodes[graph.inputsOf(id)[0].from].kind == NodeKind::Output;
            if (isOutput || node.loopDepth > 0) {
                diagnostics.report(node.range, diag::slangcRefusesDerivative,
                                   isOutput ? "a pointer type that is passed as 'out' or 'inout'"
                                            : "a pointer type that a loop changes",
                                   "get a new one from a call");
            }
        }
        if (node.kind != NodeKind::Call || !flow.calleeAt(id).isDifferentiable || node.isUnderNoDiff ||
            isInLibrary(flow.calleeAt(id).decl) || flow.calleeAt(id).decl->isSynthesized || !flow.useful.has(id))
            continue;
        for (const Edge& edge : graph.inputsOf(id)) {
            const SignatureParameter& parameter = flow.calleeAt(id).parameters[edge.operand];
            if (!flow.active.has(edge.from) && !parameter.isNoDiff && flow.isPointerType(parameter.type))
                diagnostics.report(node.expr->operands[edge.operand]->range, diag::pointerHasNoDifferential,
                                   toString(parameter.type));
        }
    }
}

SourceRange firstSetterWrite(Decl* function) {
    SourceRange found;
    forEachExpr(function->body->root, [&](const Expr& expr) {
        if (found.valid() || (expr.kind != ExprKind::Assign && expr.kind != ExprKind::Update)) return;
        for (const Expr* place = expr.operands[0]; place != nullptr; place = enclosingPlace(*place)) {
            const DeclRef setter = place->kind == ExprKind::Storage ? accessorFor(*place, true) : nullptr;
            if (setter != nullptr && !isInLibrary(setter->decl) && isDifferentiatedFromBody(setter->decl))
                found = place->range;
        }
    });
    return found;
}

class OutputChecker {
public:
    OutputChecker(const DerivativeFlow& flow, BodySummary& summary, Diagnostics& diagnostics)
        : flow_(flow), graph_(flow.graph), summary_(summary), diagnostics_(diagnostics) {}

    void check() {
        for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
            const Node& node = graph_.nodes[id];
            if ((node.kind != NodeKind::Write && node.kind != NodeKind::Parameter) || node.variable == nullptr)
                continue;
            const NodeId value = node.kind == NodeKind::Write ? graph_.inputsOf(id)[0].from : id;
            const bool isOutput = graph_.nodes[value].kind == NodeKind::Output;
            if (isOutput && flow_.useful.has(id)) checkOutput(id, value);
            if (flow_.active.has(value) || (isOutput && flow_.canCarry(value) && passes(value)))
                hasDerivative_.insert(node.variable);
        }
    }

private:
    bool passes(NodeId output) const { return flow_.calleeAt(graph_.inputsOf(output)[0].from).isDifferentiable; }

    void checkOutput(NodeId write, NodeId output) {
        const Edge& edge = graph_.inputsOf(output)[0];
        const Node& written = graph_.nodes[write];
        const bool isPaired = passes(output) && flow_.canCarry(output);
        const bool isOut = flow_.calleeAt(edge.from).parameters[edge.operand].direction == Direction::Out;
        if (hasDerivative_.contains(written.variable)) {
            if (isOut && !isPaired && graph_.inputsOf(write).size() == 1)
                diagnostics_.report(written.range, diag::slangcKeepsOldDerivative, graph_.nameOf(written.variable));
        } else if ((!isOut || !isPaired) && written.variable->kind == DeclKind::Variable &&
                   is(componentType(written.type), BuiltinType::Scalar) && !summary_.unsetTangent.valid()) {
            summary_.unsetTangent = written.range;
        }
    }

    const DerivativeFlow& flow_;
    const ValueGraph& graph_;
    BodySummary& summary_;
    Diagnostics& diagnostics_;
    /// The variables that have been given one so far.
    HashSet<const Decl*> hasDerivative_;
};

}  // namespace

void checkMiscompiles(const DerivativeFlow& flow, BodySummary& summary, Diagnostics& diagnostics) {
    Decl* function = flow.graph.function;
    if (isInLibrary(function)) return;
    if (differentiabilityOf(function, selfRef(function)) == Differentiability::Backward) {
        checkAliasedReads(flow, diagnostics);
        checkPointerTypes(flow, diagnostics);
        summary.activeSetter = firstSetterWrite(function);
    }
    checkCalls(flow, summary, diagnostics);
    checkMixedSizes(flow, summary);
    checkLists(flow, diagnostics);
    OutputChecker(flow, summary, diagnostics).check();
}

}  // namespace slanglens::sema::flow
