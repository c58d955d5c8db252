#include "sema/flow/slangc_differences.h"

#include <algorithm>
#include <array>

#include "base/diagnostics/autodiff.h"
#include "sema/flow/derivative_flow.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

using namespace std::string_view_literals;

/// Built-in functions that only we differentiate.
constexpr std::array piecewiseConstant{"ceil"sv, "floor"sv, "rint"sv, "round"sv, "step"sv, "trunc"sv};
constexpr std::array refused{"cospi"sv,    "exp10"sv, "fabs"sv,  "faceforward"sv, "fdim"sv,       "fmax"sv, "fmax3"sv,
                             "fmedian3"sv, "fmin"sv,  "fmin3"sv, "fract"sv,       "ldexp"sv,      "max3"sv, "median3"sv,
                             "min3"sv,     "modf"sv,  "powr"sv,  "sinpi"sv,       "smoothstep"sv, "tanpi"sv};
constexpr std::array refusedForScalars{"distance"sv, "dot"sv, "length"sv, "normalize"sv, "reflect"sv};

bool isAmong(std::span<const std::string_view> names, Name name) {
    return std::find(names.begin(), names.end(), name.text()) != names.end();
}

bool callsBuiltinFunction(const Expr& call) {
    return call.kind == ExprKind::Call && call.term->kind == TermKind::Ref && !call.operands.empty() &&
           isBuiltin(call.term->decl) && call.term->decl->parent->kind == DeclKind::Module;
}

void checkBuiltinCall(const DerivativeFlow& flow, NodeId call, Diagnostics& diagnostics) {
    const Node& node = flow.graph.nodes[call];
    if (!callsBuiltinFunction(*node.expr) || !flow.calleeAt(call).isDifferentiable) return;
    const Name name = node.expr->term->decl->name;
    if (name == "fmod" && flow.active.has(flow.graph.inputsOf(call).back().from)) {
        diagnostics.report(node.range, diag::slangcDropsDivisor);
    }
    if (!onlyWeDifferentiate(*node.expr)) return;
    diagnostics.report(node.range, diag::slangcRefusesDerivative,
                       fmt::format("'{}'{}", name, isAmong(refusedForScalars, name) ? " of scalars" : ""),
                       isAmong(piecewiseConstant, name) ? "its derivative is zero, so write 'no_diff' before the call"
                                                        : "write out its formula");
}

/// Evaluating a call that should be skipped shows only when the call changes something.
void checkShortCircuit(const Expr& condition, Decl* site, Diagnostics& diagnostics) {
    forEachExpr(condition.operands[1], [&](const Expr& call) {
        if (call.kind != ExprKind::Call || call.term->kind != TermKind::Ref || isBuiltin(call.term->decl)) return;
        const std::vector<SignatureParameter> parameters = operandsOf(call.term);
        const bool writes = std::any_of(parameters.begin(), parameters.end(), [](const SignatureParameter& parameter) {
            return parameter.direction == Direction::Out || parameter.direction == Direction::InOut;
        });
        if (!writes || differentiabilityOf(site, call.term) == Differentiability::None) return;
        diagnostics.report(call.range, diag::slangcAlwaysCalls, displayName(call.term->decl),
                           spelling(static_cast<BinaryOp>(condition.op)));
    });
}

}  // namespace

bool onlyWeDifferentiate(const Expr& call) {
    if (!callsBuiltinFunction(call)) return false;
    const Decl* function = call.term->decl;
    const Type type = call.operands[0]->type;
    return isAmong(piecewiseConstant, function->name) || isAmong(refused, function->name) ||
           (isAmong(refusedForScalars, function->name) && scalarKindOf(type));
}

void checkAgainstSlangc(const DerivativeFlow& flow, Diagnostics& diagnostics) {
    for (NodeId id = 0; id < flow.graph.nodes.size(); ++id) {
        const Node& node = flow.graph.nodes[id];
        if (!flow.active.has(id) || !flow.useful.has(id)) continue;
        if (node.kind == NodeKind::Call) checkBuiltinCall(flow, id, diagnostics);
        if (node.kind == NodeKind::Operation && node.expr->kind == ExprKind::Binary && !node.isUnderNoDiff &&
            static_cast<BinaryOp>(node.expr->op) == BinaryOp::Remainder) {
            diagnostics.report(node.range, diag::slangcRefusesDerivative, "'%'", "use 'fmod'");
        }
    }
    forEachExpr(bodyOf(flow.graph.function)->root, [&](const Expr& expr) {
        if (expr.kind == ExprKind::ShortCircuit) checkShortCircuit(expr, flow.graph.function, diagnostics);
        if (expr.kind == ExprKind::Call && expr.term->kind == TermKind::Backward) {
            diagnostics.report(expr.range, diag::slangcRefusesDerivative, "a call of 'bwd_diff'",
                               "take 'bwd_diff' of a function that calls 'fwd_diff' instead");
        }
    });
}

}  // namespace slanglens::sema::flow
