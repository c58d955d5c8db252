// The bounds of loops in differentiable functions.
#include <algorithm>
#include <optional>

#include "base/diagnostics/flow.h"
#include "base/hash.h"
#include "sema/constant_rules.h"
#include "sema/flow/checks.h"
#include "sema/flow/counters.h"
#include "sema/flow/trip_count.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

/// slangc does not count a loop whose counter is converted.
bool isVariable(const Expr* expr, const Decl* variable) {
    return expr != nullptr && expr->kind == ExprKind::Local && expr->decl == variable;
}

/// Small enough that sums and differences cannot overflow.
std::optional<int64_t> knownInteger(Decl* site, const Expr* expr) {
    const Term* value = expr != nullptr ? foldConstant(site->program(), expr) : nullptr;
    if (value == nullptr || value->kind != TermKind::Constant || !isInteger(value->value.kind)) return std::nullopt;
    if (!isInLibrary(site) && !obstacleToFolding(site, expr).empty()) return std::nullopt;
    return std::clamp<int64_t>(value->value.integer(), INT64_MIN / 4, INT64_MAX / 4);
}

}  // namespace

Start startOf(const Stmt& initializer) {
    if (initializer.kind == StmtKind::Variable) return {initializer.decl, initializer.expr};
    const Expr* expr = initializer.kind == StmtKind::Expression ? initializer.expr : nullptr;
    if (expr == nullptr || expr->kind != ExprKind::Assign || expr->operands[0]->kind != ExprKind::Local) return {};
    return {expr->operands[0]->decl, expr->operands[1]};
}

std::optional<int64_t> strideOf(Decl* site, const Expr* step, const Decl* counter) {
    if (step == nullptr || step->kind != ExprKind::Update || !isVariable(step->operands[0], counter))
        return std::nullopt;
    const Expr* sum = withoutConversions(step->operands[1]);
    if (sum->kind != ExprKind::Binary || withoutConversions(sum->operands[0])->kind != ExprKind::Current)
        return std::nullopt;
    const std::optional<int64_t> amount = knownInteger(site, sum->operands[1]);
    const auto op = static_cast<BinaryOp>(sum->op);
    if (!amount || *amount == 0 || (op != BinaryOp::Add && op != BinaryOp::Subtract)) return std::nullopt;
    return op == BinaryOp::Add ? *amount : -*amount;
}

namespace {

/// Its value might have given a loop its bound.
bool usesBrokenConstant(const Expr* root) {
    std::vector<const Expr*> open{root};
    HashSet<const Decl*> seen;
    bool isBroken = false;
    while (!open.empty() && !isBroken) {
        const Expr* next = open.back();
        open.pop_back();
        if (next == nullptr) continue;
        forEachExpr(next, [&](const Expr& expr) {
            isBroken = isBroken || expr.type->hasError;
            Decl* global = expr.kind == ExprKind::Global ? expr.term->decl : nullptr;
            if (global != nullptr && global->has(Modifier::Const) && seen.insert(global).second)
                open.push_back(initializerOf(global));
        });
    }
    return isBroken;
}

class LoopBounds {
public:
    LoopBounds(const ValueGraph& graph, Diagnostics& diagnostics)
        : writes_(graph), function_(graph.function), diagnostics_(diagnostics) {}

    /// `initializer` is the one statement before the first `;` of a `for`, if there is just one.
    void check(const Stmt& loop, const Stmt* initializer) {
        const syntax::Attribute* bound = nullptr;
        for (const syntax::Attribute& attribute : loop.syntax->attributes) {
            if (attribute.kind == AttributeKind::ForceUnroll) return;
            if (attribute.kind == AttributeKind::MaxIters) bound = &attribute;
        }
        std::optional<int64_t> trips = initializer != nullptr ? tripCount(loop, startOf(*initializer)) : std::nullopt;
        if (bound == nullptr) {
            if (!trips && !usesBrokenConstant(loop.expr))
                diagnostics_.report(keywordOf(*loop.syntax), diag::loopNeedsBound);
            return;
        }
        const std::optional<int64_t> room =
            loop.maxIterations != nullptr ? integerValue(loop.maxIterations) : std::nullopt;
        if (!trips && room) trips = runCounter(function_->program(), writes_, loop, initializer);
        if (trips && room && *room < *trips && !mayLeaveEarly(loop)) {
            diagnostics_.report(bound->range, diag::boundBelowTripCount, *trips, *room)
                .note(loop.expr->range, "the loop's condition");
        }
    }

private:
    static SourceRange keywordOf(const syntax::Stmt& loop) {
        const uint32_t token = loop.attributes.empty() ? loop.range.first : loop.attributes.back().range.last + 2;
        return {loop.range.segment, token, token};
    }

    static bool mayLeaveEarly(const Stmt& loop) {
        HashSet<const Stmt*> inside;
        bool leaves = false;
        forEachStmt(loop.body, [&](const Stmt& stmt) {
            inside.insert(&stmt);
            const bool jumpsOut = stmt.kind == StmtKind::Break && !inside.contains(stmt.target);
            leaves = leaves || jumpsOut || stmt.kind == StmtKind::Return || stmt.kind == StmtKind::Throw;
        });
        return leaves;
    }

    /// Of a loop that counts from one constant to another.
    std::optional<int64_t> tripCount(const Stmt& loop, Start start) {
        const Expr* test = loop.expr;
        if (start.counter == nullptr || test == nullptr || test->kind != ExprKind::Binary) return std::nullopt;
        if (loop.syntax->expr->kind == syntax::ExprKind::Parenthesized) return std::nullopt;
        const bool isOnLeft = isVariable(test->operands[0], start.counter);
        if (!isOnLeft && !isVariable(test->operands[1], start.counter)) return std::nullopt;
        const std::optional<int64_t> first = knownInteger(function_, start.value);
        const std::optional<int64_t> limit = knownInteger(function_, test->operands[isOnLeft ? 1 : 0]);
        const std::optional<int64_t> stride = strideOf(function_, loop.step, start.counter);
        const auto op = static_cast<BinaryOp>(test->op);
        if (!first || !limit || !stride || op < BinaryOp::Less ||
            writes_.countWithin(start.counter, loop.body->range) > 0)
            return std::nullopt;

        const bool countsUp = (op == BinaryOp::Less || op == BinaryOp::LessEqual) == isOnLeft;
        const bool includesLimit = op == BinaryOp::LessEqual || op == BinaryOp::GreaterEqual;
        const int64_t distance = (countsUp ? *limit - *first : *first - *limit) + (includesLimit ? 1 : 0);
        const int64_t pace = countsUp ? *stride : -*stride;
        if (distance <= 0) return 0;
        return pace > 0 ? std::optional((distance + pace - 1) / pace) : std::nullopt;
    }

    Writes writes_;
    Decl* function_;
    Diagnostics& diagnostics_;
};

}  // namespace

void checkLoopBounds(const ValueGraph& graph, const Body& body, Diagnostics& diagnostics) {
    if (graph.repeatingLoops.empty()) return;
    HashMap<const Stmt*, const Stmt*> initializers;
    forEachStmt(body.root, [&](const Stmt& stmt) {
        const bool wrapsLoop =
            stmt.kind == StmtKind::Block && stmt.statements.size() == 2 && stmt.syntax == stmt.statements[1]->syntax;
        if (wrapsLoop) initializers[stmt.statements[1]] = stmt.statements[0];
    });
    LoopBounds bounds(graph, diagnostics);
    for (const Stmt* loop : graph.repeatingLoops) {
        if (loop->syntax != nullptr) bounds.check(*loop, initializers[loop]);
    }
}

}  // namespace slanglens::sema::flow
