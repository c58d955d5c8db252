#include "sema/exprs/generics.h"
#include "base/diagnostics/placement.h"

#include <algorithm>

#include "sema/conformance.h"
#include "sema/exprs/constants.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/names.h"
#include "sema/exprs/overloads.h"
#include "sema/exprs/packs.h"
#include "sema/terms/contrast.h"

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

bool isGenericName(const Operand& base) {
    return base.isGroup() && !base.group->hasWritten &&
           std::any_of(base.group->candidates.begin(), base.group->candidates.end(),
                       [](const Found& found) { return !ownGenericParameters(found.decl).empty(); });
}

/// The first written argument that is a type where a value should be, or the reverse. Past the end when none is.
size_t firstOfWrongKind(Decls parameters, Terms written) {
    for (size_t i = 0; i < std::min(parameters.size(), written.size()); ++i) {
        if (parameters[i]->kind == DeclKind::Constraint) break;
        if (isValueTerm(written[i]) != (parameters[i]->kind == DeclKind::ValueParameter)) return i;
        if (isPack(parameters[i])) break;
    }
    return written.size();
}

/// The enum that a parameter wants in place of the number that is written for it, or null.
Type unmetEnum(const Found& found, Operands written) {
    const Decls parameters = ownGenericParameters(found.decl);
    for (size_t i = 0; i < std::min(parameters.size(), written.size()) && !isPack(parameters[i]); ++i) {
        if (parameters[i]->kind != DeclKind::ValueParameter || !written[i].isValue()) continue;
        const Type wanted = typeOf(parameters[i]);
        if (isRefTo(wanted, DeclKind::Enum) && written[i].type->decl != wanted->decl) return wanted;
    }
    return nullptr;
}

/// Gives `nonempty` constraints the witness that an enclosing `__packBranch` provides.
void useAssumptions(Context& context, Decl* generic, std::vector<const Term*>& arguments) {
    for (Decl* parameter : context.assumptions.empty() ? Decls() : ownGenericParameters(generic)) {
        if (parameter->kind != DeclKind::Constraint) continue;
        const ConstraintInfo constraint = constraintOf(parameter);
        if (constraint.kind != syntax::Constraint::Kind::Other || mentionsUnknown(constraint.subject, arguments))
            continue;
        const Term* pack = substitute(context.program, constraint.subject, arguments);
        if (std::find(context.assumptions.begin(), context.assumptions.end(), pack) != context.assumptions.end()) {
            arguments[parameter->index] = intern(context.program, TermKind::TrivialWitness, nullptr, {});
        }
    }
}

void reportUnspecialized(Context& context, const Group& group, SourceRange range) {
    const Found& found = group.candidates.front();
    context.refer(Reference::Role::Read, group.nameRange, found.decl, nullptr, nullptr);
    std::vector<const Term*> arguments;
    const bool fits = placeWrittenArguments(context, found, group.written, arguments);
    Decl* failed = fits ? completeArguments(context.site, found.decl, arguments) : nullptr;
    const size_t expected = countWritable(found.decl);
    const Decls own = ownGenericParameters(found.decl);
    const auto isMissing = [&](Decl* parameter) {
        return parameter->kind != DeclKind::Constraint && arguments[parameter->index] == nullptr &&
               defaultArgumentOf(parameter) == nullptr;
    };

    if (failed != nullptr && failed->kind == DeclKind::Constraint && std::none_of(own.begin(), own.end(), isMissing)) {
        reportIncomplete(context, found.decl, failed, arguments, true, range);
    } else if (!fits) {
        reportMisplacedArguments(context, group, found.decl, range);
    } else if (!group.hasWritten) {
        context.report(range, diag::missingGenericArguments, group.name);
    } else if (std::none_of(own.begin(), own.end(), isPack)) {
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
    const std::vector<Operand> operands = checkAll(context, expr.operands.subspan(1));
    for (const Operand& operand : operands) {
        written.push_back(toTerm(context, operand));
        hasError |= written.back()->hasError;
    }
    if (hasError) return context.error(expr.range);
    if (!isGenericName(base)) {
        return context.fail(expr.range, diag::notGeneric, base.isGroup() ? base.group->name.str() : describe(base));
    }
    Group* group = context.scratch.make<Group>(*base.group);
    if (!isInLibrary(context.site)) {
        std::erase_if(group->candidates, [&](const Found& found) { return unmetEnum(found, operands) != nullptr; });
    }
    if (group->candidates.empty()) {
        return context.fail(expr.range, diag::typeMismatch, toString(unmetEnum(base.group->candidates[0], operands)),
                            "int", "");
    }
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

        for (Decl* parameter : ownGenericParameters(found.decl)) {
            if (parameter->kind != DeclKind::Constraint && isPack(parameter) &&
                arguments[parameter->index] == nullptr) {
                arguments[parameter->index] = makePack(context.program, {});
            }
        }
        useAssumptions(context, found.decl, arguments);
        const bool isBarePack = !group.hasWritten && std::ranges::any_of(ownGenericParameters(found.decl), isPack);
        if (!isBarePack && completeArguments(context.site, found.decl, arguments) == nullptr) {
            return referTo(context, group, found, arguments, range);
        }
    }
    reportUnspecialized(context, group, range);
    return context.error(range);
}

void reportMisplacedArguments(Context& context, const Group& group, Decl* generic, SourceRange range) {
    const Decls own = ownGenericParameters(generic);
    const size_t misplaced = firstOfWrongKind(own, group.written);
    if (misplaced < group.written.size() && isValueTerm(group.written[misplaced])) {
        context.report(range, diag::expectedType, "a value");
    } else if (misplaced < group.written.size()) {
        context.report(range, diag::expectedValue, "the type " + toString(group.written[misplaced]));
    } else if (group.written.size() > countWritable(generic) && std::none_of(own.begin(), own.end(), isPack)) {
        context.report(range, diag::tooManyGenericArguments, group.name, countWritable(generic), group.written.size());
    } else {
        context.report(range, diag::cannotSpecialize, group.name);
    }
}

void reportIncomplete(Context& context, Decl* generic, Decl* failed, Terms arguments, bool areWritten,
                      SourceRange range) {
    using Kind = syntax::Constraint::Kind;
    if (failed->kind != DeclKind::Constraint) {
        const Decls own = ownGenericParameters(generic);

        // slangc has a number of its own only when no constraint or default waits for an argument.
        const bool isAwaited = std::any_of(own.begin(), own.end(), [&](Decl* other) {
            if (other->kind != DeclKind::Constraint) return mentionsUnknown(defaultArgumentOf(other), arguments);
            const ConstraintInfo info = constraintOf(other);
            return mentionsUnknown(info.subject, arguments) || mentionsUnknown(info.bound, arguments);
        });
        const bool hasDefault = defaultArgumentOf(failed) != nullptr;
        context.report(range, isAwaited || hasDefault ? diag::cannotSolve : diag::cannotInfer, failed->name,
                       generic->name);
        return;
    }
    const ConstraintInfo constraint = constraintOf(failed);
    const auto report = [&](const DiagnosticKind& kind, const auto&... parts) {
        context.report(range, kind, parts...).note(failed->range, "this is the constraint");
    };
    if (mentionsUnknown(constraint.subject, arguments) || mentionsUnknown(constraint.bound, arguments)) {
        report(diag::constraintFails, generic->name);
        return;
    }
    const Term* subject = substitute(context.program, constraint.subject, arguments);
    const Term* bound = substitute(context.program, constraint.bound, arguments);
    if (constraint.kind == Kind::Conforms) {
        report(diag::doesNotConform, toStringBeside(subject, bound), toStringBeside(bound, subject));
    } else if (constraint.kind == Kind::Converts) {
        report(convertsExplicitly(context.site, subject, bound) ? diag::onlyExplicitConversion : diag::notConvertible,
               toStringBeside(subject, bound), toStringBeside(bound, subject), generic->name);
    } else if (constraint.subject->kind == TermKind::CountOf && integerValue(subject) && integerValue(bound)) {
        report(diag::wrongPackCount, toString(subject), generic->name, toString(bound));
    } else if (constraint.subject->kind == TermKind::CountOf) {
        report(diag::unprovenPackCount, toStringBeside(subject, bound), toStringBeside(bound, subject), generic->name);
    } else if (constraint.kind == Kind::Equals && areWritten) {
        report(diag::typesDiffer, toStringBeside(subject, bound), toStringBeside(bound, subject), generic->name);
    } else if (constraint.kind == Kind::Other && isPackTerm(subject) && !isCallable(generic)) {
        report(diag::emptyPackArgument, generic->name);
    } else {
        report(diag::constraintFails, generic->name);
    }
}

}  // namespace slanglens::sema::exprs
