// The generic parameters and constraints of a declaration.
#include "sema/body.h"
#include "sema/decls/declare.h"

namespace slanglens::sema {
namespace {

using ConstraintKind = syntax::Constraint::Kind;

void declareOwnGenerics(Decl* decl, std::vector<Decl*>& all) {
    const size_t first = all.size();
    for (const syntax::Decl* written : decl->syntax->genericParameters) {
        const bool isValue = written->kind == syntax::DeclKind::ValueParameter;
        all.push_back(declareChild(decl, isValue ? DeclKind::ValueParameter : DeclKind::TypeParameter, written));
    }
    for (size_t index = first, end = all.size(); index < end; ++index) {
        for (const syntax::Expr* base : all[index]->syntax->bases) {
            const size_t from = all.size();
            declareBounds(decl, DeclKind::Constraint, base, nullptr, all);
            for (size_t added = from; added < all.size(); ++added) stateOf(all[added]).origin = all[index];
        }
    }
    // Those of an associated type are requirements, and `basesOf` declares them.
    if (decl->kind == DeclKind::AssociatedType) return;
    for (const syntax::Constraint& constraint : decl->syntax->constraints) {
        declareBounds(decl, DeclKind::Constraint, constraint.bound, &constraint, all);
    }
}

void declareThis(Decl* interface, std::vector<Decl*>& all) {
    for (const DeclKind kind : {DeclKind::TypeParameter, DeclKind::Constraint}) {
        const Name name = kind == DeclKind::TypeParameter ? Name("This") : Name();
        Decl* parameter = makeDecl(*interface->unit, kind, interface, name, interface->range);
        parameter->isSynthesized = true;
        if (kind == DeclKind::Constraint) stateOf(parameter).origin = all.back();
        all.push_back(parameter);
    }
}

DeclState& withGenerics(Decl* decl) {
    DeclState& state = stateOf(decl);
    if (state.generics) return state;
    const Decls outer = decl->parent != nullptr ? innerParameters(decl->parent) : Decls();
    state.outerGenericCount = static_cast<uint32_t>(outer.size());
    const bool declares =
        decl->syntax != nullptr && (!decl->syntax->genericParameters.empty() || !decl->syntax->constraints.empty());
    if (!declares && decl->kind != DeclKind::Interface) {
        state.generics = state.innerGenerics = outer;
        return state;
    }
    std::vector<Decl*> all(outer.begin(), outer.end());
    if (declares && !isGenericParameter(decl)) declareOwnGenerics(decl, all);
    const size_t count = all.size();
    if (decl->kind == DeclKind::Interface) declareThis(decl, all);
    for (size_t index = outer.size(); index < all.size(); ++index) all[index]->index = static_cast<uint32_t>(index);
    state.innerGenerics = decl->unit->arena.copy(all);
    state.generics = state.innerGenerics.first(count);
    return state;
}

/// `each T : I` and `expand each T : I` both constrain the pack.
const Term* withoutEach(const Term* subject) {
    if (subject->kind == TermKind::Expand && (*subject)[0]->kind == TermKind::Each) subject = (*subject)[0];
    return subject->kind == TermKind::Each ? (*subject)[0] : subject;
}

/// The type parameter that a constraint's subject plainly names. Most do, and need no lookup.
Decl* plainSubject(Decl* constraint, const syntax::Expr* written) {
    while (written->kind == syntax::ExprKind::Each || written->kind == syntax::ExprKind::Expand) {
        written = written->operands[0];
    }
    if (written->kind != syntax::ExprKind::Identifier) return nullptr;
    const Decls parameters = genericParameters(constraint);
    for (size_t index = parameters.size(); index-- > 0;) {
        Decl* parameter = parameters[index];
        if (parameter->name != written->name) continue;
        if (written->range != parameter->range && !parameter->isSynthesized) {
            const Term* term = makeParameter(parameter);
            constraint->unit->references.push_back({Reference::Role::Read, written->range, parameter, term, term});
        }
        return parameter;
    }
    return nullptr;
}

Type computeSubject(Decl* decl) {
    const DeclState& state = stateOf(decl);
    if (state.origin != nullptr) return makeParameter(state.origin);
    if (state.constraint == nullptr) {
        return isTypeScope(decl->parent) ? thisTypeOf(decl->parent) : typeOf(decl->parent);
    }
    const syntax::Expr* written = state.constraint->subject;
    if (written == nullptr) return errorType(decl->program());
    // The bounds in a list share their subject, which must be checked only once.
    const Decls siblings = decl->kind == DeclKind::Constraint ? genericParameters(decl) : basesOf(decl->parent);
    for (Decl* sibling : siblings) {
        if (sibling == decl) break;
        const syntax::Constraint* other = sibling->state != nullptr ? sibling->state->constraint : nullptr;
        if (other != nullptr && other->subject == written) return subjectOf(sibling);
    }
    if (Decl* parameter = plainSubject(decl, written)) return makeParameter(parameter);
    return withoutEach(checkTerm(decl, written));
}

}  // namespace

Decls genericParameters(Decl* decl) { return *withGenerics(decl).generics; }

Decls ownGenericParameters(Decl* decl) {
    const DeclState& state = withGenerics(decl);
    return state.generics->subspan(state.outerGenericCount);
}

Decls innerParameters(Decl* decl) { return withGenerics(decl).innerGenerics; }

Terms innerArguments(Decl* decl) {
    DeclState& state = withGenerics(decl);
    if (state.innerArguments) return *state.innerArguments;
    if (state.innerGenerics.size() == state.outerGenericCount) {
        return *(state.innerArguments = decl->parent != nullptr ? innerArguments(decl->parent) : Terms());
    }
    std::vector<const Term*> arguments;
    for (Decl* parameter : state.innerGenerics) arguments.push_back(makeParameter(parameter));
    return *(state.innerArguments = decl->unit->arena.copy(arguments));
}

bool isPack(const Decl* genericParameter) {
    if (genericParameter->kind != DeclKind::Constraint) {
        return genericParameter->syntax != nullptr && genericParameter->syntax->isPack;
    }
    if (constraintKindOf(genericParameter) != ConstraintKind::Conforms) return false;
    const Term* subject = subjectOf(innerParameters(genericParameter->parent)[genericParameter->index]);
    return subject->kind == TermKind::Expand || (subject->kind == TermKind::Parameter && isPack(subject->decl));
}

const Term* defaultArgumentOf(Decl* genericParameter) {
    if (genericParameter->syntax == nullptr || genericParameter->syntax->initializer == nullptr) return nullptr;
    return force(genericParameter, stateOf(genericParameter).value,
                 [&] { return checkTerm(genericParameter, genericParameter->syntax->initializer); });
}

bool appendByPosition(Decl* from, Decl* to, std::vector<const Term*>& arguments) {
    const Decls sources = ownGenericParameters(from);
    const Decls targets = ownGenericParameters(to);
    for (size_t index = 0;; ++index) {
        const bool hasSource = index < sources.size() && sources[index]->kind != DeclKind::Constraint;
        const bool hasTarget = index < targets.size() && targets[index]->kind != DeclKind::Constraint;
        if (!hasSource || !hasTarget) return hasSource == hasTarget;
        if (sources[index]->kind != targets[index]->kind || isPack(sources[index]) != isPack(targets[index]))
            return false;
        arguments.push_back(makeParameter(sources[index]));
    }
}

Type subjectOf(Decl* decl) {
    return force(decl, stateOf(decl).value, [&] { return computeSubject(decl); });
}

ConstraintKind constraintKindOf(const Decl* decl) {
    const syntax::Constraint* written = decl->state != nullptr ? decl->state->constraint : nullptr;
    return written != nullptr ? written->kind : ConstraintKind::Conforms;
}

ConstraintInfo constraintOf(Decl* constraint) {
    const syntax::Constraint* written = stateOf(constraint).constraint;
    return {constraintKindOf(constraint), written != nullptr && written->isOptional, subjectOf(constraint),
            typeOf(constraint)};
}

}  // namespace slanglens::sema
