#include "sema/flow/slangc_differences.h"

#include <algorithm>

#include <cmath>

#include "base/diagnostics/autodiff.h"
#include "sema/attributes.h"
#include "sema/decls/facets.h"
#include "sema/decls/rules.h"
#include "sema/flow/derivative_flow.h"
#include "sema/flow/walk.h"
#include "sema/no_diff.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

bool callsBuiltinFunction(const Expr& call) {
    return call.kind == ExprKind::Call && call.term->kind == TermKind::Ref && !call.operands.empty() &&
           isInLibrary(call.term->decl) && call.term->decl->parent->kind == DeclKind::Module;
}

void reportPlainRule(SourceRange range, DeclRef rule, Diagnostics& diagnostics) {
    diagnostics.report(range, diag::slangcRefusesDerivative, fmt::format("the rule '{}'", rule->decl->name),
                       "add '[Differentiable]' to it");
}

/// Whether its form suggests either sign. `1 - x` does not, since it is mostly the complement of a fraction.
bool looksSigned(const ValueGraph& graph, NodeId id) {
    const auto isCopy = [](const Node& node) {
        return node.kind == NodeKind::Read || node.kind == NodeKind::Write || node.kind == NodeKind::Result;
    };
    while (isCopy(graph.nodes[id]) && graph.inputsOf(id).size() == 1) id = graph.inputsOf(id)[0].from;
    const Node& node = graph.nodes[id];
    if (node.kind == NodeKind::Call && callsBuiltinFunction(*node.expr))
        return node.expr->term->decl->role == FunctionRole::OfEitherSign;
    if (node.kind != NodeKind::Operation) return false;
    const Expr& expr = *node.expr;
    if (expr.kind == ExprKind::Unary) return static_cast<UnaryOp>(expr.op) == UnaryOp::Negate;
    return expr.kind == ExprKind::Binary && static_cast<BinaryOp>(expr.op) == BinaryOp::Subtract &&
           withoutConversions(expr.operands[0])->kind != ExprKind::Literal;
}

/// Only a whole power of a negative number has a value.
void checkPower(const DerivativeFlow& flow, NodeId call, Diagnostics& diagnostics) {
    const Node& node = flow.graph.nodes[call];
    const Expr& exponent = *withoutConversions(node.expr->operands[1]);
    const bool isWhole = exponent.kind == ExprKind::Literal &&
                         (!isFloat(exponent.value.kind) || exponent.value.real() == std::floor(exponent.value.real()));
    const NodeId base = flow.graph.inputsOf(call).front().from;
    if (isWhole && flow.active.has(base) && looksSigned(flow.graph, base))
        diagnostics.report(node.range, diag::slangcFlattensPower);
}

void checkBuiltinCall(const DerivativeFlow& flow, NodeId call, Diagnostics& diagnostics) {
    const Node& node = flow.graph.nodes[call];
    if (!flow.calleeAt(call).isDifferentiable) return;
    if (const DeclRef rule = plainRuleBehind(node.expr->term, flow.graph.function))
        reportPlainRule(node.range, rule, diagnostics);
    if (!callsBuiltinFunction(*node.expr)) return;
    Decl* callee = node.expr->term->decl;
    if (callee->role == FunctionRole::Modulus && flow.active.has(flow.graph.inputsOf(call).back().from)) {
        diagnostics.report(node.range, diag::slangcDropsDivisor);
    }
    if (callee->role == FunctionRole::Power) checkPower(flow, call, diagnostics);
    if (!hasOnlyExtraDerivative(node.expr->term, flow.graph.function)) return;
    const auto overload = checkedAttribute(callee, AttributeKind::ExtraDerivative)->arguments;
    diagnostics.report(node.range, diag::slangcRefusesDerivative,
                       overload.empty() ? fmt::format("'{}'", callee->name)
                                        : fmt::format("'{}' of {}", callee->name, overload[0].text),
                       callee->role == FunctionRole::PiecewiseConstant
                           ? "its derivative is zero, so write 'no_diff' before the call"
                           : "write out its formula");
}

struct Refusal {
    const char* what = nullptr;
    const char* remedy = nullptr;
};

Refusal refusalOfAccess(const Expr& storage, bool isWrite) {
    const DeclRef accessor = accessorFor(storage, isWrite);
    if (accessor == nullptr || isInLibrary(accessor->decl)) return {};
    if (accessor->decl->name == "ref") return {"a 'ref' accessor", "write 'get' and 'set'"};
    if (storage.term->decl->kind == DeclKind::Property && isRequirement(storage.term->decl))
        return {"a property of an interface", "require a method instead"};
    return {};
}

bool isInLoopWithout(const ValueGraph& graph, const Node& write) {
    bool isFound = false;
    for (const Stmt* loop : graph.repeatingLoops) {
        bool declares = false;
        bool writes = false;
        forEachStmt(loop, [&](const Stmt& stmt) { declares = declares || stmt.decl == write.variable; });
        forEachExpr(loop, [&](const Expr& expr) { writes = writes || &expr == write.expr; });
        isFound = isFound || (writes && !declares);
    }
    return isFound;
}

/// For a node that a derivative passes through.
Refusal refusalOf(const ValueGraph& graph, const Node& node) {
    if (node.expr == nullptr) return {};
    const Expr& expr = *node.expr;
    if (expr.kind == ExprKind::Storage && (node.kind == NodeKind::Call || node.kind == NodeKind::Write))
        return refusalOfAccess(expr, node.kind == NodeKind::Write);
    if (node.kind == NodeKind::Write) {
        if (expr.kind == ExprKind::Swizzle && expr.indices.size() > 1 && is(expr.operands[0]->type, BuiltinType::Tuple))
            return {"a write to several elements of a tuple", "assign them one by one"};
        if (expr.kind == ExprKind::Local && isInterfaceType(expr.type) && isInLoopWithout(graph, node))
            return {"an interface value that a loop replaces", "declare it inside the loop"};
    }
    if (node.kind != NodeKind::Operation || node.isUnderNoDiff) return {};
    if (expr.kind == ExprKind::Binary && static_cast<BinaryOp>(expr.op) == BinaryOp::Remainder)
        return {"'%'", "use 'fmod'"};
    const bool isReshaping = expr.kind == ExprKind::Convert || expr.kind == ExprKind::Construct;
    if (isReshaping && is(expr.type, BuiltinType::Vector) && is(expr.operands[0]->type, BuiltinType::Matrix))
        return {"a matrix that is made a vector", "pass its rows"};
    return {};
}

bool endsInExit(const Stmt& stmt) {
    switch (stmt.kind) {
    case StmtKind::Block:
    case StmtKind::Case:
        return std::any_of(stmt.statements.begin(), stmt.statements.end(),
                           [](const Stmt* inner) { return endsInExit(*inner); });
    case StmtKind::If:
        return stmt.body != nullptr && stmt.other != nullptr && endsInExit(*stmt.body) && endsInExit(*stmt.other);
    default: return stmt.kind >= StmtKind::Break && stmt.kind <= StmtKind::Throw && stmt.kind != StmtKind::Defer;
    }
}

void checkControl(const Stmt& stmt, Diagnostics& diagnostics) {
    for (size_t index = 1; stmt.kind == StmtKind::Switch && index < stmt.statements.size(); ++index) {
        const Stmt& above = *stmt.statements[index - 1];
        if (above.statements.empty() || endsInExit(above)) continue;
        diagnostics.report(stmt.statements[index]->range, diag::slangcRefusesDerivative,
                           "a case that the one above falls into", "end each case with 'break'");
    }
    const bool isEndless = stmt.kind == StmtKind::Loop &&
                           (stmt.expr == nullptr || (stmt.expr->kind == ExprKind::Literal && stmt.expr->value.truth()));
    bool isLeft = !isEndless;
    forEachStmt(isEndless ? &stmt : nullptr, [&](const Stmt& inner) {
        isLeft = isLeft || (inner.kind == StmtKind::Break && inner.target == &stmt);
    });
    if (!isLeft)
        diagnostics.report(stmt.range, diag::slangcRefusesDerivative, "a loop with no test and no 'break'",
                           "leave it by 'break'");
}

void checkEarlyReturn(const DerivativeFlow& flow, Diagnostics& diagnostics) {
    const ValueGraph& graph = flow.graph;
    const Stmts statements = bodyOf(graph.function)->root->statements;
    if (graph.exits.size() > 1 && !statements.empty() && statements.back()->kind == StmtKind::Return &&
        isInterfaceType(graph.signature.result) && differentialOf(graph.function, graph.signature.result) != nullptr)
        diagnostics.report(graph.exits.front().range, diag::slangcRefusesDerivative,
                           "an early return of an interface value",
                           "assign it to a variable, and return that at the end");
}

bool isDifferentiableFunc(Decl* site, Type type) {
    const std::span<const Facet> facets = facetsOf(site, type);
    return builtinOf(type) == BuiltinType::IDifferentiableFunc ||
           std::any_of(facets.begin(), facets.end(),
                       [](const Facet& facet) { return facet.container->builtin == BuiltinType::IDifferentiableFunc; });
}

/// Evaluating a call that should be skipped shows only when the call changes something.
void checkShortCircuit(const Expr& condition, Decl* site, Diagnostics& diagnostics) {
    forEachExpr(condition.operands[1], [&](const Expr& call) {
        if (call.kind != ExprKind::Call || call.term->kind != TermKind::Ref || isInLibrary(call.term->decl)) return;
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

void checkDerivativeOperator(const Expr& call, Decl* site, Diagnostics& diagnostics) {
    for (const Term* term = call.term; term->kind != TermKind::Ref && !term->arguments.empty(); term = (*term)[0]) {
        const Term* operand = (*term)[0];
        if (hasOnlyExtraDerivative(operand, site)) {
            diagnostics.report(call.range, diag::slangcRefusesDerivative, fmt::format("'{}'", operand->decl->name),
                               "write out its formula");
        } else if (const DeclRef rule = plainRuleBehind(operand, site)) {
            reportPlainRule(call.range, rule, diagnostics);
        }
    }
}

void checkNoDiffResult(const Body& body, Diagnostics& diagnostics) {
    Decl* function = body.function;
    if (!isMarkedDifferentiable(function) || isClosure(function->parent) ||
        !signatureOf(selfRef(function)).isResultNoDiff)
        return;
    forEachStmt(body.root, [&](const Stmt& stmt) {
        const Expr* value = stmt.kind == StmtKind::Return ? stmt.expr : nullptr;
        // A conversion gives it the right type.
        if (value != nullptr && (value->kind != ExprKind::Convert || value->syntax != nullptr) &&
            differentialOf(function, value->type) != nullptr)
            diagnostics.report(value->range, diag::slangcRefusesResult);
    });
}

void checkAgainstSlangc(const DerivativeFlow& flow, Diagnostics& diagnostics) {
    for (NodeId id = 0; id < flow.graph.nodes.size(); ++id) {
        const Node& node = flow.graph.nodes[id];
        if (!flow.active.has(id) || !flow.useful.has(id)) continue;
        if (node.kind == NodeKind::Call) checkBuiltinCall(flow, id, diagnostics);
        if (node.kind == NodeKind::Call && callsLambda(*node.expr))
            diagnostics.report(node.range, diag::slangcLacksLambdas);
        if (const Refusal refusal = refusalOf(flow.graph, node); refusal.what != nullptr)
            diagnostics.report(node.range, diag::slangcRefusesDerivative, refusal.what, refusal.remedy);
    }
    Decl* function = flow.graph.function;
    if (flow.graph.signature.error != nullptr)
        diagnostics.report(function->range, diag::slangcRefusesDerivative, "a function that throws",
                           "return an 'Optional'");
    if (differentiabilityOf(function, selfRef(function)) == Differentiability::Backward) {
        forEachStmt(bodyOf(function)->root, [&](const Stmt& stmt) { checkControl(stmt, diagnostics); });
        checkEarlyReturn(flow, diagnostics);
    }
    forEachExpr(bodyOf(function)->root, [&](const Expr& expr) {
        if (expr.kind == ExprKind::ShortCircuit) checkShortCircuit(expr, function, diagnostics);
        if (expr.kind == ExprKind::Call && expr.term->kind == TermKind::Backward) {
            diagnostics.report(expr.range, diag::slangcRefusesDerivative, "a call of 'bwd_diff'",
                               "take 'bwd_diff' of a function that calls 'fwd_diff' instead");
        }
    });
}

void checkPassedLambdas(const Expr& expr, Decl* site, Diagnostics& diagnostics) {
    for (size_t index = 0; index < expr.operands.size(); ++index) {
        if (!isLambda(expr.operands[index]->type) || (index == 0 && callsLambda(expr))) continue;
        bool isWanted = expr.kind == ExprKind::Erase && isDifferentiableFunc(site, expr.type);
        if (expr.kind == ExprKind::Call && expr.term->kind == TermKind::Ref) {
            const std::vector<SignatureParameter> declared = operandsOf(selfRef(expr.term->decl));
            isWanted = index < declared.size() && isDifferentiableFunc(expr.term->decl, declared[index].type);
        }
        if (isWanted) diagnostics.report(expr.operands[index]->range, diag::slangcLacksLambdas);
    }
}

}  // namespace slanglens::sema::flow
