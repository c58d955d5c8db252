// Symbolic integers. Sums and products become polynomials, so that `N + N` and `2 * N` are one term.
#include <algorithm>
#include <array>
#include <vector>

#include "sema/terms/normal_form.h"
#include "sema/types.h"

namespace slanglens::sema {
namespace {

/// Beyond this a product is left as it is written, since multiplying out grows exponentially.
constexpr size_t maxMonomials = 64;

struct Monomial {
    uint64_t coefficient = 1;
    std::vector<const Term*> factors;
};
using Polynomial = std::vector<Monomial>;

bool precedes(const Term* a, const Term* b);

bool listPrecedes(Terms a, Terms b) {
    return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end(), precedes);
}

/// An order that is the same in every run, as far as it can be seen in a message.
bool precedes(const Term* a, const Term* b) {
    if (a == b) return false;
    if (a->kind != b->kind) return a->kind < b->kind;
    if (a->op != b->op) return a->op < b->op;
    if (a->decl != b->decl)
        return a->decl->name == b->decl->name ? std::less<>()(a->decl, b->decl)
                                              : a->decl->name.text() < b->decl->name.text();
    if (a->value.payload != b->value.payload) return a->value.payload < b->value.payload;
    return listPrecedes(a->arguments, b->arguments);
}

Polynomial product(const Polynomial& left, const Polynomial& right) {
    Polynomial result;
    for (const Monomial& a : left) {
        for (const Monomial& b : right) {
            Monomial& both = result.emplace_back(Monomial{a.coefficient * b.coefficient, a.factors});
            both.factors.insert(both.factors.end(), b.factors.begin(), b.factors.end());
            std::sort(both.factors.begin(), both.factors.end(), precedes);
        }
    }
    return result;
}

Polynomial toPolynomial(const Term* term);

Polynomial combine(BinaryOp op, const Term* left, const Term* right) {
    Polynomial a = toPolynomial(left);
    Polynomial b = toPolynomial(right);
    if (op == BinaryOp::Multiply) {
        if (a.size() * b.size() > maxMonomials || left->depth + right->depth > maxMonomials)
            return {{1, {left, right}}};
        return product(a, b);
    }
    if (op == BinaryOp::Subtract) b = product(b, {{~uint64_t{0}, {}}});
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

Polynomial toPolynomial(const Term* term) {
    if (term->kind == TermKind::Constant && !isFloat(term->value.kind))
        return {{static_cast<uint64_t>(term->value.payload), {}}};
    const auto op = static_cast<BinaryOp>(term->op);
    if (term->kind == TermKind::Binary && op <= BinaryOp::Multiply) return combine(op, (*term)[0], (*term)[1]);
    return {{1, {term}}};
}

const Term* toTerm(Program& program, Polynomial polynomial) {
    const auto join = [&](BinaryOp op, const Term* left, const Term* right) {
        return left == nullptr
                   ? right
                   : intern(program, TermKind::Binary, nullptr, std::array{left, right}, static_cast<uint8_t>(op));
    };
    std::sort(polynomial.begin(), polynomial.end(), [](const Monomial& a, const Monomial& b) {
        return a.factors.size() != b.factors.size() ? a.factors.size() > b.factors.size()
                                                    : listPrecedes(a.factors, b.factors);
    });
    const Term* sum = nullptr;
    for (size_t at = 0; at < polynomial.size(); ++at) {
        const Monomial& monomial = polynomial[at];
        if (at + 1 < polynomial.size() && polynomial[at + 1].factors == monomial.factors) {
            polynomial[at + 1].coefficient += monomial.coefficient;
            continue;
        }
        if (monomial.coefficient == 0) continue;
        const bool subtracts = sum != nullptr && static_cast<int64_t>(monomial.coefficient) < 0;
        const auto coefficient = static_cast<int64_t>(subtracts ? 0 - monomial.coefficient : monomial.coefficient);
        const Term* item = coefficient != 1 || monomial.factors.empty() ? makeInteger(program, coefficient) : nullptr;
        for (const Term* factor : monomial.factors) item = join(BinaryOp::Multiply, item, factor);
        sum = join(subtracts ? BinaryOp::Subtract : BinaryOp::Add, sum, item);
    }
    return sum != nullptr ? sum : makeInteger(program, 0);
}

bool isReal(const Term* term) { return term->kind == TermKind::Constant && isFloat(term->value.kind); }

const Term* foldConstants(Program& program, BinaryOp op, Scalar left, Scalar right) {
    const bool isShift = op == BinaryOp::ShiftLeft || op == BinaryOp::ShiftRight;
    if (left.kind != right.kind && !isShift) {
        const ScalarKind larger = std::max(left.kind, right.kind);
        const ScalarKind common = isFloat(larger) || larger == ScalarKind::UInt64 ? larger : ScalarKind::Int64;
        left = convert(left, common);
        right = convert(right, common);
    }
    const std::optional<Scalar> result = evaluate(op, left, right);
    return result ? makeConstant(program, *result) : nullptr;
}

const Term* foldBinary(Program& program, BinaryOp op, const Term* left, const Term* right) {
    if (left->kind == TermKind::Constant && right->kind == TermKind::Constant)
        return foldConstants(program, op, left->value, right->value);
    if (left->kind == TermKind::Constant && (op == BinaryOp::And || op == BinaryOp::Or)) {
        return left->value.truth() == (op == BinaryOp::And) ? right : left;
    }
    if (op > BinaryOp::Multiply || isReal(left) || isReal(right)) return nullptr;
    return toTerm(program, combine(op, left, right));
}

}  // namespace

const Term* foldArithmetic(Program& program, TermKind kind, Terms arguments, uint8_t op) {
    const Term* first = arguments[0];
    // The side that is not taken may mean nothing, like the first element of an empty pack.
    if (kind == TermKind::Select && first->kind == TermKind::Constant) return arguments[first->value.truth() ? 1 : 2];
    if (std::any_of(arguments.begin(), arguments.end(), [](const Term* term) { return term->hasError; }))
        return errorType(program);
    if (kind == TermKind::Binary) return foldBinary(program, static_cast<BinaryOp>(op), first, arguments[1]);
    if (first->kind != TermKind::Constant) {
        const bool negates = kind == TermKind::Unary && static_cast<UnaryOp>(op) == UnaryOp::Negate;
        return negates ? foldBinary(program, BinaryOp::Subtract, makeInteger(program, 0), first) : nullptr;
    }
    if (kind == TermKind::Convert) return makeConstant(program, convert(first->value, static_cast<ScalarKind>(op)));
    return makeConstant(program, evaluate(static_cast<UnaryOp>(op), first->value));
}

}  // namespace slanglens::sema
