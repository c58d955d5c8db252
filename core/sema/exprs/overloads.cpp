#include "sema/exprs/overloads.h"

#include <algorithm>

#include "base/diagnostics/overloads.h"
#include "base/diagnostics/statements.h"
#include "sema/conformance.h"
#include "sema/decls/audience.h"
#include "sema/decls/checks/checks.h"
#include "sema/decls/facets.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/generics.h"
#include "sema/exprs/lambdas.h"
#include "sema/exprs/members.h"
#include "sema/exprs/packs.h"
#include "sema/library.h"
#include "sema/terms/contrast.h"

namespace slanglens::sema::exprs {
namespace {

using Status = Candidate::Status;

bool isPackParameter(const SignatureParameter& parameter) { return isPackTerm(withoutNoDiff(parameter.type)); }

int64_t overloadRank(Decl* decl) {
    const syntax::Attribute* rank = decl->attribute(AttributeKind::OverloadRank);
    return rank != nullptr ? integerArgumentOf(decl, *rank, 0).value_or(0) : 0;
}

bool isConstrained(Decl* generic, const Term* parameter) {
    const Decls own = ownGenericParameters(generic);
    return std::any_of(own.begin(), own.end(), [&](Decl* each) {
        return each->kind == DeclKind::Constraint && constraintOf(each).subject == parameter;
    });
}

/// How many bases lie between an interface and one that it inherits.
Cost stepsBetween(Decl* derived, Decl* base, Cost limit) {
    if (derived == base) return 0;
    Cost fewest = limit;
    for (Decl* inheritance : basesOf(derived)) {
        const Type next = typeOf(inheritance);
        if (fewest > 1 && isRefTo(next, DeclKind::Interface))
            fewest = std::min(fewest, 1 + stepsBetween(next->decl, base, fewest - 1));
    }
    return fewest;
}

/// How far the interface is from those that the type names itself. A scalar names all the sealed ones.
Cost conformanceCost(Decl* site, Type type, Type interface) {
    const auto isNamedByScalar = [&](Decl* decl) {
        return is(type, BuiltinType::Scalar) && decl->has(AttributeKind::Sealed);
    };
    if (!isRefTo(interface, DeclKind::Interface) || isPackTerm(type) || isNamedByScalar(interface->decl)) return 0;
    constexpr Cost furthest = 8;
    Cost fewest = furthest;
    for (const Facet& facet : facetsOf(site, type)) {
        if (facet.witness == nullptr) continue;
        const Decl* proof = facet.witness->decl;
        const bool isInherited = isRefTo(facet.witness, DeclKind::Inheritance) &&
                                 proof->parent->kind == DeclKind::Interface && type->kind != TermKind::Opened;
        const bool isOfScalar = is(type, BuiltinType::Scalar) && proof != nullptr && isInLibrary(proof);
        if (isOfScalar ? isNamedByScalar(facet.container) : !isInherited)
            fewest = stepsBetween(facet.container, interface->decl, fewest);
    }
    return fewest == furthest ? 0 : fewest;
}

/// A function that says more about its arguments is preferred.
Cost genericCost(Context& context, const Candidate& candidate) {
    Decl* generic = candidate.found.decl;
    const Terms arguments = candidate.genericArguments;
    Cost total = 0;
    for (Decl* parameter : ownGenericParameters(generic)) {
        if (parameter->kind == DeclKind::TypeParameter && !isConstrained(generic, makeParameter(parameter)))
            total += cost::unconstrainedGeneric;
        if (parameter->kind != DeclKind::Constraint) continue;
        const ConstraintInfo constraint = constraintOf(parameter);
        if (arguments[parameter->index]->kind == TermKind::AbsentWitness) {
            total += cost::promotion;
        } else if (constraint.kind == syntax::Constraint::Kind::Conforms && constraint.bound != nullptr) {
            const Type subject = withoutNoDiff(substitute(context.program, constraint.subject, arguments));
            total += conformanceCost(context.site, subject, constraint.bound);
        }
    }
    return total;
}

/// Without witnesses, and without those that have a default.
size_t requiredGenericCount(Decl* decl) {
    return std::ranges::count_if(ownGenericParameters(decl), [](Decl* parameter) {
        return parameter->kind != DeclKind::Constraint && defaultArgumentOf(parameter) == nullptr;
    });
}

Cost argumentCost(Context& context, const Operand& argument, Type type, Direction direction) {
    const Cost in = conversionCost(context, argument, type);
    if (in >= cost::impossible || !argument.isValue()) return in;
    // What an interface value holds is passed, and that is as far from its own interface as from any other.
    if (direction == Direction::In && isInterfaceType(argument.type) && isInterfaceType(type)) return cost::toInterface;
    return in + (in > 0 && isWritten(direction) && isNumeric(context, argument.type) ? cost::assignedThroughCast : 0);
}

bool differInLength(const Inference::Conflict& conflict) {
    return conflict.parameter != nullptr && conflict.first->kind == TermKind::Pack &&
           conflict.second->kind == TermKind::Pack &&
           conflict.first->arguments.size() != conflict.second->arguments.size();
}

/// The arguments that stand for the parameters themselves.
Operands withoutSelf(const Candidate& candidate, Operands arguments) {
    return candidate.takesSelfAsArgument ? arguments.subspan(1) : arguments;
}

/// Positive when the first is smaller, and so better.
template <typename T>
int preferLower(T left, T right) {
    return left < right ? 1 : right < left ? -1 : 0;
}

/// Whether both are extensions, and `general` applies to every type that `specific` does.
bool extendsAllThat(Decl* general, Decl* specific) {
    if (general->kind != DeclKind::Extension || specific->kind != DeclKind::Extension) return false;
    // To slangc, users' generic extensions are all as good as each other.
    if (!isInLibrary(general) && !genericParameters(specific).empty()) return false;
    std::vector<const Term*> arguments(genericParameters(general).size());
    return unify(general, typeOf(general), typeOf(specific), arguments) &&
           completeArguments(specific, general, arguments) == nullptr;
}

/// Of nested namespaces that are all in use, the outermost is the nearest.
int namespaceDepth(const Decl* decl) {
    int depth = 0;
    for (decl = decl->parent; decl->kind == DeclKind::Namespace; decl = decl->parent) ++depth;
    return depth;
}

/// Only the built-in scalars meet such a constraint.
bool hasSealedConstraint(Decl* generic) {
    return std::ranges::any_of(ownGenericParameters(generic), [](Decl* parameter) {
        const Type bound = parameter->kind == DeclKind::Constraint ? constraintOf(parameter).bound : nullptr;
        return bound != nullptr && isRefTo(bound, DeclKind::Interface) && bound->decl->has(AttributeKind::Sealed);
    });
}

/// A module's own function hides a built-in that fits as well, but one that it imports does not.
bool isImportedTwin(const Context& context, Decl* imported, Decl* builtin) {
    if (imported->parent->kind != DeclKind::Module || imported->module == context.site->module ||
        isInLibrary(imported) || !isInLibrary(builtin) || builtin->parent->kind != DeclKind::Module ||
        audienceOf(builtin) == Audience::Glsl)
        return false;
    if (ownGenericParameters(imported).empty()) return ownGenericParameters(builtin).empty();
    return hasSealedConstraint(imported) && hasSealedConstraint(builtin);
}

/// A prototype and its definition, or an `extern` declaration and what is exported for it.
int preferDefinition(const Decl* left, const Decl* right) {
    const auto isDefined = [](const Decl* decl) {
        return decl->syntax == nullptr || decl->syntax->body != nullptr || isInLibrary(decl);
    };
    return preferLower(!isDefined(left), !isDefined(right));
}

const DiagnosticKind& whyAmbiguous(const Context& context, const std::vector<const Candidate*>& best,
                                   Operands arguments) {
    if (isImportedTwin(context, best[0]->found.decl, best[1]->found.decl) ||
        isImportedTwin(context, best[1]->found.decl, best[0]->found.decl))
        return diag::importedTwinOfBuiltin;
    return std::ranges::any_of(arguments, &Operand::isList) ? diag::ambiguousByList : diag::ambiguousCall;
}

}  // namespace

const DiagnosticKind& whyNoneFits(Context& context, Operands arguments) {
    const auto isGenericNumber = [&](const Operand& each) {
        const Type component = each.isValue() ? componentType(each.type) : nullptr;
        return component != nullptr && component->kind == TermKind::Parameter &&
               !lookupMember(context.site, component, Name("mul")).empty();
    };
    const auto isPlainNumber = [](const Operand& each) { return each.isValue() && is(each.type, BuiltinType::Scalar); };
    const bool isMixed =
        std::ranges::any_of(arguments, isGenericNumber) && std::ranges::any_of(arguments, isPlainNumber);
    return isMixed ? diag::numberBesideGeneric : diag::noOverload;
}

DeclRef primalOf(const Term* callable) {
    while (callable->kind == TermKind::Forward || callable->kind == TermKind::Backward) callable = (*callable)[0];
    return callable;
}

const Term* applyDerivatives(Program& program, const Group& group, const Term* callable) {
    for (const Group::Derivative& derivative : group.derivatives) {
        callable = makeTerm(program, derivative.kind, {&callable, 1});
    }
    return callable;
}

bool hasDefault(const SignatureParameter& parameter) {
    return parameter.decl != nullptr && parameter.decl->syntax != nullptr &&
           parameter.decl->syntax->initializer != nullptr;
}

OverloadResolver::OverloadResolver(Context& context, const Group& group, Operands arguments)
    : context_(context), group_(group), arguments_(arguments), candidates_(group.candidates.size()) {
    for (size_t i = 0; i < candidates_.size(); ++i) {
        candidates_[i].found = group.candidates[i];
        evaluate(candidates_[i]);
    }
    rank();
}

void OverloadResolver::evaluate(Candidate& candidate) {
    Program& program = context_.program;
    Decl* decl = candidate.found.decl;
    if (!isCallable(decl)) return;
    candidate.status = Status::WrittenArguments;
    std::vector<const Term*>& generics = candidate.genericArguments;
    if (!placeWrittenArguments(context_, candidate.found, group_.written, generics)) return;

    candidate.status = Status::Arity;
    // Most candidates of a large group go here, before their types are ever resolved.
    if (group_.derivatives.empty() && generics.empty() && parametersOf(decl).size() < arguments_.size()) return;
    const bool isComplete =
        ownGenericParameters(decl).empty() && std::find(generics.begin(), generics.end(), nullptr) == generics.end();
    const auto useArguments = [&](DeclRef ref) {
        candidate.callable = applyDerivatives(program, group_, ref);
        candidate.signature = signatureOf(candidate.callable);
    };
    useArguments(isComplete ? intern(program, TermKind::Ref, decl, generics) : selfRef(decl));
    if (!group_.derivatives.empty() && candidate.found.owner != nullptr) {
        const bool hadSelf = signatureOf(primalOf(candidate.callable)).self.has_value();
        const size_t count = candidate.signature.parameters.size();
        if (candidate.signature.self) {
            candidate.takesSelfAsArgument = group_.self == nullptr && arguments_.size() == count + 1;
        } else {
            candidate.pairsSelf = hadSelf && (group_.self != nullptr || group_.mayUseThis) && arguments_.size() < count;
        }
    }
    if (!distribute(candidate)) return;
    if (!isComplete) {
        candidate.status = Status::Inference;
        if (!infer(candidate)) return;
        useArguments(intern(program, TermKind::Ref, decl, generics));
        // A derivative has a parameter for each element of a pack, once that is known.
        if (!group_.derivatives.empty() && !distribute(candidate)) {
            candidate.status = Status::Arity;
            return;
        }
    }
    candidate.status = Status::Conversion;
    if (convertArguments(candidate)) candidate.status = Status::Applicable;
}

bool OverloadResolver::distribute(Candidate& candidate) const {
    const std::vector<SignatureParameter>& parameters = candidate.signature.parameters;
    const Operands arguments = withoutSelf(candidate, arguments_);
    const size_t first = candidate.pairsSelf ? 1 : 0;
    const bool isSubstituted = ownGenericParameters(candidate.found.decl).empty();
    constexpr uint32_t open = UINT32_MAX;
    candidate.counts.assign(parameters.size(), 0);
    size_t fixed = 0;
    size_t openPacks = 0;
    for (size_t i = first; i < parameters.size(); ++i) {
        uint32_t count = 1;
        if (isPackParameter(parameters[i])) {
            Type pack = withoutNoDiff(parameters[i].type);
            if (!isSubstituted && !mentionsUnknown(pack, candidate.genericArguments)) {
                pack = substitute(context_.program, pack, candidate.genericArguments);
            }
            const std::optional<Terms> elements = knownElements(pack);
            count = elements ? static_cast<uint32_t>(elements->size()) : open;
        }
        candidate.counts[i] = count;
        (count == open ? openPacks : fixed) += count == open ? 1 : count;
    }
    size_t left = arguments.size();
    const size_t spare = left > fixed ? left - fixed : 0;
    if (spare > 0 && (openPacks == 0 || spare % openPacks != 0)) return false;
    for (size_t i = first; i < parameters.size(); ++i) {
        uint32_t& count = candidate.counts[i];
        if (count == open) count = static_cast<uint32_t>(spare / openPacks);
        if (count > left) {
            if (!hasDefault(parameters[i]) || !group_.derivatives.empty()) return false;
            count = 0;
        }
        left -= count;
    }
    return true;
}

/// A generic type stands for what an interface value holds, and for a struct that calls a function.
const Expr* OverloadResolver::adjustForInference(const Candidate& candidate, const SignatureParameter& parameter,
                                                 const Expr* value) {
    const Type pattern = withoutNoDiff(parameter.type);
    if (!isInterfaceType(value->type)) return value;
    const bool isInferred =
        pattern->kind == TermKind::Parameter && mentionsUnknown(pattern, candidate.genericArguments);
    const bool isBound = isInferred && isConstrained(candidate.found.decl, pattern);
    // Two arguments for one type must hold one type, which they do only when they are one variable.
    const bool isShared = std::ranges::count(candidate.signature.parameters, pattern, &SignatureParameter::type) > 1;
    const bool opens = (isBound || (isInferred && isShared)) && parameter.direction != Direction::Out;
    return opens ? opened(context_, value) : value;
}

bool OverloadResolver::infer(Candidate& candidate) {
    const size_t first = candidate.takesSelfAsArgument ? 1 : 0;
    const std::vector<SignatureParameter>& parameters = candidate.signature.parameters;
    std::vector<const Term*> actuals(parameters.size());
    for (size_t i = 0, next = first; i < parameters.size(); next += candidate.counts[i++]) {
        std::vector<Type> types;
        for (size_t k = next; k < next + candidate.counts[i]; ++k) {
            const Operand& argument = arguments_[k];
            const Expr* value = argument.value;
            if (argument.isGroup()) {
                const Trial trial(context_);
                value = tryFunctionValue(context_, *argument.group, nullptr, argument.range);
            }
            if (value == nullptr) continue;
            const Expr* adjusted = adjustForInference(candidate, parameters[i], value);
            if (adjusted != value) {
                if (candidate.adjusted.empty()) candidate.adjusted.assign(arguments_.begin(), arguments_.end());
                candidate.adjusted[k] = adjusted;
            }
            types.push_back(adjusted->type);
        }
        if (isPackParameter(parameters[i])) {
            actuals[i] = makePack(context_.program, types);
        } else if (!types.empty()) {
            actuals[i] = types[0];
        }
    }
    Inference inference(context_, candidate.found.decl, candidate.genericArguments);
    for (size_t i = 0; i < parameters.size(); ++i) {
        if (actuals[i] != nullptr) inference.match(parameters[i].type, actuals[i], isWritten(parameters[i].direction));
    }
    candidate.conflict = inference.conflict();
    if (candidate.conflict.parameter != nullptr) return false;
    candidate.failedParameter = inference.finish();
    candidate.cost += inference.cost();
    return candidate.failedParameter == nullptr;
}

bool OverloadResolver::convertArguments(Candidate& candidate) {
    const Operands arguments = candidate.adjusted.empty() ? arguments_ : Operands(candidate.adjusted);
    // slangc chooses a function without looking into a list.
    const Decl* decl = candidate.found.decl;
    const bool ignoresLists = candidates_.size() > 1 && !decl->isSynthesized && !isInLibrary(decl);
    size_t next = 0;
    const auto pass = [&](Type type, Direction direction) {
        const bool isFree = ignoresLists && arguments[next].isList();
        const Cost one = isFree ? 0 : argumentCost(context_, arguments[next], type, direction);
        candidate.cost += one;
        candidate.failedArgument = next++;
        candidate.failedType = type;
        return one < cost::impossible;
    };
    if (candidate.takesSelfAsArgument && !pass(candidate.signature.self->type, candidate.signature.self->direction)) {
        return false;
    }
    for (size_t i = 0; i < candidate.counts.size(); ++i) {
        const SignatureParameter& parameter = candidate.signature.parameters[i];
        const Type type = withoutNoDiff(parameter.type);
        const bool isSpread = type->kind == TermKind::Pack;
        const size_t wanted = isSpread ? type->arguments.size() : 1;
        if (candidate.counts[i] == 0 && !isPackTerm(type)) continue;
        if (candidate.counts[i] != wanted) {
            candidate.status = Status::Arity;
            return false;
        }
        if (isPackTerm(type) && !ownGenericParameters(candidate.found.decl).empty()) candidate.cost += cost::lossy;
        for (size_t k = 0; k < wanted; ++k) {
            if (!pass(isSpread ? (*type)[k] : type, parameter.direction)) return false;
        }
    }
    return true;
}

void OverloadResolver::rank() {
    const auto applies = [](const Candidate& candidate) { return candidate.status == Status::Applicable; };
    const bool isContested = std::ranges::count_if(candidates_, applies) > 1;
    for (Candidate& candidate : candidates_) {
        if (!applies(candidate)) continue;
        if (isContested) candidate.cost += genericCost(context_, candidate);
        bool isBeaten = false;
        std::erase_if(best_, [&](const Candidate* other) {
            const int order = compare(candidate, *other);
            isBeaten |= order < 0;
            return order > 0;
        });
        if (!isBeaten) best_.push_back(&candidate);
    }
}

/// Positive when the left one is better, and zero when neither is.
int OverloadResolver::compare(const Candidate& left, const Candidate& right) {
    Decl* first = left.found.decl;
    Decl* second = right.found.decl;
    if (const int order = preferLower(!left.found.isAccessible, !right.found.isAccessible)) return order;
    if (const int order = preferLower(left.cost, right.cost)) return order;
    if (first == second) return left.found.distance < right.found.distance ? 1 : -1;

    if (left.found.owner != nullptr && first->parent != second->parent) {
        if (const int order = preferLower(left.found.distance, right.found.distance)) return order;
    }
    if (const int order = preferLower(isRequirement(first), isRequirement(second))) return order;
    const auto isExplicit = [](const Decl* decl) { return !decl->has(AttributeKind::ImplicitConversion); };
    if (const int order = preferLower(isExplicit(first), isExplicit(second))) return order;
    if (const int order = preferLower(requiredGenericCount(first), requiredGenericCount(second))) return order;
    if (isImportedTwin(context_, first, second) || isImportedTwin(context_, second, first))
        return preferLower(overloadRank(second), overloadRank(first));
    if (const int order = preferLower(left.found.distance, right.found.distance)) return order;
    if (const int order = preferLower(overloadRank(second), overloadRank(first))) return order;
    if (const int order =
            preferLower(extendsAllThat(first->parent, second->parent), extendsAllThat(second->parent, first->parent)))
        return order;
    if (const int order = preferDefinition(first, second)) return order;
    if (const int order = preferLower(namespaceDepth(first), namespaceDepth(second))) return order;
    if (const int order = preferLower(first->isSynthesized, second->isSynthesized)) return order;
    if (const int order = preferLower(isInLibrary(first), isInLibrary(second))) {
        return order;
    }
    // The library has one declaration with defaults where slangc has several without.
    if (isInLibrary(first) || first->isSynthesized) {
        if (const int order = preferLower(left.signature.parameters.size(), right.signature.parameters.size()))
            return order;
    }
    // Redeclarations, and one requirement of several of the library's interfaces, mean the same.
    const bool isSame =
        first->parent == second->parent
            ? first->syntax != nullptr && first->syntax->body == nullptr &&
                  functionTypeOf(context_.program, left.signature) == functionTypeOf(context_.program, right.signature)
            : isInLibrary(first) || (isRequirement(first) && first->kind != DeclKind::Function);
    return isSame ? -1 : 0;
}

void OverloadResolver::reportFailure(SourceRange range) const {
    if (std::any_of(arguments_.begin(), arguments_.end(), [](const Operand& each) { return each.isError(); })) {
        // Whatever the broken argument stands for, there may be too many.
        const auto countOf = [](const Candidate& each) { return parametersOf(each.found.decl).size(); };
        const auto isOverfull = [&](const Candidate& each) {
            return each.status == Status::Arity && each.found.decl->kind == DeclKind::Function &&
                   countOf(each) < arguments_.size();
        };
        if (!candidates_.empty() && group_.derivatives.empty() && !group_.name.text().starts_with("operator") &&
            std::ranges::all_of(candidates_, isOverfull))
            reportCandidate(*std::ranges::max_element(candidates_, {}, countOf), range);
        return;
    }
    for (const Operand& argument : arguments_) {
        if (!argument.isType() || isAmbiguous() || group_.name.text().starts_with("operator")) continue;
        toValue(context_, argument);
        return;
    }
    std::vector<const Candidate*> nearest = best_;
    if (nearest.empty()) {
        Status furthest = Status::NotCallable;
        for (const Candidate& candidate : candidates_) furthest = std::max(furthest, candidate.status);
        for (const Candidate& candidate : candidates_) {
            if (candidate.status == furthest) nearest.push_back(&candidate);
        }
    }
    const bool isOfOne = nearest.size() == 1 && !group_.name.text().starts_with("operator");
    // The library's nearest overload is often one that nobody meant, such as that for a vector of one.
    if (isOfOne && candidates_.size() > 1 && nearest[0]->status == Status::Conversion &&
        isInLibrary(nearest[0]->found.decl) && nearest[0]->found.owner == nullptr &&
        arguments_[nearest[0]->failedArgument].isValue()) {
        const bool isMixed = &whyNoneFits(context_, arguments_) == &diag::numberBesideGeneric;
        context_.report(arguments_[nearest[0]->failedArgument].range, diag::noOverloadConverts, group_.name,
                        describe(arguments_), isMixed ? "; cast the number, as in 'T(2)'" : "");
        return;
    }
    if (isOfOne) {
        reportCandidate(*nearest[0], range);
        return;
    }
    const DiagnosticKind& kind =
        isAmbiguous() ? whyAmbiguous(context_, best_, arguments_) : whyNoneFits(context_, arguments_);
    Diagnostic& diagnostic = context_.report(range, kind, group_.name, describe(arguments_));
    constexpr size_t shown = 8;
    for (size_t i = 0; i < std::min(nearest.size(), shown); ++i) {
        Decl* decl = nearest[i]->found.decl;
        if (!isCallable(decl) || !decl->range.valid()) continue;
        std::string types;
        for (const SignatureParameter& parameter : signatureOf(selfRef(decl)).parameters) {
            types += (types.empty() ? "" : ", ") + toString(parameter.type);
        }
        diagnostic.note(decl->range, "this one takes (" + types + ")");
    }
}

void OverloadResolver::reportCandidate(const Candidate& candidate, SourceRange range) const {
    Decl* decl = candidate.found.decl;
    switch (candidate.status) {
    case Status::NotCallable: context_.report(range, diag::notCallable, group_.name); break;
    case Status::WrittenArguments: reportMisplacedArguments(context_, group_, decl, range); break;
    case Status::Arity: {
        const bool isInferred = !ownGenericParameters(decl).empty() && !group_.hasWritten;
        if (isInferred && arguments_.empty() && ownGenericParameters(decl)[0]->kind != DeclKind::Constraint &&
            !isPack(ownGenericParameters(decl)[0])) {
            reportIncomplete(context_, decl, ownGenericParameters(decl)[0], candidate.genericArguments, false, range);
            break;
        }
        const size_t count =
            candidate.callable != nullptr ? candidate.signature.parameters.size() : parametersOf(decl).size();
        context_
            .report(range, isInferred && !arguments_.empty() ? diag::genericCallArity : diag::callArity, group_.name,
                    count, arguments_.size())
            .note(decl->range, "it is declared here");
        break;
    }
    case Status::Inference:
        if (const Inference::Conflict& conflict = candidate.conflict;
            differInLength(conflict) && std::ranges::any_of(candidate.signature.parameters, isPackParameter)) {
            context_.report(range, diag::packLengthsConflict, conflict.parameter->name,
                            conflict.first->arguments.size(), conflict.second->arguments.size());
        } else if (conflict.parameter != nullptr) {
            context_.report(range, diag::conflictingInference, conflict.parameter->name,
                            toStringBeside(conflict.first, conflict.second),
                            toStringBeside(conflict.second, conflict.first));
        } else {
            reportIncomplete(context_, decl, candidate.failedParameter, candidate.genericArguments, group_.hasWritten,
                             range);
        }
        break;
    default: coerce(context_, arguments_[candidate.failedArgument], candidate.failedType); break;
    }
}

}  // namespace slanglens::sema::exprs
