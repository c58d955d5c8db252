#include "sema/exprs/generics.h"

#include <algorithm>

#include "sema/conformance.h"
#include "sema/exprs/constants.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/names.h"
#include "sema/exprs/overloads.h"
#include "sema/exprs/packs.h"

namespace slanglens::sema::exprs {
namespace {

/// Null when a type is given for a value, or the reverse.
const Term* fitToParameter(Program& program, Decl* parameter, const Term* argument) {
    if (argument->hasError) return argument;
    if (isValueTerm(argument) != (parameter->kind == DeclKind::ValueParameter)) return nullptr;
    if (argument->kind != TermKind::Constant) return argument;
    const std::optional<ScalarKind> kind = scalarKindOf(typeOf(parameter));
    if (kind == ScalarKind::Bool) return makeConstant(program, Scalar::ofBool(argument->value.truth()));
    return makeInteger(program, convert(argument->value, kind.value_or(ScalarKind::Int64)).integer());
}

size_t countWritable(Decl* generic) {
    const Decls own = ownGenericParameters(generic);
    return static_cast<size_t>(
        std::count_if(own.begin(), own.end(), [](const Decl* each) { return each->kind != DeclKind::Constraint; }));
}

/// Inside `struct S<T>`, a bare `S` is `S<T>`.
bool isInside(const Decl* site, const Decl* decl) {
    while (site != nullptr && site != decl) site = site->parent;
    return site != nullptr;
}

bool isGenericName(const Operand& base) {
    return base.isGroup() && !base.group->hasWritten &&
           std::any_of(base.group->candidates.begin(), base.group->candidates.end(),
                       [](const Found& found) { return !ownGenericParameters(found.decl).empty(); });
}

void reportUnspecialized(Context& context, const Group& group, SourceRange range) {
    const Found& found = group.candidates.front();
    context.refer(Reference::Role::Read, group.nameRange, found.decl, nullptr, nullptr);
    std::vector<const Term*> arguments;
    const bool fits = placeWrittenArguments(context, found, group.written, arguments);
    Decl* failed = fits ? completeArguments(context.site, found.decl, arguments) : nullptr;
    const size_t expected = countWritable(found.decl);
    const Decls own = ownGenericParameters(found.decl);
    if (failed != nullptr && failed->kind == DeclKind::Constraint) {
        reportIncomplete(context, found.decl, failed, arguments, range);
    } else if (!group.hasWritten) {
        context.report(range, diag::missingGenericArguments, group.name);
    } else if ((fits || group.written.size() > expected) && std::none_of(own.begin(), own.end(), isPack)) {
        context.report(range, diag::genericArgumentCount, group.name, expected, group.written.size());
    } else {
        context.report(range, diag::cannotSpecialize, group.name);
    }
}

}  // namespace

bool isValueTerm(const Term* term) {
    switch (term->kind) {
    case TermKind::Constant:
    case TermKind::Unary:
    case TermKind::Binary:
    case TermKind::Select:
    case TermKind::Convert:
    case TermKind::SizeOf:
    case TermKind::AlignOf:
    case TermKind::CountOf:
    case TermKind::Unsized: return true;
    case TermKind::Parameter: return term->decl->kind == DeclKind::ValueParameter;
    case TermKind::Ref: return term->decl->kind == DeclKind::Variable;
    case TermKind::Pack:
    case TermKind::Each:
    case TermKind::Expand:
    case TermKind::PackQuery: return !term->arguments.empty() && isValueTerm((*term)[0]);
    default: return false;
    }
}

Operand checkGenericApplication(Context& context, const syntax::Expr& expr) {
    const Operand base = check(context, expr.operands[0]);
    if (base.isValue() && !base.isError()) context.hint(expr.nameRange, false);
    std::vector<const Term*> written;
    bool hasError = base.isError();
    for (const syntax::Expr* argument : expr.operands.subspan(1)) {
        written.push_back(toTerm(context, check(context, argument)));
        hasError |= written.back()->hasError;
    }
    if (hasError) return context.error(expr.range);
    if (!isGenericName(base)) {
        return context.fail(expr.range, diag::notGeneric, base.isGroup() ? base.group->name.str() : describe(base));
    }
    Group* group = context.scratch.make<Group>(*base.group);
    group->hasWritten = true;
    group->written = std::move(written);
    if (isCallable(group->candidates.front().decl)) return Operand::ofGroup(group, expr.range);
    return specialize(context, *group, expr.range);
}

bool placeWrittenArguments(Context& context, const Found& found, Terms written, std::vector<const Term*>& arguments) {
    const Decls all = genericParameters(found.decl);
    const Decls own = ownGenericParameters(found.decl);
    arguments.assign(found.outerArguments.begin(), found.outerArguments.end());
    arguments.resize(all.size());
    if (written.empty()) return true;

    size_t packsLeft = static_cast<size_t>(std::count_if(
        own.begin(), own.end(), [](const Decl* each) { return each->kind != DeclKind::Constraint && isPack(each); }));
    for (Decl* parameter : own) {
        if (parameter->kind == DeclKind::Constraint || written.empty()) continue;
        // Several packs share the remaining arguments equally.
        if (isPack(parameter) && written.size() % packsLeft != 0) return false;
        const size_t count = isPack(parameter) ? written.size() / packsLeft-- : 1;
        std::vector<const Term*> taken;
        for (const Term* argument : written.first(count)) {
            taken.push_back(fitToParameter(context.program, parameter, argument));
            if (taken.back() == nullptr || (!isPack(parameter) && isPackTerm(argument))) return false;
        }
        arguments[parameter->index] = isPack(parameter) ? makePack(context.program, taken) : taken[0];
        written = written.subspan(count);
    }
    return written.empty();
}

Operand specialize(Context& context, const Group& group, SourceRange range) {
    std::vector<const Term*> arguments;
    for (const Found& found : group.candidates) {
        if (isCallable(found.decl) || !placeWrittenArguments(context, found, group.written, arguments)) continue;
        if (!group.hasWritten && group.mayUseThis && isInside(context.site, found.decl) &&
            found.decl->kind == DeclKind::Struct) {
            return referTo(context, group, found, selfRef(found.decl)->arguments, range);
        }
        for (Decl* parameter : ownGenericParameters(found.decl)) {
            if (parameter->kind != DeclKind::Constraint && isPack(parameter) &&
                arguments[parameter->index] == nullptr) {
                arguments[parameter->index] = makePack(context.program, {});
            }
        }
        if (completeArguments(context.site, found.decl, arguments) == nullptr) {
            return referTo(context, group, found, arguments, range);
        }
    }
    reportUnspecialized(context, group, range);
    return context.error(range);
}

void reportIncomplete(Context& context, Decl* generic, Decl* failed, Terms arguments, SourceRange range) {
    if (failed->kind != DeclKind::Constraint) {
        context.report(range, diag::cannotInfer, failed->name, generic->name);
        return;
    }
    const ConstraintInfo constraint = constraintOf(failed);
    if (constraint.kind == syntax::Constraint::Kind::Conforms && !mentionsUnknown(constraint.subject, arguments) &&
        !mentionsUnknown(constraint.bound, arguments)) {
        context
            .report(range, diag::doesNotConform, toString(substitute(context.program, constraint.subject, arguments)),
                    toString(substitute(context.program, constraint.bound, arguments)))
            .note(failed->range, "it is required here");
        return;
    }
    context.report(range, diag::constraintFails, generic->name).note(failed->range, "this is the constraint");
}

}  // namespace slanglens::sema::exprs
