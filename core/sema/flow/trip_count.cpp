#include "sema/flow/trip_count.h"

#include <algorithm>

#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

/// It runs as the user types.
constexpr int64_t mostTrips = 4096;

class CounterRun {
public:
    CounterRun(Program& program, const Writes& writes, const Stmt& loop)
        : program_(program), writes_(writes), loop_(loop) {}

    std::optional<int64_t> run(const Stmt* initializer) {
        const Expr* change = nullptr;
        bool isKnown = loop_.expr != nullptr;
        forEachExpr(loop_.expr, [&](const Expr& expr) {
            if (expr.kind != ExprKind::Local || writesInLoop(expr.decl) == 0 || expr.decl == counter_) return;
            isKnown = isKnown && counter_ == nullptr;
            counter_ = expr.decl;
        });
        if (isKnown && counter_ != nullptr) change = changeOf(counter_);
        if (change == nullptr) return {};
        learn(loop_.expr, initializer);
        learn(change, initializer);

        for (int64_t trips = 0; trips < mostTrips && values_.contains(counter_); ++trips) {
            const std::optional<Scalar> goesOn =
                trips == 0 && loop_.testsLast ? Scalar::ofBool(true) : valueOf(loop_.expr);
            if (!goesOn || !goesOn->truth()) return goesOn ? std::optional(trips) : std::nullopt;
            current_ = values_.at(counter_);
            const std::optional<Scalar> next = valueOf(change->operands[1]);
            if (!next) break;
            values_[counter_] = *next;
        }
        return {};
    }

private:
    size_t writesInLoop(const Decl* variable) const {
        return writes_.countWithin(variable, loop_.testsLast ? loop_.range : loop_.expr->range.to(loop_.body->range));
    }

    /// The counter's only assignment, if every trip makes it.
    const Expr* changeOf(const Decl* counter) const {
        std::vector<const Expr*> candidates{loop_.step};
        bool continues = false;
        forEachStmt(loop_.body, [&](const Stmt& stmt) { continues |= stmt.kind == StmtKind::Continue; });
        for (const Stmt* stmt : loop_.body->kind == StmtKind::Block && !continues ? loop_.body->statements : Stmts()) {
            if (stmt->kind == StmtKind::Expression) candidates.push_back(stmt->expr);
        }
        for (const Expr* expr : writesInLoop(counter) == 1 ? candidates : std::vector<const Expr*>()) {
            const bool assigns = expr != nullptr && (expr->kind == ExprKind::Assign || expr->kind == ExprKind::Update);
            if (assigns && expr->operands[0]->kind == ExprKind::Local && expr->operands[0]->decl == counter)
                return expr;
        }
        return nullptr;
    }

    /// Notes the first value of each local in the expression that has only its declaration outside the loop.
    void learn(const Expr* root, const Stmt* initializer) {
        forEachExpr(root, [&](const Expr& local) {
            if (local.kind != ExprKind::Local || values_.contains(local.decl)) return;
            const Expr* first = nullptr;
            const Expr* set =
                initializer != nullptr && initializer->kind == StmtKind::Expression ? initializer->expr : nullptr;
            if (set != nullptr && set->kind == ExprKind::Assign && set->operands[0]->decl == local.decl) {
                first = set->operands[1];
            } else if (writes_.count(local.decl) == writesInLoop(local.decl) + 1) {
                first = writes_.initialValueOf(local.decl);
            }
            const bool varies = local.decl != counter_ && writesInLoop(local.decl) > 0;
            if (const std::optional<Scalar> value = first != nullptr && !varies ? constantOf(first) : std::nullopt)
                values_[local.decl] = *value;
        });
    }

    std::optional<Scalar> constantOf(const Expr* expr) const {
        const Term* value = foldConstant(program_, expr);
        const std::optional<ScalarKind> kind = scalarKindOf(expr->type);
        if (value == nullptr || value->kind != TermKind::Constant || !kind) return {};
        return convert(value->value, *kind);
    }

    std::optional<Scalar> valueOf(const Expr* expr) const {
        const std::optional<ScalarKind> kind = scalarKindOf(expr->type);
        if (!kind) return {};
        if (expr->kind == ExprKind::Current) return current_;
        if (expr->kind == ExprKind::Literal) return expr->value;
        if (expr->kind == ExprKind::Local && values_.contains(expr->decl)) return values_.at(expr->decl);
        if (expr->kind != ExprKind::Convert && expr->kind != ExprKind::Binary) return constantOf(expr);
        const std::optional<Scalar> left = valueOf(expr->operands[0]);
        if (!left || expr->kind == ExprKind::Convert) return left ? std::optional(convert(*left, *kind)) : std::nullopt;
        const std::optional<Scalar> right = valueOf(expr->operands[1]);
        return right ? evaluate(static_cast<BinaryOp>(expr->op), *left, *right) : std::nullopt;
    }

    Program& program_;
    const Writes& writes_;
    const Stmt& loop_;
    HashMap<const Decl*, Scalar> values_;
    const Decl* counter_ = nullptr;
    Scalar current_;
};

}  // namespace

Writes::Writes(const ValueGraph& graph) {
    for (const Node& node : graph.nodes) {
        if (node.kind == NodeKind::Write) places_[node.variable].push_back(node.range.first);
    }
    for (auto entry = places_.begin(); entry != places_.end(); ++entry) std::ranges::sort(entry.value());
    forEachStmt(bodyOf(graph.function)->root, [&](const Stmt& stmt) {
        if (stmt.kind == StmtKind::Variable) initialValues_[stmt.decl] = stmt.expr;
    });
}

std::span<const uint32_t> Writes::placesOf(const Decl* variable) const {
    const auto found = places_.find(variable);
    return found != places_.end() ? std::span(found->second) : std::span<const uint32_t>();
}

size_t Writes::countWithin(const Decl* variable, SourceRange range) const {
    const std::span<const uint32_t> places = placesOf(variable);
    const auto first = std::ranges::lower_bound(places, range.first);
    return static_cast<size_t>(std::upper_bound(first, places.end(), range.last) - first);
}

const Expr* Writes::initialValueOf(const Decl* variable) const {
    const auto found = initialValues_.find(variable);
    return found != initialValues_.end() ? found->second : nullptr;
}

std::optional<int64_t> runCounter(Program& program, const Writes& writes, const Stmt& loop, const Stmt* initializer) {
    return CounterRun(program, writes, loop).run(initializer);
}

}  // namespace slanglens::sema::flow
