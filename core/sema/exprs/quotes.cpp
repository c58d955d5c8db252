#include "sema/exprs/quotes.h"

#include "sema/exprs/expressions.h"
#include "sema/exprs/generics.h"
#include "sema/exprs/members.h"
#include "sema/exprs/names.h"
#include "sema/exprs/overloads.h"

namespace slanglens::sema::exprs {
namespace {

struct Quote : syntax::Expr {
    const Term* term = nullptr;
    Found member;
};

/// No identifier can be spelled this way.
Name quoteName() {
    static const Name name("<quoted>");
    return name;
}

Quote* makeQuote(Unit& unit) {
    Quote* quote = unit.arena.make<Quote>();
    quote->kind = syntax::ExprKind::Identifier;
    quote->name = quoteName();
    return quote;
}

Operand checkQuotedMember(Context& context, const Quote& quote) {
    Group group;
    group.name = quote.member.decl->name;
    group.candidates = {quote.member};
    group.candidates[0].isAccessible = true;
    if (!quote.operands.empty()) {
        const Operand base = check(context, quote.operands[0]);
        if (base.isError()) return base;
        group.self = base.value;
    }
    return resolveName(context, std::move(group), quote.range);
}

Operand checkQuotedReference(Context& context, const Term* term) {
    Group group;
    for (; term->kind != TermKind::Ref; term = (*term)[0])
        group.derivatives.insert(group.derivatives.begin(), {term->kind, {}});
    group.name = term->decl->name;
    group.mayUseThis = true;
    Found found{term->decl, term->arguments};
    if (const Type owner = thisTypeOf(term->decl)) found.owner = substitute(context.program, owner, term->arguments);
    if (!isCallable(term->decl)) return referTo(context, group, found, term->arguments, {});
    group.candidates = {found};
    return Operand::ofGroup(context.scratch.make<Group>(std::move(group)), {});
}

}  // namespace

bool isQuote(const syntax::Expr& expr) { return expr.name == quoteName(); }

Operand checkQuote(Context& context, const syntax::Expr& expr) {
    const auto& quote = static_cast<const Quote&>(expr);  // NOLINT(cppcoreguidelines-pro-type-static-cast-downcast)
    const Term* term = quote.term;
    if (term == nullptr) return checkQuotedMember(context, quote);
    const Term* inner = primalOf(term);
    if (inner->kind == TermKind::Ref && (isCallable(inner->decl) || inner->decl->kind == DeclKind::Variable ||
                                         inner->decl->kind == DeclKind::Property)) {
        return checkQuotedReference(context, term);
    }
    if (!isValueTerm(term)) return Operand::ofType(term, expr.range);
    if (term->kind == TermKind::Parameter) return context.constant(term, typeOf(term->decl), expr.range);
    const bool isBool = term->kind == TermKind::Constant && term->value.kind == ScalarKind::Bool;
    return context.constant(term, isBool ? context.boolType() : context.intType(), expr.range);
}

}  // namespace slanglens::sema::exprs

namespace slanglens::sema {

const syntax::Expr* quoteTerm(Unit& unit, const Term* term) {
    exprs::Quote* quote = exprs::makeQuote(unit);
    quote->term = term;
    return quote;
}

const syntax::Expr* quoteMember(Unit& unit, const syntax::Expr* base, const Found& member) {
    exprs::Quote* quote = exprs::makeQuote(unit);
    quote->member = member;
    quote->member.outerArguments = unit.arena.copy(member.outerArguments);
    if (base != nullptr) quote->operands = unit.arena.copy(std::array{base});
    return quote;
}

}  // namespace slanglens::sema
