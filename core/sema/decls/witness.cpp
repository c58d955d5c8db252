// Proves conformances, and matches and completes generic arguments.
#include <algorithm>

#include "sema/body.h"
#include "sema/conformance.h"
#include "sema/decls/declare.h"
#include "sema/decls/facets.h"
#include "sema/decls/terms.h"
#include "sema/terms/parts.h"

namespace slanglens::sema {
namespace {

using ConstraintKind = syntax::Constraint::Kind;

Witness leafWitness(Program& program, TermKind kind) { return intern(program, kind, nullptr, {}); }

Witness findPackWitness(Decl* site, Type pack, Type interface) {
    if (pack->kind != TermKind::Pack) {
        const Witness each =
            findWitness(site, elementOf(pack), isPackTerm(interface) ? elementOf(interface) : interface);
        return each != nullptr ? expandOver(each, pack) : nullptr;
    }
    std::vector<Witness> witnesses;
    for (const Type element : pack->arguments) {
        witnesses.push_back(findWitness(site, element, interface));
        if (witnesses.back() == nullptr) return nullptr;
    }
    return makeTerm(programOf(pack), TermKind::Pack, witnesses);
}

/// Facets leave out a constraint on a type that has no parameters, and one whose bound is being resolved, as in
/// `T : IOrdered<T>` where `IOrdered` asks the same of its argument.
Witness findInConstraints(Decl* site, Type type, Type interface) {
    const auto isPending = [&](Decl* decl) {
        const DeclState& state = stateOf(decl);
        return state.type.openAt != 0 && state.bound != nullptr && lastNameOf(state.bound) == interface->decl->name;
    };
    for (Decl* constraint : innerParameters(site)) {
        if (constraint->kind != DeclKind::Constraint || constraintKindOf(constraint) != ConstraintKind::Conforms)
            continue;
        const DeclState& state = stateOf(constraint);
        if (state.value.openAt != 0 || (state.type.openAt == 0 && isConstraintOpen(constraint))) continue;
        if (!isSame(subjectOf(constraint), type)) continue;
        if (isPending(constraint) || (state.type.openAt == 0 && isSame(typeOf(constraint), interface))) {
            return makeParameter(constraint);
        }
    }
    if (type->kind != TermKind::Ref || isInterfaceType(type)) return nullptr;
    for (Decl* base : basesOf(type->decl)) {
        if (isPending(base)) return intern(site->program(), TermKind::Ref, base, type->arguments);
    }
    return nullptr;
}

bool isBound(Decl* generic, const Term* pattern, const std::vector<const Term*>& arguments) {
    return !anyGenericPart(pattern, [&](const Term* part) {
        if (part->kind != TermKind::Parameter) return false;
        const Decls parameters = genericParameters(generic);
        const uint32_t index = part->decl->index;
        return index < parameters.size() && parameters[index] == part->decl && arguments[index] == nullptr;
    });
}

/// Matches `expand P<each T>` against each element in turn, and binds `T` to the pack of the results.
bool unifyExpansion(Decl* generic, const Term* pattern, const Term* actual, std::vector<const Term*>& arguments) {
    Program& program = generic->program();
    const Terms packs = pattern->arguments.subspan(1);
    const bool isKnown = actual->kind == TermKind::Pack;
    const Term* abstractElement = isKnown ? nullptr : elementOf(actual);
    std::vector<std::vector<const Term*>> results(packs.size());
    const auto isOwn = [&](const Term* pack) {
        return pack->kind == TermKind::Parameter && pack->decl->index < arguments.size() && !isWitness(pack);
    };
    for (const Term* element : isKnown ? actual->arguments : Terms(&abstractElement, 1)) {
        std::vector<const Term*> trial = arguments;
        for (const Term* pack : packs) {
            if (isOwn(pack)) trial[pack->decl->index] = nullptr;
        }
        const bool isNested = isKnown && isPackTerm(element);
        if (!unify(generic, (*pattern)[0], isNested ? elementOf(element) : element, trial)) return false;
        for (size_t index = 0; index < packs.size(); ++index) {
            if (!isOwn(packs[index])) continue;
            const uint32_t slot = packs[index]->decl->index;
            if (trial[slot] == nullptr) return true;
            results[index].push_back(isNested ? expandOver(trial[slot], element) : trial[slot]);
            trial[slot] = arguments[slot];
        }
        arguments = trial;
    }
    for (size_t index = 0; index < packs.size(); ++index) {
        if (!isOwn(packs[index])) continue;
        const Term* pack =
            isKnown ? makeTerm(program, TermKind::Pack, results[index]) : expandOver(results[index][0], actual);
        if (!unify(generic, packs[index], pack, arguments)) return false;
    }
    return true;
}

/// The patterns of unknown length share equally what the others leave.
bool unifyElements(Decl* generic, Terms patterns, Terms actuals, std::vector<const Term*>& arguments) {
    const auto packCount = static_cast<size_t>(std::ranges::count_if(patterns, isPackTerm));
    if (actuals.size() + packCount < patterns.size()) return false;
    const size_t spare = actuals.size() + packCount - patterns.size();
    if (packCount == 0 ? spare != 0 : spare % packCount != 0) return false;
    for (const Term* pattern : patterns) {
        const Terms share = actuals.first(isPackTerm(pattern) ? spare / packCount : 1);
        actuals = actuals.subspan(share.size());
        const Term* actual = isPackTerm(pattern) ? makeTerm(generic->program(), TermKind::Pack, share) : share[0];
        if (!unify(generic, pattern, actual, arguments)) return false;
    }
    return true;
}

bool isEqualAt(Decl* site, const Term* first, const Term* second) {
    if (isPackTerm(first) && !isPackTerm(second)) {
        if (first->kind != TermKind::Pack) return isEqualAt(site, elementOf(first), second);
        return std::ranges::all_of(first->arguments, [&](const Term* each) { return isEqualAt(site, each, second); });
    }
    return isSame(first, second) || isSame(applyEqualities(site, first), applyEqualities(site, second));
}

/// The witness of a constraint around `site` that says what this one needs, or null.
Witness findAssumed(Decl* site, ConstraintKind kind, const Term* subject, const Term* bound) {
    for (Decl* other : innerParameters(site)) {
        if (other->kind == DeclKind::Constraint && constraintKindOf(other) == kind && !isConstraintOpen(other) &&
            isSame(subjectOf(other), subject) && isSame(typeOf(other), bound)) {
            return makeParameter(other);
        }
    }
    return nullptr;
}

bool isNonEmpty(const Term* pack) {
    return pack->kind == TermKind::Pack && !std::ranges::all_of(pack->arguments, isPackTerm);
}

bool hasDerivative(Decl* site, Type type) {
    if (type->kind != TermKind::Pack) return differentialOf(site, isPackTerm(type) ? elementOf(type) : type) != nullptr;
    return std::ranges::all_of(type->arguments, [&](Type element) { return hasDerivative(site, element); });
}

Witness prove(Decl* site, Decl* constraint, const std::vector<const Term*>& arguments) {
    Program& program = constraint->program();
    const ConstraintInfo info = constraintOf(constraint);
    const Term* subject = substitute(program, info.subject, arguments);
    const Term* bound = substitute(program, info.bound, arguments);
    if (subject->hasError || bound->hasError) return errorType(program);
    if (info.kind == ConstraintKind::Conforms) return findWitness(site, subject, bound);
    if (const Witness assumed = findAssumed(site, info.kind, subject, bound)) return assumed;
    bool holds = false;
    switch (info.kind) {
    case ConstraintKind::Conforms: break;
    case ConstraintKind::Equals:
        // A count is proved only by a constraint that is written the same way round.
        holds = subject->kind == TermKind::CountOf ? isSame(subject, bound) : isEqualAt(site, subject, bound);
        break;
    case ConstraintKind::Converts:
        holds = convertsImplicitly(site, subject, bound) ||
                (!stateOf(constraint).constraint->isImplicit && convertsExplicitly(site, subject, bound));
        break;
    case ConstraintKind::Other:
        holds = stateOf(constraint).constraint->name == "nonempty" ? isNonEmpty(subject) : hasDerivative(site, subject);
        break;
    }
    return holds ? leafWitness(program, TermKind::TrivialWitness) : nullptr;
}

/// `U` in `<T : IBox<U>, U>` or `where T.Element == U` follows from `T`.
bool inferFromConstraint(Decl* site, Decl* generic, Decl* constraint, std::vector<const Term*>& arguments) {
    Program& program = generic->program();
    const ConstraintInfo info = constraintOf(constraint);
    if (info.subject->kind == TermKind::CountOf) return false;
    const std::vector<const Term*> before = arguments;
    if (info.kind == ConstraintKind::Equals && isBound(generic, info.bound, arguments)) {
        if (!info.isOptional && !unify(generic, info.subject, substitute(program, info.bound, arguments), arguments)) {
            arguments = before;
        }
    } else if (isBound(generic, info.subject, arguments)) {
        const Term* subject = substitute(program, info.subject, arguments);
        if (info.kind == ConstraintKind::Equals && !unify(generic, info.bound, subject, arguments)) arguments = before;
        if (info.kind != ConstraintKind::Conforms) return arguments != before;
        for (const Facet& facet : facetsOf(site, subject)) {
            if (facet.interface == nullptr || facet.container != info.bound->decl) continue;
            if (unify(generic, info.bound, facet.interface, arguments)) break;
            arguments = before;
        }
    }
    return arguments != before;
}

/// Fills one more argument by the least arbitrary means left. False when there is none.
bool guessArgument(Decl* site, Decl* generic, std::vector<const Term*>& arguments) {
    Program& program = generic->program();
    const Decls parameters = genericParameters(generic);
    for (Decl* parameter : parameters) {
        if (parameter->kind != DeclKind::Constraint || arguments[parameter->index] != nullptr) continue;
        if (stateOf(parameter).type.openAt != 0 || stateOf(parameter).value.openAt != 0) continue;
        if (inferFromConstraint(site, generic, parameter, arguments)) return true;
    }
    for (Decl* parameter : parameters) {
        if (parameter->kind == DeclKind::Constraint || arguments[parameter->index] != nullptr) continue;
        const Term* fallback = defaultArgumentOf(parameter);
        if (fallback == nullptr && isPack(parameter)) fallback = makeTerm(program, TermKind::Pack, {});
        if (fallback == nullptr || !isBound(generic, fallback, arguments)) continue;
        arguments[parameter->index] = substitute(program, fallback, arguments);
        return true;
    }
    return false;
}

}  // namespace

bool convertsExplicitly(Decl* site, Type from, Type to) {
    const auto isNumeric = [](Type type) { return scalarKindOf(type) || isRefTo(type, DeclKind::Enum); };
    if (isNumeric(from) && isNumeric(to)) return true;
    const SignatureParameter argument{{}, from};
    return chooseOverload(site, lookupMember(site, to, Name("__init")), {&argument, 1}) != nullptr;
}

Witness findWitness(Decl* site, Type type, Type interface) {
    type = withoutNoDiff(type);
    if (type->hasError || interface->hasError) return errorType(programOf(type));
    if (site == nullptr) site = siteOf(type);
    if (isPackTerm(type)) return findPackWitness(site, type, interface);
    if (interface->kind == TermKind::Conjunction) {
        std::vector<Witness> parts;
        for (const Type part : interface->arguments) {
            parts.push_back(findWitness(site, type, part));
            if (parts.back() == nullptr) return nullptr;
        }
        return intern(site->program(), TermKind::Pack, nullptr, parts);
    }
    if (!isRefTo(interface, DeclKind::Interface)) return nullptr;
    for (const Facet& facet : facetsOf(site, type)) {
        // A struct inherits its base's members, but not its conformances.
        if (facet.container != interface->decl || (facet.owner != type && isRefTo(type, DeclKind::Struct))) continue;
        if (facet.interface == interface || isEqualAt(site, facet.interface, interface)) return facet.witness;
    }
    return findInConstraints(site, type, interface);
}

bool isOptionalWitness(Witness witness) {
    witness = rootOf(witness);
    if (witness->kind == TermKind::Each || witness->kind == TermKind::Expand) return isOptionalWitness((*witness)[0]);
    const bool isWritten = witness->kind == TermKind::Parameter || isRefTo(witness, DeclKind::Inheritance);
    const syntax::Constraint* written = isWritten ? stateOf(witness->decl).constraint : nullptr;
    return written != nullptr && written->isOptional;
}

std::vector<Conformance> conformancesOf(Decl* site, Type type) {
    std::vector<Conformance> result;
    for (const Facet& facet : facetsOf(site, type)) {
        if (facet.interface != nullptr) result.push_back({facet.interface, facet.witness});
    }
    return result;
}

bool unify(Decl* generic, const Term* pattern, const Term* actual, std::vector<const Term*>& arguments) {
    if (pattern->hasError || actual->hasError || isWitness(pattern)) return true;
    if (!pattern->hasParameters) return isSame(pattern, actual);
    switch (pattern->kind) {
    case TermKind::Parameter: {
        const Decls parameters = genericParameters(generic);
        const uint32_t index = pattern->decl->index;
        if (index >= parameters.size() || parameters[index] != pattern->decl) return pattern == actual;
        if (arguments[index] == nullptr) arguments[index] = actual;
        return isSame(arguments[index], actual);
    }
    case TermKind::Each:
        // Inside an expansion the pack's slot holds one element at a time.
        return (*pattern)[0]->kind != TermKind::Parameter || unify(generic, (*pattern)[0], actual, arguments);
    case TermKind::Expand: return isPackTerm(actual) && unifyExpansion(generic, pattern, actual, arguments);
    case TermKind::Pack:
        return isPackTerm(actual) &&
               unifyElements(generic, pattern->arguments,
                             actual->kind == TermKind::Pack ? actual->arguments : Terms(&actual, 1), arguments);
    case TermKind::Function:
        return actual->kind == TermKind::Function &&
               unifyElements(generic, pattern->arguments, actual->arguments, arguments);
    case TermKind::NoDiff: return unify(generic, (*pattern)[0], withoutNoDiff(actual), arguments);
    case TermKind::Ref:
        if (pattern->decl->kind == DeclKind::Variable || isRequirement(pattern->decl)) {
            if (!isCallable(pattern->decl)) return true;
        }
        break;
    case TermKind::Conjunction:
    case TermKind::Forward:
    case TermKind::Backward: break;
    // What is computed from the arguments says nothing about them. The caller compares it once they are known.
    default: return true;
    }
    if (pattern->kind != actual->kind || pattern->decl != actual->decl ||
        pattern->arguments.size() != actual->arguments.size()) {
        return false;
    }
    for (size_t index = 0; index < pattern->arguments.size(); ++index) {
        if (!unify(generic, (*pattern)[index], (*actual)[index], arguments)) return false;
    }
    return true;
}

Decl* completeArguments(Decl* site, Decl* generic, std::vector<const Term*>& arguments) {
    Program& program = generic->program();
    const Decls parameters = genericParameters(generic);
    arguments.resize(parameters.size());
    const auto isMissing = [&](Decl* parameter) { return arguments[parameter->index] == nullptr; };
    while (true) {
        bool advanced = false;
        for (Decl* parameter : parameters) {
            if (parameter->kind != DeclKind::Constraint || !isMissing(parameter)) continue;
            const DeclState& state = stateOf(parameter);
            if (state.type.openAt != 0 || state.value.openAt != 0) {
                // The generic is named in one of its own constraints, as in `interface I<T : I<T>>`.
                arguments[parameter->index] = leafWitness(program, TermKind::TrivialWitness);
                continue;
            }
            if (!isBound(generic, subjectOf(parameter), arguments)) continue;
            // A bound that mentions its own witness is compared without it.
            arguments[parameter->index] = leafWitness(program, TermKind::TrivialWitness);
            const bool isReady = isBound(generic, typeOf(parameter), arguments);
            Witness witness = isReady ? prove(site, parameter, arguments) : nullptr;
            if (isReady && witness == nullptr && constraintOf(parameter).isOptional) {
                witness = leafWitness(program, TermKind::AbsentWitness);
            }
            arguments[parameter->index] = witness;
            if (isReady && witness == nullptr) return parameter;
            advanced = advanced || isReady;
        }
        const auto missing = std::ranges::find_if(parameters, isMissing);
        if (missing == parameters.end()) return nullptr;
        if (!advanced && !guessArgument(site, generic, arguments)) return *missing;
    }
}

Type reproveOptional(Type type) {
    const auto isAbsent = [](const Term* argument) { return argument->kind == TermKind::AbsentWitness; };
    if (type->kind != TermKind::Ref || std::ranges::none_of(type->arguments, isAbsent)) return type;
    std::vector<const Term*> arguments(type->arguments.begin(), type->arguments.end());
    std::ranges::replace_if(arguments, isAbsent, nullptr);
    return completeArguments(siteOf(type), type->decl, arguments) == nullptr ? makeRef(type->decl, arguments) : type;
}

Type applyGeneric(Decl* site, BuiltinType type, Terms written) {
    Program& program = site->program();
    Decl* generic = program.builtin(type);
    if (generic == nullptr) return errorType(program);
    std::vector<const Term*> arguments(written.begin(), written.end());
    return completeArguments(site, generic, arguments) == nullptr ? makeRef(generic, arguments) : errorType(program);
}

}  // namespace slanglens::sema
