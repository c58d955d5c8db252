#include "sema/flow/late_guards.h"

#include <algorithm>
#include <array>

#include "base/diagnostics/late_guards.h"
#include "sema/flow/derivative_flow.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

/// Each operation meets each guard, and this runs as people type.
constexpr size_t mostComparisons = 5'000;
constexpr size_t mostSearches = 64;

/// An `if`, a loop's test, a `?:` or a `select`. The arrays are by the value of the condition.
struct Guard {
    const Expr* condition = nullptr;
    NodeId node = 0;
    SourceRange whole;
    /// The code that runs only then.
    std::array<SourceRange, 2> sides = {};
    /// What a side skips by leaving.
    std::array<SourceRange, 2> skipped = {};
    /// The node that takes the operands of an expression.
    std::optional<NodeId> chooser = {};
};

bool encloses(SourceRange outer, SourceRange inner) {
    return outer.valid() && outer.segment == inner.segment && outer.first <= inner.first && inner.last <= outer.last;
}

SourceRange skippedBy(const Stmt* side, const Stmt& branch, const Body& body) {
    while (side != nullptr && side->kind == StmtKind::Block && !side->statements.empty())
        side = side->statements.back();
    if (side == nullptr) return {};
    const bool jumps = side->kind == StmtKind::Break || side->kind == StmtKind::Continue;
    if (!jumps && side->kind != StmtKind::Return && side->kind != StmtKind::Discard) return {};
    return {branch.range.segment, branch.range.last + 1, (jumps ? side->target : body.root)->range.last};
}

bool isPure(const Expr* root) {
    bool isSo = true;
    forEachExpr(root, [&](const Expr& expr) {
        const bool calls = expr.kind == ExprKind::Call || expr.kind == ExprKind::Storage;
        isSo = isSo && expr.kind != ExprKind::Assign && expr.kind != ExprKind::Update &&
               expr.kind != ExprKind::Current &&
               (!calls || (expr.kind == ExprKind::Call && isInLibrary(calleeOf(expr)) &&
                           expr.term->decl->parent->kind == DeclKind::Module));
    });
    return isSo;
}

class Finder {
public:
    explicit Finder(const ValueGraph& graph) : graph_(graph) {}

    std::vector<LateGuard> run() {
        std::vector<SingularPoint> points;
        for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
            for (SingularPoint& point : singularPointsOf(graph_, id)) points.push_back(std::move(point));
        }
        if (!points.empty()) findGuards();
        points.resize(std::min(points.size(), mostComparisons / std::max<size_t>(guards_.size(), 1)));
        for (const SingularPoint& point : points) {
            if (found_.empty() || found_.back().point.node != point.node) examine(point);
        }
        return std::move(found_);
    }

private:
    void findGuards() {
        const Body& body = *graph_.function->body;
        for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
            const Node& node = graph_.nodes[id];
            if (node.kind != NodeKind::Operation && node.kind != NodeKind::Result && node.kind != NodeKind::Read)
                continue;
            nodes_[node.expr] = id;
            const bool isConditional = node.kind == NodeKind::Operation && node.expr->kind == ExprKind::Conditional;
            if (!isConditional && builtinAt(graph_, id) != "select") continue;
            const Exprs parts = node.expr->operands;
            Guard guard{parts[0], operandOf(graph_, id, 0), node.range};
            guard.chooser = isConditional ? id : graph_.inputsOf(id)[0].from;
            if (isConditional && scalarKindOf(parts[0]->type)) guard.sides = {parts[2]->range, parts[1]->range};
            guards_.push_back(guard);
        }
        forEachStmt(body.root, [&](const Stmt& stmt) {
            const bool tests = stmt.kind == StmtKind::If || (stmt.kind == StmtKind::Loop && !stmt.testsLast);
            if (!tests || !nodes_.contains(stmt.expr)) return;
            const auto rangeOf = [](const Stmt* side) { return side != nullptr ? side->range : SourceRange(); };
            Guard guard{stmt.expr, nodes_.at(stmt.expr), stmt.range, {rangeOf(stmt.other), rangeOf(stmt.body)}};
            if (stmt.kind == StmtKind::If)
                guard.skipped = {skippedBy(stmt.other, stmt, body), skippedBy(stmt.body, stmt, body)};
            guards_.push_back(guard);
        });
    }

    static bool excludes(const Guard& guard, bool truth, SourceRange range) {
        return encloses(guard.sides.at(truth ? 0 : 1), range) || encloses(guard.skipped.at(truth ? 1 : 0), range);
    }

    /// Whether no value goes along the edge when the condition has this value.
    bool cuts(const Guard& guard, bool truth, const Edge& edge) const {
        if (edge.to == guard.chooser) return edge.operand == (truth ? 2U : 1U);
        if (graph_.nodes[edge.to].kind != NodeKind::Merge) return excludes(guard, truth, graph_.nodes[edge.to].range);
        // The inputs are the value after `else`, the one after the body, and the condition.
        const std::span<const Edge> inputs = graph_.inputsOf(edge.to);
        return inputs.size() == 3 && inputs[2].from == guard.node && inputs[truth ? 0 : 1].from == edge.from;
    }

    bool meetsProduct(const Reach& reach) const {
        for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
            const bool divides = isBinary(graph_, id, BinaryOp::Divide);
            if (!reach.has(id) || (!divides && !isBinary(graph_, id, BinaryOp::Multiply))) continue;
            for (const Edge& edge : graph_.inputsOf(id)) {
                if (!reach.has(edge.from) && flow_->active.has(edge.from)) return true;
            }
        }
        return false;
    }

    bool hasOtherUse(const Guard& guard, bool truth, const Reach& reach) const {
        for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
            const auto isOther = [&](const Edge& edge) { return !cuts(guard, truth, edge) && !flow_->passes(edge); };
            if (reach.has(id) && std::ranges::any_of(graph_.usesOf(id), isOther)) return true;
        }
        return false;
    }

    /// Whether each variable that it reads has had its value since before the operation.
    bool isKnownAt(const Expr* condition, const Node& operation, NodeId node) const {
        bool isKnown = isPure(condition);
        forEachExpr(condition, [&](const Expr& expr) {
            if (expr.kind == ExprKind::Global && expr.isMutable) isKnown = false;
            if ((expr.kind != ExprKind::Local && expr.kind != ExprKind::This) || !nodes_.contains(&expr)) return;
            const NodeId version = graph_.inputsOf(nodes_.at(&expr))[0].from;
            const SourceRange made = graph_.nodes[version].range;
            isKnown = isKnown && version < node &&
                      (made.segment != operation.range.segment || made.last < operation.range.first);
        });
        return isKnown;
    }

    void examine(const SingularPoint& point) {
        const Node& operation = graph_.nodes[point.node];
        std::optional<Reach> spoiled;
        bool testsResult = false;
        const std::function<bool(NodeId)> isSpoiled = [&](NodeId node) {
            if (!spoiled) spoiled = graph_.forwardFrom({point.node}, [](const Edge&) { return true; });
            testsResult = spoiled->has(node);
            return testsResult;
        };
        std::vector<std::tuple<const Guard*, bool, bool>> later;
        for (const Guard& guard : guards_) {
            testsResult = false;
            const std::optional<bool> truth = truthAt(graph_, point, guard.node, isSpoiled);
            if (truth && !testsResult && excludes(guard, *truth, operation.range)) return;
            if (truth && operation.range.first < guard.whole.last &&
                !encloses(guard.sides.at(*truth ? 1 : 0), operation.range))
                later.emplace_back(&guard, *truth, testsResult);
        }
        for (const auto& [guard, truth, countsOnNaN] : later) {
            if (++searches_ > mostSearches || drops(*guard, truth, point, countsOnNaN)) return;
        }
    }

    bool drops(const Guard& guard, bool truth, const SingularPoint& point, bool countsOnNaN) {
        if (!flow_) flow_.emplace(graph_);
        if (!flow_->active.has(point.node) || !flow_->useful.has(point.node)) return false;
        const Reach reach = graph_.forwardFrom(
            {point.node}, [&](const Edge& edge) { return flow_->passes(edge) && !cuts(guard, truth, edge); });
        if (std::ranges::any_of(flow_->sinks, [&](NodeId sink) { return reach.has(sink); }) ||
            (point.needsProduct && !meetsProduct(reach)))
            return false;
        const Node& operation = graph_.nodes[point.node];
        const bool isRepeatable =
            !countsOnNaN && isKnownAt(guard.condition, operation, point.node) && !hasOtherUse(guard, truth, reach);
        found_.push_back({operation.expr, point, guard.condition, truth, isRepeatable,
                          !countsOnNaN && point.value == 0 && point.causes.size() == 1 && isPure(point.operand)});
        return true;
    }

    const ValueGraph& graph_;
    HashMap<const Expr*, NodeId> nodes_;
    std::vector<Guard> guards_;
    std::optional<DerivativeFlow> flow_;
    size_t searches_ = 0;
    std::vector<LateGuard> found_;
};

}  // namespace

std::vector<LateGuard> lateGuardsOf(const ValueGraph& graph) {
    Decl* function = graph.function;
    const bool isSwept = hasAttribute(function, AttributeKind::Differentiable) ||
                         hasAttribute(function, AttributeKind::BackwardDifferentiable);
    if (!isSwept || graph.isApproximate || hasAttribute(function, AttributeKind::PrimalSubstitute)) return {};
    std::vector<LateGuard> found = Finder(graph).run();
    if (!found.empty() && writtenRuleOf(function->module, selfRef(function), RuleKind::Backward) != nullptr) return {};
    return found;
}

void warnOfLateGuards(const ValueGraph& graph, Diagnostics& diagnostics) {
    for (const LateGuard& late : lateGuardsOf(graph)) {
        diagnostics.report(late.operation->range, diag::guardComesTooLate, late.point.description)
            .note(late.condition->range, "the guard is here");
    }
}

}  // namespace slanglens::sema::flow
