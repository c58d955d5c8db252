// Following the paths through a body's statements.
#include <algorithm>
#include <optional>
#include <utility>

#include "sema/flow/value_tracker.h"
#include "sema/flow/walk.h"

namespace slanglens::sema::flow {
namespace {

/// Of a condition that has only literals.
std::optional<bool> knownTruth(Program& program, const Expr* condition) {
    if (condition == nullptr) return true;
    const auto isKnown = [](const auto& self, const Expr* expr) -> bool {
        const bool isOperator = expr->kind == ExprKind::Convert || expr->kind == ExprKind::Unary ||
                                expr->kind == ExprKind::Binary || expr->kind == ExprKind::ShortCircuit;
        return isOperator
                   ? std::ranges::all_of(expr->operands, [&](const Expr* operand) { return self(self, operand); })
                   : expr->kind == ExprKind::Literal;
    };
    if (withoutConversions(condition)->kind == ExprKind::Literal) return withoutConversions(condition)->value.truth();
    const Term* value = isKnown(isKnown, condition) ? foldConstant(program, condition) : nullptr;
    return value != nullptr && value->kind == TermKind::Constant ? std::optional(value->value.truth()) : std::nullopt;
}

class GraphBuilder {
public:
    explicit GraphBuilder(ValueGraph& graph) : graph_(graph), values_(graph) {}

    std::vector<Edge> build(const Body& body) {
        if (graph_.signature.self) addParameter(*graph_.signature.self, body.function);
        const Decls written = parametersOf(body.function);
        for (size_t index = 0; index < written.size() && index < graph_.signature.parameters.size(); ++index) {
            addParameter(graph_.signature.parameters[index], written[index]);
        }
        if (body.function->kind == DeclKind::Constructor) {
            addParameter({Name("this"), graph_.signature.result, Direction::Out}, body.function);
        }
        walk(body.root);
        graph_.reachesEnd = state().isReachable;
        const SourceRange whole = body.root->range;
        leave({whole.segment, whole.last, whole.last}, ValueTracker::constant);
        return std::move(values_.edges);
    }

private:
    /// The paths that have left a statement by `break`, and those that go on to its next trip.
    struct Jumps {
        State broken;
        State continued;
    };

    State& state() { return values_.state; }

    void addParameter(const SignatureParameter& parameter, Decl* variable) {
        const NodeKind kind = parameter.direction == Direction::Out ? NodeKind::Undefined : NodeKind::Parameter;
        const NodeId node =
            values_.add({.kind = kind, .range = variable->range, .variable = variable, .type = parameter.type});
        values_.declare(variable, node);
        graph_.parameters.push_back({parameter, node});
    }

    void leave(SourceRange range, NodeId result) {
        if (!std::exchange(state().isReachable, false)) return;
        const auto first = state().values.begin();
        graph_.exits.push_back({range, result, {first, first + static_cast<ptrdiff_t>(graph_.parameters.size())}});
    }

    void jump(State& target) {
        values_.merge(target, state());
        state().isReachable = false;
    }

    /// Adds the paths that break out of `stmt`, which has just ended.
    void land(const Stmt& stmt) {
        const auto found = jumps_.find(&stmt);
        if (found == jumps_.end()) return;
        values_.merge(state(), found->second.broken);
        jumps_.erase(found);
    }

    /// Stays on the paths where the condition holds, and returns the others.
    State branch(const Expr* condition) {
        State otherwise = state();
        ++values_.run;
        if (const std::optional<bool> truth = knownTruth(graph_.function->program(), condition))
            (*truth ? otherwise : state()).isReachable = false;
        return otherwise;
    }

    void walkIf(const Stmt& stmt) {
        const NodeId condition = values_.evaluate(stmt.expr);
        State other = branch(stmt.expr);
        walk(stmt.body);
        std::swap(state(), other);
        ++values_.run;
        walk(stmt.other);
        values_.merge(state(), other, condition);
    }

    void walkLoop(const Stmt& loop) {
        const bool isUnrolled = loop.kind == StmtKind::CompileTimeFor;
        const auto asksToUnroll = [](const syntax::Attribute& attribute) {
            return attribute.kind == AttributeKind::ForceUnroll;
        };
        const bool willUnroll =
            isUnrolled || (loop.syntax != nullptr && std::ranges::any_of(loop.syntax->attributes, asksToUnroll));
        ++values_.loopDepth;
        values_.unrolledDepth += willUnroll ? 1 : 0;
        if (isUnrolled) values_.declare(loop.decl, ValueTracker::constant);
        const std::vector<size_t> slots = values_.openLoop(loop);
        const State header = state();
        NodeId condition = loop.testsLast ? ValueTracker::constant : values_.evaluate(loop.expr);
        State after = isUnrolled ? state() : loop.testsLast ? State() : branch(loop.expr);
        walk(loop.body);
        values_.merge(state(), jumps_[&loop].continued);
        if (state().isReachable) values_.evaluate(loop.step);
        if (state().isReachable && loop.testsLast) {
            condition = values_.evaluate(loop.expr);
            after = branch(loop.expr);
        }
        if (state().isReachable) {
            for (const size_t slot : slots) {
                if (state().values[slot] == header.values[slot]) continue;
                values_.connect(state().values[slot], header.values[slot]);
                values_.connect(condition, header.values[slot], 1);
            }
            if (!isUnrolled) graph_.repeatingLoops.push_back(&loop);
        }
        state() = std::move(after);
        ++values_.run;
        --values_.loopDepth;
        values_.unrolledDepth -= willUnroll ? 1 : 0;
    }

    void walkSwitch(const Stmt& stmt) {
        values_.evaluate(stmt.expr);
        const bool fallsThrough = stmt.kind == StmtKind::Switch;
        const State entry = state();
        state().isReachable = false;
        bool isComplete = !fallsThrough;
        for (const Stmt* branch : stmt.statements) {
            isComplete = isComplete || branch->isDefault;
            values_.merge(state(), entry);
            for (const Stmt* child : branch->statements) walk(child);
            if (!fallsThrough) jump(jumps_[&stmt].broken);
        }
        if (!isComplete) values_.merge(state(), entry);
    }

    void walkCatch(const Stmt& stmt) {
        State outer = std::exchange(values_.thrown, {});
        walk(stmt.body);
        State after = std::exchange(state(), values_.thrown);
        // The error may be for a handler further out.
        values_.merge(values_.thrown, outer);
        if (stmt.decl != nullptr) values_.declare(stmt.decl, values_.add({.kind = NodeKind::Outside}));
        walk(stmt.other);
        values_.merge(state(), after);
    }

    void walkVariable(const Stmt& stmt) {
        if (stmt.expr != nullptr) return values_.define(stmt.decl, values_.evaluate(stmt.expr));
        values_.declare(stmt.decl, values_.add({.kind = NodeKind::Undefined,
                                                .range = stmt.decl->range,
                                                .variable = stmt.decl,
                                                .type = typeOf(stmt.decl)}));
    }

    void walk(const Stmt* stmt) {
        if (stmt == nullptr || !state().isReachable) return;
        const size_t slotCount = values_.slotCount();
        const auto first = static_cast<NodeId>(graph_.nodes.size());
        switch (stmt->kind) {
        case StmtKind::Variable: return walkVariable(*stmt);
        case StmtKind::Expression: values_.evaluate(stmt->expr); return;
        case StmtKind::Break: return jump(jumps_[stmt->target].broken);
        case StmtKind::Continue: return jump(jumps_[stmt->target].continued);
        case StmtKind::Return: return leave(stmt->range, values_.evaluate(stmt->expr));
        case StmtKind::Throw: values_.evaluate(stmt->expr); return jump(values_.thrown);
        case StmtKind::Discard: return;
        case StmtKind::IntrinsicAsm:
            graph_.isApproximate = true;
            state().isReachable = false;
            return;
        case StmtKind::Defer:
            graph_.isApproximate = true;
            walk(stmt->body);
            break;
        case StmtKind::If: walkIf(*stmt); break;
        case StmtKind::Loop:
        case StmtKind::CompileTimeFor: walkLoop(*stmt); break;
        case StmtKind::Switch:
        case StmtKind::TargetSwitch:
        case StmtKind::StageSwitch: walkSwitch(*stmt); break;
        case StmtKind::Catch: walkCatch(*stmt); break;
        case StmtKind::Block:
        case StmtKind::Case:
            for (const Stmt* child : stmt->statements) walk(child);
            break;
        }
        land(*stmt);
        values_.closeScope(slotCount);
        if (stmt->kind == StmtKind::Loop || stmt->kind == StmtKind::CompileTimeFor) values_.countAsSet(first);
    }

    ValueGraph& graph_;
    ValueTracker values_;
    HashMap<const Stmt*, Jumps> jumps_;
};

}  // namespace

std::vector<Edge> buildGraph(ValueGraph& graph, const Body& body) { return GraphBuilder(graph).build(body); }

}  // namespace slanglens::sema::flow
