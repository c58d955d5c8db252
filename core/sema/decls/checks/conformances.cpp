// Checks the bases of types, and that each requirement they bring is met.
#include <algorithm>

#include "base/diagnostics/common.h"
#include "base/diagnostics/placement.h"
#include "base/diagnostics/rules.h"
#include "sema/decls/checks/checks.h"
#include "sema/decls/facets.h"
#include "sema/decls/near_miss.h"
#include "sema/decls/rules.h"
#include "sema/decls/satisfy.h"
#include "sema/decls/terms.h"
#include "sema/terms/contrast.h"

namespace slanglens::sema {
namespace {

using Flaw = Satisfaction::Flaw;
using syntax::Modifier;

std::string textOf(const Satisfaction& satisfaction) {
    Decl* requirement = satisfaction.requirement;
    if (satisfaction.standIn == nullptr) return requirement->name.str();
    if (requirement->kind == DeclKind::Accessor) {
        return fmt::format("{} {} {{ {}; }}", toString(typeOf(satisfaction.standIn->parent)), requirement->parent->name,
                           requirement->name);
    }
    const Signature signature = signatureOf(selfRef(satisfaction.standIn));
    const std::string_view prefix = isStatic(requirement)                       ? "static "
                                    : requirement->has(AttributeKind::Mutating) ? "[mutating] "
                                                                                : "";
    return std::string(prefix) + toString(signature, requirement->name);
}

void reportFlaw(const Claim& claim, const Satisfaction& satisfaction) {
    Decl* requirement = satisfaction.requirement;
    Decl* member = satisfaction.nearMiss;
    const std::string interface = toString(claim.interface);
    Diagnostics& diagnostics = diagnosticsOf(claim.inheritance);
    if (requirement->kind == DeclKind::Inheritance) {
        const Type subject = substitute(requirement->program(), subjectOf(requirement), claim.arguments);
        const Type bound = substitute(requirement->program(), typeOf(requirement), claim.arguments);
        const bool isEquality = constraintKindOf(requirement) == syntax::Constraint::Kind::Equals;
        report(claim.inheritance, diag::requirementConstraintFails, interface, toStringBeside(subject, bound),
               isEquality ? "is" : "conforms to", toStringBeside(bound, subject));
    } else if (satisfaction.flaw == Flaw::Missing || member == nullptr) {
        report(claim.inheritance, diag::missingRequirement, toString(claim.self), textOf(satisfaction), interface);
    } else {
        const DiagnosticKind& kind = satisfaction.flaw == Flaw::Result      ? diag::requirementResultMismatch
                                     : satisfaction.flaw == Flaw::Direction ? diag::requirementDirectionMismatch
                                                                            : diag::requirementMismatch;
        const SourceRange range = member->unit == claim.inheritance->unit ? member->range : claim.inheritance->range;
        const std::string difference = hiddenDifferenceOf(satisfaction, claim.self);
        diagnostics.report(range, kind, member->name, interface, textOf(satisfaction))
            .note(requirement->range, "the requirement")
            .message += difference;
    }
}

bool hasOnlyBackwardRule(Module* from, DeclRef function) {
    const auto promisesForward = [](const syntax::Attribute& attribute) {
        using enum AttributeKind;
        constexpr std::array kinds{
            Differentiable,        ForwardDifferentiable, BackwardDifferentiable,     MaybeDifferentiable,
            TreatAsDifferentiable, ForwardDerivative,     HasTrivialForwardDerivative};
        return std::ranges::find(kinds, attribute.kind) != kinds.end();
    };
    return writtenRuleOf(from, function, RuleKind::Backward) != nullptr &&
           std::ranges::none_of(function->decl->syntax->modifiers.attributes, promisesForward) &&
           writtenRuleOf(from, function, RuleKind::Forward) == nullptr &&
           writtenRuleOf(from, function, RuleKind::PrimalSubstitute) == nullptr;
}

void checkImplementation(const Claim& claim, const Satisfaction& satisfaction) {
    Decl* requirement = satisfaction.requirement;
    Decl* member = satisfaction.implementation->decl;
    if (member->isSynthesized || isInLibrary(member) || isRequirement(member)) return;
    Diagnostics& diagnostics = diagnosticsOf(claim.inheritance);
    const SourceRange range = member->unit == claim.inheritance->unit ? member->range : claim.inheritance->range;
    const Differentiability wanted = differentiabilityOf(claim.owner(), selfRef(requirement));
    if (wanted != Differentiability::None && !requirement->has(AttributeKind::MaybeDifferentiable) &&
        !requirement->has(AttributeKind::TreatAsDifferentiable) && !isClosure(member->parent)) {
        if (differentiabilityOf(claim.owner(), satisfaction.implementation) < wanted) {
            // slangc has a number of its own for these.
            const bool isOperation = requirement->parent->builtin == BuiltinType::IDifferentiable ||
                                     requirement->kind == DeclKind::Accessor || isMarkedDifferentiable(member);
            diagnostics.report(range, isOperation ? diag::operationNeedsDerivative : diag::requirementNeedsDerivative,
                               toString(claim.interface), member->name,
                               wanted == Differentiability::Forward ? "ForwardDifferentiable" : "Differentiable");
        } else if (hasOnlyBackwardRule(claim.owner()->module, satisfaction.implementation)) {
            diagnostics.report(range, diag::requirementNeedsForwardRule, toString(claim.interface), member->name);
        }
    }
    if (member->kind == DeclKind::Function && hasBody(requirement) && !member->has(Modifier::Override) &&
        member->parent == claim.owner() && !isInLibrary(requirement)) {
        diagnostics.report(range, diag::missingOverride, member->name, toString(claim.interface));
    }
}

void checkRequirement(const Claim& claim, Decl* requirement) {
    const Satisfaction& satisfaction = satisfactionOf(claim, requirement);
    if (satisfaction.flaw != Flaw::None) {
        const bool isBroken = satisfaction.standIn != nullptr && typeOf(satisfaction.standIn)->hasError;
        if (!isBroken) reportFlaw(claim, satisfaction);
    } else if (satisfaction.implementation != nullptr) {
        checkImplementation(claim, satisfaction);
    } else if (requirement->kind == DeclKind::Accessor && isMarkedDifferentiable(requirement) &&
               satisfaction.nearMiss != nullptr && isField(satisfaction.nearMiss) && !isInLibrary(claim.owner())) {
        report(claim.inheritance, diag::fieldIsNotDifferentiable, toString(claim.interface), requirement->parent->name);
    }
}

bool isDerivativeWritten(const Claim& claim) {
    return std::ranges::all_of(membersOf(claim.interface->decl), [&](Decl* member) {
        return !isCallable(member) || satisfactionOf(claim, member).implementation != nullptr;
    });
}

/// Each differentiable field needs a field of the `Differential` to hold its derivative.
void checkDerivativeFields(const Claim& claim) {
    const Type differential = differentialOf(claim.owner(), claim.self);
    if (!isRefTo(claim.self, DeclKind::Struct) || isInLibrary(claim.self->decl) || differential == nullptr ||
        differential->hasError)
        return;
    const bool isWritten = satisfactionOf(claim, membersOf(claim.interface->decl).front()).nearMiss != nullptr;
    if (findWitness(claim.owner(), claim.self,
                    selfRef(differential->unit->program.builtin(BuiltinType::IDifferentiablePtrType))) != nullptr) {
        report(claim.inheritance, diag::valueAndPointerDifferentiable, toString(claim.self));
    }
    if (!isWritten) return;
    const Type second = differentialOf(claim.owner(), differential);
    if (second != nullptr && !second->hasError && !second->hasParameters && !isSame(second, differential)) {
        report(claim.inheritance, diag::differentialNotClosed, toStringBeside(differential, second),
               toStringBeside(second, differential));
    }
    for (Decl* field : fieldsOf(claim.self->decl)) {
        if (isNoDiff(field) || field->has(AttributeKind::DerivativeMember) || field->unit != claim.inheritance->unit)
            continue;
        const Type type = typeOf(makeRef(field, claim.self->arguments));
        const Type pair = pairOf(claim.owner(), type);
        if (pair == nullptr || !is(pair, BuiltinType::DifferentialPair)) continue;
        if (!isSame(differential, claim.self)) {
            if (derivativeFieldOf(field) == nullptr)
                report(field, diag::fieldWithoutDerivative, toString(differential), field->name);
        } else if (!isDerivativeWritten(claim)) {
            const Type wanted = applyEqualities(claim.owner(), differentialOf(claim.owner(), type));
            if (differentialOf(field, typeOf(field)) == nullptr) {
                report(field, diag::fieldLeftOutOfDerivative, field->name);
            } else if (!wanted->hasError && !isSame(wanted, applyEqualities(claim.owner(), type))) {
                report(field, diag::derivativeMemberType, field->name, toStringBeside(type, wanted),
                       toStringBeside(wanted, type));
            }
        }
    }
}

void checkClaim(const Claim& claim) {
    const Decls members = membersOf(claim.interface->decl);
    for (Decl* member : members) {
        if (member->kind != DeclKind::AssociatedType) continue;
        if (!member->name.empty()) checkRequirement(claim, member);
        for (Decl* constraint : basesOf(member)) checkRequirement(claim, constraint);
    }
    for (Decl* member : members) {
        if (!isRequirement(member) || member->kind == DeclKind::AssociatedType) continue;
        if (member->kind == DeclKind::Property || member->kind == DeclKind::Subscript) {
            for (Decl* accessor : membersOf(member)) checkRequirement(claim, accessor);
        } else if (isCallable(member) || isStatic(member)) {
            checkRequirement(claim, member);
        }
    }
    if (claim.interface->decl->builtin == BuiltinType::IDifferentiable) checkDerivativeFields(claim);
}

/// The claims that are this Inheritance's to prove: its own interface, and the bases that nothing else provides.
std::vector<Claim> claimsOf(Decl* inheritance) {
    std::vector<Claim> claims{claimOf(selfRef(inheritance))};
    for (const Facet& facet : facetsOf(inheritance->parent, thisTypeOf(inheritance))) {
        if (facet.witness != nullptr && facet.witness->decl != inheritance &&
            rootOf(facet.witness)->decl == inheritance) {
            claims.push_back(claimOf(facet.witness));
        }
    }
    return claims;
}

bool isDynamic(const Decl* interface) {
    return interface->has(Modifier::Dyn) && interface->module->version >= LanguageVersion::V2026;
}

void checkDynamicInterface(Decl* interface) {
    if (!ownGenericParameters(interface).empty()) report(interface, diag::dynamicInterfaceGeneric);
    for (Decl* member : membersOf(interface)) {
        if (member->kind == DeclKind::AssociatedType) report(member, diag::dynamicAssociatedType);
        if (member->kind != DeclKind::Function) continue;
        if (!ownGenericParameters(member).empty() || hasBody(member)) report(member, diag::dynamicGenericMethod);
        if (member->has(AttributeKind::Mutating)) report(member, diag::dynamicMutatingMethod);
        if (isMarkedDifferentiable(member)) report(member, diag::dynamicDifferentiableMethod);
    }
}

void checkDynamicConformer(Decl* decl, Decl* interface) {
    if (decl->kind == DeclKind::Extension) {
        report(decl, diag::dynamicByExtension, interface->name);
    } else if (!genericParameters(decl).empty()) {
        report(decl, diag::dynamicGenericConformer, interface->name);
    }
    for (Decl* field : fieldsOf(decl)) {
        const Type type = typeOf(field);
        if (isUnsized(type)) report(field, diag::dynamicUnsizedField, field->name);
        if (containsType(type, isResource)) report(field, diag::dynamicOpaqueField, field->name);
        if (containsType(
                type, [](Type part) { return part->decl != nullptr && part->decl->has(AttributeKind::NonCopyable); })) {
            report(field, diag::dynamicNonCopyableField, field->name);
        }
    }
}

constexpr size_t baseLimit = 512;

/// Gives up when `seen` has passed the limit.
bool leadsTo(Decl* from, Decl* target, HashSet<Decl*>& seen) {
    if (from == target) return true;
    if (seen.size() > baseLimit || !seen.insert(from).second) return false;
    return std::ranges::any_of(basesOf(from), [&](Decl* base) {
        return typeOf(base)->kind == TermKind::Ref && leadsTo(typeOf(base)->decl, target, seen);
    });
}

void checkOtherBase(Decl* decl, Decl* inheritance, Type base) {
    const bool isFirst = inheritance == basesOf(decl).front();
    if (decl->kind == DeclKind::Enum && isRefTo(base, DeclKind::Enum)) {
        report(inheritance, diag::enumBaseIsEnum, toString(base));
    } else if (decl->kind == DeclKind::Enum && isFirst) {
        const std::optional<ScalarKind> kind = scalarKindOf(base);
        if (!kind || isFloat(*kind)) report(inheritance, diag::enumTagType, toString(base));
    } else if (decl->kind == DeclKind::Enum) {
        report(inheritance, diag::secondEnumTag);
    } else if (decl->kind == DeclKind::Extension) {
        report(inheritance, diag::extensionBaseNotInterface, toString(base));
    } else if (decl->kind != DeclKind::Struct) {
        report(inheritance, diag::baseNotInterface, toString(base), describe(decl));
    } else if (isClass(decl) && !isClass(base->decl)) {
        report(inheritance, diag::classBase, toString(base));
    } else if (isClass(decl)) {
        if (!isFirst) report(inheritance, diag::baseClassNotFirst);
        report(inheritance, diag::baseNotInheritable, toString(base));
    } else if (!isRefTo(base, DeclKind::Struct) || isClass(base->decl) ||
               decl->module->version >= LanguageVersion::V2026) {
        report(inheritance, diag::structInheritanceRemoved, decl->name, toString(base));
    } else if (base->decl->module != decl->module && !base->decl->has(AttributeKind::Open)) {
        report(inheritance, diag::closedBase, toString(base));
    } else if (!isFirst) {
        report(inheritance, diag::baseStructNotFirst);
    } else if (!isInLibrary(decl)) {
        report(inheritance, diag::structInheritanceDeprecated);
    }
}

}  // namespace

void checkBases(Decl* decl) {
    if (decl->kind == DeclKind::AssociatedType) return;
    if (decl->kind == DeclKind::Interface && isDynamic(decl)) checkDynamicInterface(decl);
    for (Decl* inheritance : basesOf(decl)) {
        const Type base = typeOf(inheritance);
        if (base->hasError) continue;
        HashSet<Decl*> seen;
        if (base->kind == TermKind::Ref && leadsTo(base->decl, decl, seen)) {
            report(inheritance, diag::circularInheritance, decl->name);
            continue;
        }
        if (seen.size() > baseLimit) {
            report(inheritance, diag::limitExceeded, "the number of bases, with inherited ones", baseLimit);
            continue;
        }
        if (!isRefTo(base, DeclKind::Interface)) {
            checkOtherBase(decl, inheritance, base);
            continue;
        }
        if (base->decl->module != decl->module && base->decl->has(AttributeKind::Sealed) &&
            !inheritance->isSynthesized) {
            report(inheritance, diag::sealedBase, toString(base));
            continue;
        }
        if (base->decl->has(AttributeKind::Com) && decl->kind == DeclKind::Struct && !isClass(decl))
            report(inheritance, diag::structConformsToCom, toString(base));
        if (base->decl->has(AttributeKind::Com) && decl->kind == DeclKind::Interface && !decl->has(AttributeKind::Com))
            report(inheritance, diag::comBaseOfPlainInterface, decl->name, toString(base));
        if (isDynamic(base->decl)) checkDynamicConformer(decl, base->decl);
        if (decl->kind == DeclKind::Interface) {
            if (isDynamic(decl) && !isDynamic(base->decl)) report(decl, diag::dynamicInterfaceBase, base->decl->name);
        } else if (decl->kind == DeclKind::TypeAlias || isLinkTime(decl)) {
            const Type actual = decl->kind == DeclKind::TypeAlias ? typeOf(decl) : defaultTypeOf(decl);
            if (actual != nullptr && findWitness(decl, actual, base) == nullptr) {
                report(inheritance, diag::requirementConstraintFails, decl->name, toString(actual), "conforms to",
                       toString(base));
            }
        } else if (isTypeScope(decl) && !thisTypeOf(decl)->hasError && !isInterfaceType(thisTypeOf(decl))) {
            for (const Claim& claim : claimsOf(inheritance)) checkClaim(claim);
        }
    }
}

void checkOverride(Decl* function) {
    if (function->kind != DeclKind::Function || isRequirement(function)) return;
    const Type self = thisTypeOf(function);
    const auto isBroken = [](Decl* base) { return typeOf(base)->hasError; };
    if ((self != nullptr && self->hasError) || std::ranges::any_of(basesOf(function->parent), isBroken)) return;
    for (const Facet& facet : self != nullptr ? facetsOf(function, self) : std::span<const Facet>()) {
        if (facet.witness == nullptr) continue;
        for (const Entry* entry = containerOf(facet.container).find(function->name); entry != nullptr;
             entry = entry->next) {
            if (!isConcrete(facet.witness)) return;
            if (entry->decl->kind != DeclKind::Function) continue;
            const DeclRef implementation = satisfactionOf(claimOf(facet.witness), entry->decl).implementation;
            if (implementation != nullptr && implementation->decl == function) return;
        }
    }
    report(function, diag::overridesNothing, function->name);
}

}  // namespace slanglens::sema
