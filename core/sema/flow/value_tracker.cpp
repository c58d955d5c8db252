#include "sema/flow/value_tracker.h"

#include <algorithm>
#include <utility>

#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {

ValueTracker::ValueTracker(ValueGraph& graph) : graph_(graph) {
    add({});
    add({.kind = NodeKind::Literal});
}

NodeId ValueTracker::add(Node node) {
    node.isUnderNoDiff = isUnderNoDiff_;
    node.run = run;
    node.loopDepth = static_cast<uint8_t>(std::min(loopDepth, UINT8_MAX));
    node.unrolledDepth = static_cast<uint8_t>(std::min(unrolledDepth, UINT8_MAX));
    hasUndefined_ = hasUndefined_ || node.kind == NodeKind::Undefined;
    graph_.nodes.push_back(node);
    return static_cast<NodeId>(graph_.nodes.size() - 1);
}

void ValueTracker::declare(Decl* variable, NodeId value) {
    slots_[variable] = declared_.size();
    declared_.push_back(variable);
    state.values.resize(declared_.size(), constant);
    state.values.back() = value;
}

void ValueTracker::define(Decl* variable, NodeId value) {
    const NodeId node =
        add({.kind = NodeKind::Write, .range = variable->range, .variable = variable, .type = typeOf(variable)});
    connect(value, node);
    declare(variable, node);
}

void ValueTracker::closeScope(size_t slotCount) {
    for (; declared_.size() > slotCount; declared_.pop_back()) slots_.erase(declared_.back());
    state.values.resize(slotCount, constant);
}

void ValueTracker::merge(State& into, const State& other, NodeId condition) {
    ++run;
    if (!other.isReachable) return;
    if (!into.isReachable) {
        into = other;
        return;
    }
    for (size_t slot = 0; slot < std::min(into.values.size(), other.values.size()); ++slot) {
        if (into.values[slot] == other.values[slot]) continue;
        const NodeId node = add({.kind = NodeKind::Merge});
        connect(std::exchange(into.values[slot], node), node);
        connect(other.values[slot], node);
        if (condition != constant) connect(condition, node, 1);
    }
}

std::vector<size_t> ValueTracker::openLoop(const Stmt& loop) {
    std::vector<size_t> slots;
    const auto firstMerge = static_cast<NodeId>(graph_.nodes.size());
    forEachExpr(&loop, [&](const Expr& expr) {
        NodeId* value = expr.isMutable ? valueOf(variableOf(expr)) : nullptr;
        if (value == nullptr || *value >= firstMerge) return;
        const NodeId node = add({.kind = NodeKind::Merge});
        connect(std::exchange(*value, node), node);
        slots.push_back(static_cast<size_t>(value - state.values.data()));
    });
    return slots;
}

void ValueTracker::countAsSet(NodeId first) {
    const auto end = static_cast<NodeId>(graph_.nodes.size());
    for (NodeId id = first; id < end && hasUndefined_; ++id) {
        NodeId* value = graph_.nodes[id].kind == NodeKind::Write ? valueOf(graph_.nodes[id].variable) : nullptr;
        if (value == nullptr || *value >= end) continue;
        const NodeId node = add({.kind = NodeKind::Merge, .countsAsSet = true});
        connect(std::exchange(*value, node), node);
    }
}

NodeId* ValueTracker::valueOf(const Decl* variable) {
    const auto found = variable != nullptr ? slots_.find(variable) : slots_.end();
    if (found == slots_.end()) return nullptr;
    if (found->second >= state.values.size()) state.values.resize(declared_.size(), constant);
    return &state.values[found->second];
}

Decl* ValueTracker::variableOf(const Expr& expr) const {
    return expr.kind == ExprKind::This ? graph_.function : expr.kind == ExprKind::Local ? expr.decl : nullptr;
}

const Expr* ValueTracker::aliasOf(const Expr& expr) const {
    const auto found = expr.kind == ExprKind::Local ? aliases_.find(expr.decl) : aliases_.end();
    return found != aliases_.end() ? found->second : nullptr;
}

NodeId ValueTracker::operation(const Expr& expr, NodeKind kind) {
    const NodeId node =
        add({.kind = kind, .isBorrowed = isBorrowing_, .range = expr.range, .expr = &expr, .type = expr.type});
    for (size_t index = 0; index < expr.operands.size(); ++index) connect(evaluate(expr.operands[index]), node, index);
    graph_.nodes[node].run = run;
    return node;
}

NodeId ValueTracker::read(const Expr& expr) {
    const NodeId* value = valueOf(variableOf(expr));
    if (value == nullptr) return operation(expr, NodeKind::Outside);
    const NodeId node = add({.kind = NodeKind::Read,
                             .isBorrowed = isBorrowing_,
                             .range = expr.range,
                             .expr = &expr,
                             .variable = variableOf(expr),
                             .type = expr.type});
    connect(*value, node);
    return node;
}

NodeId ValueTracker::call(const Expr& expr) {
    const bool mayWrite =
        expr.kind == ExprKind::Call && std::any_of(expr.operands.begin(), expr.operands.end(), [](const Expr* operand) {
            return operand->isMutable || operand->kind == ExprKind::Aggregate || enclosingPlace(*operand) != nullptr;
        });
    const std::vector<SignatureParameter> parameters =
        mayWrite ? operandsOf(expr.term) : std::vector<SignatureParameter>();
    const auto directionAt = [&](size_t index) {
        return index < parameters.size() ? parameters[index].direction : Direction::In;
    };

    const NodeId node = add({.kind = NodeKind::Call, .range = expr.range, .expr = &expr});
    for (size_t index = 0; index < expr.operands.size(); ++index) {
        if (directionAt(index) == Direction::Out) {
            prepare(*expr.operands[index]);
            continue;
        }
        const bool wasBorrowing = std::exchange(isBorrowing_, isBorrowing_ || directionAt(index) != Direction::In);
        connect(evaluate(expr.operands[index]), node, index);
        isBorrowing_ = wasBorrowing;
    }
    for (size_t index = 0; index < expr.operands.size(); ++index) {
        if (directionAt(index) == Direction::In || directionAt(index) == Direction::ConstRef) continue;
        const Expr* place = expr.operands[index];
        const NodeId output =
            add({.kind = NodeKind::Output, .range = place->range, .expr = place, .type = place->type});
        connect(node, output, index);
        write(*place, output);
    }
    const NodeId result = add({.kind = NodeKind::Result, .range = expr.range, .expr = &expr, .type = expr.type});
    connect(node, result);
    return result;
}

/// `?:`, `&&` and `||`, whose later operands may not run.
NodeId ValueTracker::conditional(const Expr& expr) {
    const NodeId node = add({.kind = NodeKind::Operation, .range = expr.range, .expr = &expr, .type = expr.type});
    connect(evaluate(expr.operands[0]), node);
    State other = state;
    ++run;
    connect(evaluate(expr.operands[1]), node, 1);
    std::swap(state, other);
    ++run;
    if (expr.operands.size() > 2) connect(evaluate(expr.operands[2]), node, 2);
    merge(state, other);
    countAsSet(node);
    return node;
}

void ValueTracker::bind(const Expr& let) {
    const bool wasBorrowing = std::exchange(isBorrowing_, isBorrowing_ || let.op == 1);
    declare(let.decl, evaluate(let.operands[0]));
    isBorrowing_ = wasBorrowing;
    if (let.op == 1) aliases_[let.decl] = let.operands[0];
}

void ValueTracker::prepare(const Expr& place) {
    if (place.kind == ExprKind::Let) bind(place);
    const Expr* outer = enclosingPlace(place);
    for (const Expr* operand : place.operands) {
        if (operand == outer || place.kind == ExprKind::Aggregate) {
            prepare(*operand);
        } else if (place.kind != ExprKind::Let) {
            evaluate(operand);
        }
    }
}

void ValueTracker::write(const Expr& place, NodeId value) {
    if (place.kind == ExprKind::Aggregate) {
        for (const Expr* part : place.operands) write(*part, value);
        return;
    }
    const Expr* root = &place;
    bool isWhole = true;
    while (const Expr* outer = aliasOf(*root) != nullptr ? aliasOf(*root) : enclosingPlace(*root)) {
        isWhole = isWhole && root->kind == ExprKind::Convert;
        root = outer;
    }
    NodeId* old = valueOf(variableOf(*root));
    const NodeId node = add({.kind = NodeKind::Write,
                             .range = root->range,
                             .expr = &place,
                             .variable = old != nullptr ? variableOf(*root) : nullptr,
                             .type = root->type});
    connect(value, node);
    if (old == nullptr) return;
    if (!isWhole) connect(*old, node, 1);
    *old = node;
}

NodeId ValueTracker::evaluate(const Expr* expr) {
    if (expr == nullptr) return constant;
    switch (expr->kind) {
    case ExprKind::Literal: return literal;
    case ExprKind::Constant: return expr->term->kind == TermKind::Constant ? literal : constant;
    case ExprKind::Zero:
    case ExprKind::DefaultArgument: return scalarKindOf(expr->type) ? literal : constant;
    case ExprKind::String:
    case ExprKind::Default: return constant;
    case ExprKind::Local:
    case ExprKind::This: return read(*expr);
    case ExprKind::Global:
    case ExprKind::Dereference: return operation(*expr, NodeKind::Outside);
    case ExprKind::Call:
    case ExprKind::Storage: return call(*expr);
    case ExprKind::Conditional:
    case ExprKind::ShortCircuit: return conditional(*expr);
    case ExprKind::Current: return current_;
    case ExprKind::Assign:
    case ExprKind::Update: {
        if (expr->kind == ExprKind::Assign) prepare(*expr->operands[0]);
        const NodeId outer =
            std::exchange(current_, expr->kind == ExprKind::Update ? evaluate(expr->operands[0]) : current_);
        const NodeId value = evaluate(expr->operands[1]);
        current_ = outer;
        write(*expr->operands[0], value);
        return value;
    }
    case ExprKind::Sequence: {
        NodeId last = constant;
        for (const Expr* operand : expr->operands) last = evaluate(operand);
        return last;
    }
    case ExprKind::Let: bind(*expr); return evaluate(expr->operands[1]);
    case ExprKind::NoDiff: {
        const bool wasUnder = std::exchange(isUnderNoDiff_, true);
        const NodeId node = operation(*expr);
        isUnderNoDiff_ = wasUnder;
        return node;
    }
    case ExprKind::Try: {
        const NodeId value = evaluate(expr->operands[0]);
        merge(thrown, state);
        return value;
    }
    case ExprKind::AddressOf:
    case ExprKind::SpirvAsm:
    case ExprKind::CallValue:
        graph_.isApproximate = true;
        return operation(*expr, expr->kind == ExprKind::CallValue ? NodeKind::Operation : NodeKind::Outside);
    default: return operation(*expr);
    }
}

}  // namespace slanglens::sema::flow
