#include "sema/flow/singular_points.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "sema/flow/quantity.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

/// A value may be used twice at each level, so each question may visit only so many.
constexpr int mostVisits = 200;
constexpr size_t mostZeros = 4;
/// What a threshold that is no constant is taken to be.
constexpr double smallThreshold = 1e-30;
/// A term under this is there to keep a sum from zero.
constexpr double largestEpsilon = 0.01;

bool isOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

bool isOperation(const ValueGraph& graph, NodeId node, ExprKind kind) {
    return graph.nodes[node].kind == NodeKind::Operation && graph.nodes[node].expr->kind == kind;
}

bool isUnary(const ValueGraph& graph, NodeId node, UnaryOp op) {
    return isOperation(graph, node, ExprKind::Unary) && static_cast<UnaryOp>(graph.nodes[node].expr->op) == op;
}

/// Through variables and conversions.
NodeId resolved(const ValueGraph& graph, NodeId node) {
    for (;;) {
        const NodeKind kind = graph.nodes[node].kind;
        const bool passes =
            kind == NodeKind::Read || kind == NodeKind::Write || isOperation(graph, node, ExprKind::Convert);
        if (!passes || graph.inputsOf(node).size() != 1) return node;
        node = graph.inputsOf(node)[0].from;
    }
}

std::optional<double> constantOperand(const ValueGraph& graph, NodeId node, size_t index) {
    const Expr* expr = withoutConversions(graph.nodes[node].expr->operands[index]);
    if (expr->kind == ExprKind::Construct && expr->operands.size() == 1) expr = expr->operands[0];
    const Term* value = foldConstant(graph.function->program(), expr);
    return value != nullptr && value->kind == TermKind::Constant ? std::optional(value->value.real()) : std::nullopt;
}

bool isSameValue(const ValueGraph& graph, NodeId left, NodeId right, int& visits) {
    left = resolved(graph, left);
    right = resolved(graph, right);
    const Node& one = graph.nodes[left];
    const Node& other = graph.nodes[right];
    if (left == right) return one.kind != NodeKind::Literal && one.kind != NodeKind::Constant;
    const bool isComputed =
        one.kind == NodeKind::Operation || one.kind == NodeKind::Result || one.kind == NodeKind::Outside;
    if (!isComputed || one.kind != other.kind || ++visits > mostVisits || one.expr == nullptr || other.expr == nullptr)
        return false;
    const Expr& a = *one.expr;
    const Expr& b = *other.expr;
    if (a.kind != b.kind || a.op != b.op || a.term != b.term || !std::ranges::equal(a.indices, b.indices) ||
        a.operands.size() != b.operands.size())
        return false;
    for (size_t i = 0; i < a.operands.size(); ++i) {
        const std::optional<double> constant = constantOperand(graph, left, i);
        if (constant ? constant != constantOperand(graph, right, i)
                     : !isSameValue(graph, operandOf(graph, left, i), operandOf(graph, right, i), visits))
            return false;
    }
    return true;
}

/// A choice, a floor or an added epsilon is the author's way to keep it off the edge.
bool hasBeenGuarded(const ValueGraph& graph, NodeId node) {
    const NodeKind kind = graph.nodes[node].kind;
    const std::string_view builtin = builtinAt(graph, node);
    // What a loop carries, such as a sum of weights, has an input from later on, and is no choice.
    if (kind == NodeKind::Merge)
        return std::ranges::none_of(graph.inputsOf(node), [&](const Edge& edge) { return edge.from > node; });
    if (kind == NodeKind::Literal || kind == NodeKind::Constant || isOperation(graph, node, ExprKind::Conditional) ||
        isOneOf(builtin, {"select", "exp", "exp2", "cosh"}))
        return true;
    if (builtin == "max") return constantOperand(graph, node, 0) != 0 && constantOperand(graph, node, 1) != 0;
    if (builtin == "clamp") return constantOperand(graph, node, 1).value_or(1) > 0;
    if (!isBinary(graph, node, BinaryOp::Add)) return false;
    return std::ranges::any_of(std::array<size_t, 2>{0, 1}, [&](size_t index) {
        const double term = constantOperand(graph, node, index).value_or(0);
        const std::string_view rest = builtinAt(graph, resolved(graph, operandOf(graph, node, 1 - index)));
        return term > 0 && (term < largestEpsilon || isOneOf(rest, {"abs", "length", "sqrt", "exp", "distance"}));
    });
}

/// The values of which any one, by being zero, makes this one zero.
void addZeros(const ValueGraph& graph, NodeId node, std::vector<NodeId>& zeros, int& visits) {
    node = resolved(graph, node);
    if (++visits > mostVisits || zeros.size() == mostZeros || std::ranges::count(zeros, node) > 0 ||
        hasBeenGuarded(graph, node))
        return;
    const std::string_view builtin = builtinAt(graph, node);
    const bool isSquare =
        builtin == "dot" && isSameValue(graph, operandOf(graph, node, 0), operandOf(graph, node, 1), visits);
    const bool isProduct = isBinary(graph, node, BinaryOp::Multiply);
    const bool passes =
        isSquare || isProduct || isUnary(graph, node, UnaryOp::Negate) || isOneOf(builtin, {"abs", "length", "sqrt"});
    if (!passes) return zeros.push_back(node);
    for (size_t i = 0; i < (isProduct ? 2U : 1U); ++i) {
        if (!constantOperand(graph, node, i)) addZeros(graph, operandOf(graph, node, i), zeros, visits);
    }
}

class Evaluator {
public:
    Evaluator(const ValueGraph& graph, const SingularPoint& point, const std::function<bool(NodeId)>& isSpoiled)
        : graph_(graph), point_(point), isSpoiled_(isSpoiled) {}

    std::optional<bool> truthOf(NodeId node) {
        node = resolved(graph_, node);
        if (++visits_ > mostVisits) return {};
        const auto part = [&](size_t index) { return truthOf(operandOf(graph_, node, index)); };
        const std::string_view builtin = builtinAt(graph_, node);
        if (builtin == "all" || builtin == "any") return part(0);
        if (isOneOf(builtin, {"isnan", "isinf", "isfinite"}))
            return isSpoiled_(operandOf(graph_, node, 0)) ? std::optional(builtin != "isfinite") : std::nullopt;
        if (isUnary(graph_, node, UnaryOp::Not)) {
            const std::optional<bool> inner = part(0);
            return inner ? std::optional(!*inner) : std::nullopt;
        }
        if (!isOperation(graph_, node, ExprKind::Binary) && !isOperation(graph_, node, ExprKind::ShortCircuit))
            return {};
        const auto op = static_cast<BinaryOp>(graph_.nodes[node].expr->op);
        if (op != BinaryOp::And && op != BinaryOp::Or) return isComparison(op) ? compare(node, op) : std::nullopt;
        const bool settling = op == BinaryOp::Or;
        const std::array parts{part(0), part(1)};
        if (parts[0] == settling || parts[1] == settling) return settling;
        return parts[0] && parts[1] ? std::optional(!settling) : std::nullopt;
    }

private:
    std::optional<bool> compare(NodeId node, BinaryOp op) {
        std::array sides{valueOf(operandOf(graph_, node, 0)), valueOf(operandOf(graph_, node, 1))};
        if (!sides[0] && !sides[1]) return {};
        for (size_t i = 0; i < sides.size(); ++i) {
            if (!sides[i]) sides[i] = constantOperand(graph_, node, i);
            if (!sides[i] && point_.value == 0 && isSetting(operandOf(graph_, node, i))) sides[i] = smallThreshold;
        }
        if (!sides[0] || !sides[1]) return {};
        return evaluate(op, Scalar::ofReal(ScalarKind::Double, *sides[0]),
                        Scalar::ofReal(ScalarKind::Double, *sides[1]))
            ->truth();
    }

    /// A parameter, a global, or a local that holds a literal.
    bool isSetting(NodeId node) const {
        const NodeKind kind = graph_.nodes[resolved(graph_, node)].kind;
        return kind == NodeKind::Parameter || kind == NodeKind::Outside || kind == NodeKind::Literal;
    }

    /// Nothing unless the point decides it.
    std::optional<double> valueOf(NodeId node) {
        node = resolved(graph_, node);
        if (std::ranges::any_of(point_.causes, [&](NodeId cause) { return isSameValue(graph_, cause, node, visits_); }))
            return point_.value;
        if (++visits_ > mostVisits) return {};
        const auto part = [&](size_t index) { return valueOf(operandOf(graph_, node, index)); };
        const std::string_view builtin = builtinAt(graph_, node);
        if (isBinary(graph_, node, BinaryOp::Multiply) || builtin == "dot")
            return part(0) == 0 || part(1) == 0 ? std::optional(0.0) : std::nullopt;
        const bool isSize = isOneOf(builtin, {"abs", "length", "sqrt"});
        const bool isNegation = isUnary(graph_, node, UnaryOp::Negate);
        if (!isSize && !isNegation && !isOperation(graph_, node, ExprKind::Swizzle)) return {};
        const std::optional<double> inner = part(0);
        return !inner ? inner : isSize ? std::abs(*inner) : isNegation ? -*inner : *inner;
    }

    const ValueGraph& graph_;
    const SingularPoint& point_;
    const std::function<bool(NodeId)>& isSpoiled_;
    int visits_ = 0;
};

/// The two operands of `atan2`, and the vector of which both are components.
std::vector<NodeId> causesOfOrigin(const ValueGraph& graph, NodeId node) {
    std::vector causes{resolved(graph, operandOf(graph, node, 0)), resolved(graph, operandOf(graph, node, 1))};
    if (std::ranges::any_of(causes, [&](NodeId each) { return hasBeenGuarded(graph, each); })) return {};
    int visits = 0;
    if (std::ranges::all_of(causes, [&](NodeId each) { return isOperation(graph, each, ExprKind::Swizzle); }) &&
        isSameValue(graph, operandOf(graph, causes[0], 0), operandOf(graph, causes[1], 0), visits))
        causes.push_back(operandOf(graph, causes[0], 0));
    return causes;
}

}  // namespace

std::string_view builtinAt(const ValueGraph& graph, NodeId node) {
    const Node& result = graph.nodes[node];
    const Decl* callee =
        result.kind == NodeKind::Result && result.expr->kind == ExprKind::Call ? result.expr->term->decl : nullptr;
    return callee != nullptr && isInLibrary(callee) && !result.expr->operands.empty() ? callee->name.text() : "";
}

NodeId operandOf(const ValueGraph& graph, NodeId node, size_t index) {
    if (graph.nodes[node].kind == NodeKind::Result) node = graph.inputsOf(node)[0].from;
    const std::span<const Edge> inputs = graph.inputsOf(node);
    const auto found = std::ranges::find(inputs, index, &Edge::operand);
    return found != inputs.end() ? found->from : 0;
}

bool isBinary(const ValueGraph& graph, NodeId node, BinaryOp op) {
    return isOperation(graph, node, ExprKind::Binary) && static_cast<BinaryOp>(graph.nodes[node].expr->op) == op;
}

std::vector<SingularPoint> singularPointsOf(const ValueGraph& graph, NodeId node) {
    const std::string_view builtin = builtinAt(graph, node);
    const bool divides = isBinary(graph, node, BinaryOp::Divide) && !isIntegral(graph.nodes[node].type);
    if (!divides && builtin.empty()) return {};
    const size_t index = divides || builtin == "atan2" ? 1 : 0;
    const Expr* expr = withoutConversions(graph.nodes[node].expr->operands[index]);
    const NodeId operand = resolved(graph, operandOf(graph, node, index));
    std::vector<SingularPoint> points;
    if (divides || isOneOf(builtin, {"log", "log2", "log10", "rsqrt", "normalize"})) {
        std::vector<NodeId> zeros;
        int visits = 0;
        if (!constantOperand(graph, node, index)) addZeros(graph, operand, zeros, visits);
        for (const NodeId zero : zeros)
            points.push_back({node, expr, 1, divides ? "the divisor is 0" : "the operand is 0", {zero}});
    } else if (builtin == "atan2") {
        points.push_back({node, expr, 1, "both operands are 0", causesOfOrigin(graph, node)});
    } else if (isOneOf(builtin, {"asin", "acos", "atanh"}) && !hasBeenGuarded(graph, operand)) {
        points.push_back({node, expr, 0, "the operand is 1", {operand}, 1});
        points.push_back({node, expr, 0, "the operand is -1", {operand}, -1});
    } else if (builtin == "sqrt" &&
               (isBinary(graph, operand, BinaryOp::Subtract) || graph.nodes[operand].kind == NodeKind::Parameter)) {
        points.push_back({node, expr, 1, "the operand is negative", {operand}, -1, true});
    }
    return points;
}

std::optional<bool> truthAt(const ValueGraph& graph, const SingularPoint& point, NodeId condition,
                            const std::function<bool(NodeId)>& isSpoiled) {
    return point.causes.empty() ? std::nullopt : Evaluator(graph, point, isSpoiled).truthOf(condition);
}

}  // namespace slanglens::sema::flow
