#include "sema/flow/opened_values.h"

#include <algorithm>
#include <deque>
#include <optional>

#include "base/diagnostics/opened_types.h"
#include "base/diagnostics/slangc_faults.h"
#include "base/hash.h"
#include "sema/flow/walk.h"
#include "sema/no_diff.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

bool isInterfaceVariable(const Expr& expr) {
    return expr.kind == ExprKind::Local && expr.decl->kind == DeclKind::Variable && !expr.decl->name.empty() &&
           isInterfaceType(expr.type);
}

/// Code that may not run, or may run again or later.
struct Region {
    enum class Kind : uint8_t { Branch, Loop, Defer };
    Kind kind;
    const Region* outer;
};

bool isInside(const Region* inner, const Region* region) {
    while (inner != nullptr && inner != region) inner = inner->outer;
    return inner == region;
}

bool isDeferred(const Region* region) {
    return region != nullptr && (region->kind == Region::Kind::Defer || isDeferred(region->outer));
}

struct Use {
    size_t order = 0;
    const Region* region = nullptr;
    SourceRange range;
};

/// slangc finds a variable's type where it is first opened, and keeps that until the text assigns to it with `=`.
struct History {
    std::optional<Use> first;
    /// The later uses that go by the kept type.
    std::vector<Use> calls;
    /// Since the first use.
    std::vector<Use> writes;
    bool isAssigned = false;
    bool isPassedAsOutput = false;

    bool isStale(const Use& call) const {
        for (const Region* region = first->region; !isInside(call.region, region); region = region->outer) {
            if (isPassedAsOutput || isDeferred(region)) return true;
        }
        return std::ranges::any_of(writes, [&](const Use& write) { return comesBetween(write, call); });
    }

    bool comesBetween(const Use& write, const Use& call) const {
        for (const Region* region = call.region; !isInside(first->region, region); region = region->outer) {
            if (region->kind == Region::Kind::Defer) return true;
            if (region->kind == Region::Kind::Loop && isInside(write.region, region)) return true;
        }
        return write.order < call.order;
    }
};

class Walker {
public:
    Walker(bool isLambda, Diagnostics& diagnostics) : isLambda_(isLambda), diagnostics_(diagnostics) {}

    void walk(const Stmt* stmt) {
        if (stmt == nullptr) return;
        const Region* outer = region_;
        if (stmt->kind == StmtKind::Loop) enter(Region::Kind::Loop);
        if (stmt->kind == StmtKind::Defer) enter(Region::Kind::Defer);
        if (stmt->kind == StmtKind::Case) enter(Region::Kind::Branch);
        firstTemporary_ = nullptr;
        walk(stmt->expr);
        if (firstTemporary_ != nullptr && isGivenList(*stmt)) {
            diagnostics_.report(firstTemporary_->range, diag::listOpensInterface);
        } else if (firstTemporary_ != nullptr && isLambda_) {
            diagnostics_.report(firstTemporary_->range, diag::slangcCrashesOnLambdaDispatch);
        }
        walk(stmt->step);
        for (const Stmt* branch : {stmt->body, stmt->other}) {
            const Region* around = region_;
            if (branch != nullptr && !stmt->testsLast) enter(Region::Kind::Branch);
            walk(branch);
            region_ = around;
        }
        for (const Stmt* inner : stmt->statements) walk(inner);
        region_ = outer;
    }

    void reportStaleTypes() {
        for (const Decl* variable : variables_) {
            const History& history = histories_.at(variable);
            const auto stale =
                std::ranges::find_if(history.calls, [&](const Use& use) { return history.isStale(use); });
            if (stale == history.calls.end()) continue;
            diagnostics_.report(stale->range, diag::slangcKeepsOpenedType, variable->name)
                .note(history.first->range, "it finds the type here");
        }
    }

private:
    static bool isGivenList(const Stmt& stmt) {
        const syntax::Expr* written = nullptr;
        if (stmt.kind == StmtKind::Variable && stmt.decl->syntax != nullptr) written = stmt.decl->syntax->initializer;
        if (stmt.kind == StmtKind::Return && stmt.syntax != nullptr) written = stmt.syntax->expr;
        return written != nullptr && written->kind == syntax::ExprKind::InitializerList;
    }

    void enter(Region::Kind kind) { region_ = &regions_.emplace_back(Region{kind, region_}); }

    void walk(const Expr* expr) {
        if (expr == nullptr) return;
        const size_t start = order_;
        const bool branches = expr->kind == ExprKind::Conditional || expr->kind == ExprKind::ShortCircuit;
        for (size_t index = 0; index < expr->operands.size(); ++index) {
            const Region* outer = region_;
            if (branches && index > 0) enter(Region::Kind::Branch);
            walk(expr->operands[index]);
            if (const Expr* value = openedOperand(*expr, index)) noteOpening(*expr, *value);
            region_ = outer;
        }
        for (size_t index = 0; index < expr->operands.size(); ++index) {
            const Expr& operand = *expr->operands[index];
            if (!isInterfaceVariable(operand) || !writesOperand(*expr, index)) continue;
            History& history = historyOf(operand);
            (expr->kind == ExprKind::Assign ? history.isAssigned : history.isPassedAsOutput) = true;
            if (history.first) history.writes.push_back(useAt(operand));
        }
        // A method gets its `this` after the arguments, which may have replaced it.
        const Expr* self = expr->kind == ExprKind::Call && !expr->operands.empty() ? expr->operands[0] : nullptr;
        if (self != nullptr && self->type->kind == TermKind::Opened && !self->operands.empty() &&
            isInterfaceVariable(*self->operands[0])) {
            History& history = historyOf(*self->operands[0]);
            if (history.first && !history.isAssigned && !history.writes.empty() && history.writes.back().order > start)
                history.calls.push_back(useAt(*self));
        }
    }

    void noteOpening(const Expr& user, const Expr& value) {
        if (value.kind == ExprKind::Global && value.term->decl->has(syntax::Modifier::Const)) return;
        if (!isInterfaceVariable(value) || historyOf(value).isAssigned) {
            // The elements of a list are no operands, though we pass them to a constructor.
            const bool isElement = user.syntax == nullptr || user.syntax->kind == syntax::ExprKind::InitializerList;
            if (firstTemporary_ == nullptr && !(user.kind == ExprKind::Call && isElement)) firstTemporary_ = &value;
            return;
        }
        if (!value.isMutable || user.kind == ExprKind::Is || user.kind == ExprKind::As) return;
        History& history = historyOf(value);
        if (!history.first) {
            history.first = useAt(value);
        } else if (user.kind == ExprKind::Open || user.kind == ExprKind::Let) {
            history.calls.push_back(useAt(value));
        }
    }

    History& historyOf(const Expr& variable) {
        if (!histories_.contains(variable.decl)) variables_.push_back(variable.decl);
        return histories_[variable.decl];
    }

    Use useAt(const Expr& expr) { return {++order_, region_, expr.range}; }

    bool isLambda_;
    Diagnostics& diagnostics_;
    std::deque<Region> regions_;
    const Region* region_ = nullptr;
    size_t order_ = 0;
    /// The first value in the current statement that slangc needs a temporary to open.
    const Expr* firstTemporary_ = nullptr;
    HashMap<const Decl*, History> histories_;
    std::vector<const Decl*> variables_;
};

}  // namespace

const Expr* openedOperand(const Expr& expr, size_t index) {
    const Expr* value = withoutConversions(expr.operands[index]);
    if (!isInterfaceType(value->type) || value->kind == ExprKind::Erase) return nullptr;
    switch (expr.kind) {
    case ExprKind::Let: return index == 0 && expr.operands[1]->kind == ExprKind::Open ? value : nullptr;
    // A temporary has been counted at its Let.
    case ExprKind::Open: return value->decl->name.empty() ? nullptr : value;
    case ExprKind::Call: return writesOperand(expr, index) ? nullptr : value;
    case ExprKind::CallValue:
    case ExprKind::Is:
    case ExprKind::As:
    case ExprKind::Sequence: return value;
    default: return nullptr;
    }
}

void checkOpenedValues(const Body& body, Diagnostics& diagnostics) {
    Walker walker(isClosure(body.function->parent), diagnostics);
    walker.walk(body.root);
    walker.reportStaleTypes();
}

}  // namespace slanglens::sema::flow
