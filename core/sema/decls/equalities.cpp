#include "sema/decls/equalities.h"

#include <algorithm>

#include "sema/decls/declare.h"
#include "sema/decls/facets.h"
#include "sema/decls/terms.h"
#include "sema/terms/parts.h"

namespace slanglens::sema {
namespace {

using ConstraintKind = syntax::Constraint::Kind;

/// The parts of `term` that are elements of some part of `pack`, such as `__first(T)`.
void collectElements(const Term* term, const Term* pack, std::vector<const Term*>& elements) {
    const Term* source = term->kind == TermKind::Each ? (*term)[0] : term;
    while (source->kind == TermKind::PackQuery) source = (*source)[0];
    if (source == pack && !isPackTerm(term)) elements.push_back(term);
    for (const Term* part : term->arguments) {
        if (part->hasParameters) collectElements(part, pack, elements);
    }
}

}  // namespace

Type applyEqualities(Decl* site, Type type) {
    if (!type->hasParameters) return type;
    Program& program = programOf(type);
    std::vector<const Term*> from;
    std::vector<const Term*> to;
    for (Decl* constraint : innerParameters(site)) {
        if (constraint->kind != DeclKind::Constraint || constraintKindOf(constraint) != ConstraintKind::Equals)
            continue;
        if (isConstraintOpen(constraint)) continue;
        const Term* subject = replace(program, subjectOf(constraint), from, to);
        const Term* bound = replace(program, typeOf(constraint), from, to);
        if (isPackTerm(subject) && subject->kind != TermKind::Pack && !isPackTerm(bound)) {
            collectElements(type, subject, from);
            to.resize(from.size(), bound);
            subject = elementOf(subject);
        }
        if (subject == bound || bound->hasError) continue;
        const auto isReplaceable = [](const Term* term) {
            return term->hasParameters && !isRefTo(term, DeclKind::Struct) && !isRefTo(term, DeclKind::Enum);
        };
        // Replacing a type by one that holds it, as in `T == T.Next`, would never come to an end.
        const auto isGrowing = [&] {
            const bool endsByItself =
                bound->decl != nullptr && bound->decl->parent->builtin == BuiltinType::IDifferentiable;
            return !endsByItself && anyGenericPart(bound, [&](const Term* part) { return part == subject; });
        };
        if (!isReplaceable(subject) || isGrowing()) std::swap(subject, bound);
        if (!isReplaceable(subject) || isGrowing()) continue;
        for (const Term*& earlier : to) earlier = replace(program, earlier, {&subject, 1}, {&bound, 1});
        from.push_back(subject);
        to.push_back(bound);
    }
    return from.empty() ? type : replace(program, replace(program, type, from, to), from, to);
}

bool areEquated(Decl* site, Type first, Type second) {
    if (isRefTo(first, DeclKind::Struct) && first->decl == second->decl) {
        const bool convertsByElement =
            is(first, BuiltinType::Vector) || is(first, BuiltinType::Matrix) || is(first, BuiltinType::Optional);
        if (!convertsByElement) return isSame(first, second);
    }
    return isSame(applyEqualities(site, first), applyEqualities(site, second));
}

}  // namespace slanglens::sema
