#include "sema/decls/constraint_order.h"

#include <algorithm>

#include "sema/decls/declare.h"

namespace slanglens::sema {
namespace {

class Mentions {
public:
    explicit Mentions(Decls parameters) : parameters_(parameters) {}

    void add(const syntax::Expr* expr) {
        if (expr == nullptr) return;
        if (expr->kind == syntax::ExprKind::Identifier && isParameter(expr->name)) names_.insert(expr->name);
        const bool isMember = expr->kind == syntax::ExprKind::Member || expr->kind == syntax::ExprKind::StaticMember;
        // An alias before the dot may stand for any parameter.
        if (isMember && !isParameter(rootOf(expr))) isEverything_ = true;
        for (const syntax::Expr* operand : expr->operands) add(operand);
    }

    bool cover(Decl* constraint) const {
        const DeclState& state = stateOf(constraint);
        if (isEverything_) return true;
        if (state.constraint == nullptr) return state.origin == nullptr || names_.contains(state.origin->name);
        const bool isEquality = state.constraint->kind == syntax::Constraint::Kind::Equals;
        return cover(state.constraint->subject) || (isEquality && cover(state.constraint->bound));
    }

    size_t count() const { return names_.size() + (isEverything_ ? 1 : 0); }

private:
    static Name rootOf(const syntax::Expr* expr) {
        while (!expr->operands.empty()) expr = expr->operands[0];
        return expr->name;
    }
    bool isParameter(Name name) const { return std::ranges::find(parameters_, name, &Decl::name) != parameters_.end(); }
    bool cover(const syntax::Expr* side) const {
        return side == nullptr || !isParameter(rootOf(side)) || names_.contains(rootOf(side));
    }

    Decls parameters_;
    HashSet<Name> names_;
    bool isEverything_ = false;
};

}  // namespace

bool mayDependOn(Decl* constraint, Decl* sibling) {
    const Decls parameters = genericParameters(constraint);
    Mentions mentions(parameters);
    const auto addSides = [&](Decl* each) {
        const DeclState& state = stateOf(each);
        if (state.constraint != nullptr) mentions.add(state.constraint->subject);
        mentions.add(state.bound);
    };
    addSides(constraint);
    for (size_t before = 0; before != mentions.count() && !mentions.cover(sibling);) {
        before = mentions.count();
        for (Decl* other : parameters) {
            if (other->kind == DeclKind::Constraint && mentions.cover(other)) addSides(other);
        }
    }
    return mentions.cover(sibling);
}

}  // namespace slanglens::sema
