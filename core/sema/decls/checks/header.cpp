// Walks a declaration and all inside it but bodies, and runs each check that applies.
#include <algorithm>
#include <utility>

#include "base/cancellation.h"
#include "base/diagnostics/common.h"
#include "base/diagnostics/placement.h"
#include "base/diagnostics/substitutes.h"
#include "sema/body.h"
#include "sema/check_file.h"
#include "sema/conformance.h"
#include "sema/decls/checks/checks.h"
#include "sema/decls/facets.h"
#include "sema/decls/rules.h"
#include "sema/decls/terms.h"
#include "sema/terms/contrast.h"
#include "sema/terms/parts.h"

namespace slanglens::sema {
namespace {

using syntax::Modifier;

void reportConflict(Decl* decl, const Decl* earlier) {
    report(decl, diag::redeclaration, decl->name).note(earlier->range, "the earlier declaration");
}

/// Overloads, and the two halves of a link-time function, share a name rightly.
void checkAgainst(Decl* decl, Decl* earlier, bool& isReported) {
    if (decl->kind == DeclKind::Namespace && earlier->kind == DeclKind::Namespace) return;
    if (isCallable(decl) && isLinkTime(decl) != isLinkTime(earlier) &&
        (decl->has(Modifier::Export) || earlier->has(Modifier::Export)))
        return;
    if (!isCallable(decl) || !isCallable(earlier)) {
        isReported = true;
        return reportConflict(decl, earlier);
    }
    if (decl->kind != DeclKind::Function || isInLibrary(decl) || !haveSameSignature(decl, earlier)) return;
    const Type result = substitute(decl->program(), typeOf(earlier), innerArguments(decl));
    const auto isForTarget = [](const Decl* function) {
        return function->has(AttributeKind::SpecializedForTarget) || function->has(AttributeKind::TargetIntrinsic);
    };
    if (!result->hasError && !typeOf(decl)->hasError && !isSame(result, typeOf(decl))) {
        report(decl, diag::overloadDiffersByResult, decl->name, toString(result))
            .note(earlier->range, "the earlier declaration");
        isReported = true;
    } else if (hasBody(decl) && hasBody(earlier) && !isForTarget(decl) && !isForTarget(earlier)) {
        report(decl, diag::redefinition, decl->name).note(earlier->range, "the earlier definition");
        isReported = true;
    }
}

/// A namespace may be opened more than once.
void checkEarlierBlocks(Decl* decl) {
    Decl* space = decl->parent;
    bool isReported = false;
    for (const Entry* block = containerOf(space->parent).find(space->name); block != nullptr && block->decl != space;
         block = block->next) {
        if (block->decl->kind != DeclKind::Namespace) continue;
        for (const Entry* entry = containerOf(block->decl).find(decl->name); entry != nullptr && !isReported;
             entry = entry->next) {
            if (entry->through == nullptr) checkAgainst(decl, entry->decl, isReported);
        }
    }
}

void checkRedeclaration(Decl* decl) {
    if (decl->kind == DeclKind::Parameter || isGenericParameter(decl)) {
        for (Decl* other :
             decl->kind == DeclKind::Parameter ? parametersOf(decl->parent) : ownGenericParameters(decl->parent)) {
            if (other == decl) return;
            if (other->name == decl->name) return reportConflict(decl, other);
        }
        return;
    }
    if (isInLibrary(decl) && isCallable(decl)) return;
    const Entry* first = containerOf(decl->parent).find(decl->name);
    const Entry* own = first;
    while (own != nullptr && own->decl != decl) own = own->next;
    bool isReported = own == nullptr;
    for (const Entry* entry = first; entry != own && !isReported; entry = entry->next) {
        // The fields of a `cbuffer` are only guests in this scope.
        if (entry->through == nullptr) checkAgainst(decl, entry->decl, isReported);
    }
    if (decl->parent->kind == DeclKind::Namespace && !isReported) checkEarlierBlocks(decl);
}

/// The name of a `cbuffer` is in no scope, but two cannot share one.
void checkBufferNames(Decl* scope) {
    HashSet<Name> names;
    for (Decl* member : isInLibrary(scope) ? Decls() : membersOf(scope)) {
        const bool isBuffer = member->kind == DeclKind::Variable && member->syntax->kind == syntax::DeclKind::Buffer;
        if (isBuffer && !names.insert(member->name).second) report(member, diag::repeatedBuffer, member->name);
    }
}

void checkAccessor(Decl* accessor) {
    const syntax::Decls written = accessor->syntax->parameters;
    const Decls parameters = parametersOf(accessor).last(written.size());
    if (accessor->name != "set") {
        if (!parameters.empty()) report(parameters[0], diag::accessorWithParameters);
    } else if (parameters.size() > 1) {
        report(parameters[1], diag::setterParameterCount);
    } else if (parameters.size() == 1) {
        const Type type = typeOf(parameters[0]);
        const Type wanted = typeOf(accessor->parent);
        if (!type->hasError && !wanted->hasError && !isSame(type, wanted)) {
            report(parameters[0], diag::setterParameterType, toStringBeside(type, wanted),
                   toStringBeside(wanted, type));
        }
    }
}

void checkDifferentiableSignature(Decl* callable) {
    const Signature signature = signatureOf(selfRef(callable));
    const auto pairKind = [&](Type type, bool noDiff) {
        const Type pair = noDiff ? nullptr : pairOf(callable, type);
        return pair != nullptr ? builtinOf(pair) : BuiltinType::NotBuiltin;
    };
    const bool isKernel = callable->has(AttributeKind::CudaKernel);
    for (const SignatureParameter& parameter : signature.parameters) {
        const BuiltinType pair = pairKind(parameter.type, parameter.isNoDiff);
        if (pair != BuiltinType::DifferentialPair) continue;
        if (parameter.direction == Direction::ConstRef)
            report(parameter.decl, diag::differentiableConstRef, parameter.name);
        if (isKernel) report(parameter.decl, diag::differentiableKernelParameter, parameter.name);
    }
    const syntax::Attribute* borrows = callable->attribute(AttributeKind::ConstRef);
    if (borrows != nullptr && signature.self &&
        pairKind(signature.self->type, signature.self->isNoDiff) == BuiltinType::DifferentialPair) {
        diagnosticsOf(callable).report(borrows->range, diag::differentiableConstRefThis);
    }
}

void checkSubstituteCycle(Decl* decl, const WrittenRule& rule) {
    DeclRef next = rule.rule;
    for (uint32_t steps = 0; next != nullptr && steps < Attempt::depthLimit; ++steps) {
        if (next->decl == rule.primal->decl) {
            report(decl, diag::circularSubstitute, next->decl->name);
            return;
        }
        next = writtenRuleOf(decl->module, selfRef(next->decl), RuleKind::PrimalSubstitute);
    }
}

void checkCallable(Decl* decl) {
    bool followsDefault = false;
    for (Decl* parameter : parametersOf(decl)) {
        if (parameter->parent != decl || parameter->syntax == nullptr) continue;
        checkHeader(parameter);
        const bool hasDefault = parameter->syntax->initializer != nullptr;
        const Direction direction = directionOf(parameter);
        if (hasDefault && (direction == Direction::Out || direction == Direction::InOut))
            report(parameter, diag::outputWithDefault, parameter->name);
        if (followsDefault && !hasDefault && !isPackTerm(typeOf(parameter)))
            report(parameter, diag::missingDefault, parameter->name);
        followsDefault = followsDefault || hasDefault;
    }
    if (isClosure(decl->parent)) return;
    signatureOf(selfRef(decl));
    checkTypeUse(decl, typeOf(decl));
    if (decl->kind == DeclKind::Accessor) checkAccessor(decl);
    if (decl->kind == DeclKind::Subscript && decl->syntax->type == nullptr)
        report(decl, diag::subscriptNeedsResult);
    else if (decl->kind == DeclKind::Subscript && is(typeOf(decl), BuiltinType::Void))
        report(decl, diag::voidDeclaration, decl->name);
    if (isMarkedDifferentiable(decl) && !isInLibrary(decl)) checkDifferentiableSignature(decl);
    for (const WrittenRule& rule : rulesOf(decl)) {
        if (rule.kind == RuleKind::PrimalSubstitute) checkSubstituteCycle(decl, rule);
    }
    if (decl->has(Modifier::Override) && isTypeScope(decl->parent)) checkOverride(decl);
    if (decl->kind == DeclKind::Function) checkEntryPoint(decl);
}

void checkDefaultAccessors(Decl* storage) {
    const Decls accessors = membersOf(storage);
    const bool isProperty = storage->kind == DeclKind::Property;
    if (isProperty ? isInLibrary(storage) : std::ranges::all_of(accessors, hasBody)) return;
    for (Decl* accessor : accessors) {
        if (hasBody(accessor)) report(accessor, isProperty ? diag::requirementWithBody : diag::partialDefaultAccessors);
    }
}

bool mentions(const Term* term, const Decl* parameter) {
    return anyGenericPart(term, [&](const Term* part) { return part->decl == parameter; });
}

void checkExtension(Decl* extension) {
    const Type target = typeOf(extension);
    if (target->hasError) return;
    if (isRefTo(target, DeclKind::Interface)) {
        report(extension, diag::extensionOfInterface, toString(target));
    } else if (target->kind == TermKind::Parameter ? conformancesOf(extension, target).empty()
                                                   : target->kind != TermKind::Ref) {
        report(extension, diag::cannotExtend, toString(target));
    }
    const auto isInterface = [](const Facet& facet) { return facet.interface != nullptr; };
    if (!basesOf(extension).empty() &&
        std::cmp_greater(std::ranges::count_if(facetsOf(extension, target), isInterface), interfaceLimit))
        report(extension, diag::limitExceeded, "the number of this type's interfaces", interfaceLimit);
    const Decls parameters = ownGenericParameters(extension);
    for (Decl* parameter : parameters) {
        if (parameter->kind == DeclKind::Constraint || mentions(target, parameter)) continue;
        const auto determines = [&](Decl* other) {
            return other->kind == DeclKind::Constraint &&
                   (mentions(typeOf(other), parameter) ||
                    (constraintKindOf(other) == syntax::Constraint::Kind::Equals &&
                     mentions(subjectOf(other), parameter)));
        };
        if (std::ranges::none_of(parameters, determines)) {
            report(parameter, diag::unusedExtensionParameter, parameter->name, toString(target));
        }
    }
}

void checkByKind(Decl* decl) {
    switch (decl->kind) {
    case DeclKind::Module:
    case DeclKind::Namespace:
        checkUsings(decl);
        checkBufferNames(decl);
        break;
    case DeclKind::Struct: checkStruct(decl); break;
    case DeclKind::Enum:
        if (decl->syntax->isScoped && decl->syntax->isAnonymous) {
            diagnosticsOf(decl).report(decl->syntax->range, diag::anonymousScopedEnum);
        }
        break;
    case DeclKind::EnumCase: constantOf(decl); break;
    case DeclKind::Extension: checkExtension(decl); break;
    case DeclKind::TypeAlias: checkTypeUse(decl, typeOf(decl)); break;
    case DeclKind::Variable:
    case DeclKind::Parameter: checkVariable(decl); break;
    case DeclKind::Property:
        if (is(typeOf(decl), BuiltinType::Void)) report(decl, diag::voidDeclaration, decl->name);
        break;
    default: break;
    }
    if (isCallable(decl)) checkCallable(decl);
    const bool isStorage = decl->kind == DeclKind::Property || decl->kind == DeclKind::Subscript;
    if (isStorage && isRequirement(decl)) checkDefaultAccessors(decl);
}

}  // namespace

std::string_view describe(const Decl* decl) {
    switch (decl->kind) {
    case DeclKind::Module: return "the global scope";
    case DeclKind::Namespace: return "a namespace";
    case DeclKind::Block: return "a function body";
    case DeclKind::Struct: return "a struct";
    case DeclKind::Interface: return "an interface";
    case DeclKind::Enum: return "an enum";
    case DeclKind::EnumCase: return "an enum case";
    case DeclKind::Extension: return "an extension";
    case DeclKind::TypeAlias: return "a type alias";
    case DeclKind::AssociatedType: return decl->name.empty() ? "a constraint" : "an associated type";
    case DeclKind::Variable: return isField(decl) ? "a field" : "a variable";
    case DeclKind::Parameter: return "a parameter";
    case DeclKind::Function: return "a function";
    case DeclKind::Constructor: return "a constructor";
    case DeclKind::Subscript: return "a subscript";
    case DeclKind::Property: return "a property";
    case DeclKind::Accessor: return "an accessor";
    case DeclKind::Attribute: return "an attribute";
    default: return "a generic parameter";
    }
}

void checkName(Decl* decl) {
    DeclState& state = stateOf(decl);
    if (state.isNameChecked || decl->name.empty() || decl->syntax == nullptr || decl->isSynthesized) return;
    state.isNameChecked = true;
    if (decl->kind == DeclKind::Struct && decl->syntax->kind == syntax::DeclKind::Buffer) return;
    if (!decl->syntax->isAnonymous && decl->kind != DeclKind::Extension) {
        decl->unit->references.push_back({Reference::Role::Declaration, decl->range, decl, nullptr, nullptr});
    }
    checkRedeclaration(decl);
}

void checkRootHeader(Decl* root, const std::function<bool(Decl*)>& isChosen) {
    if (!std::exchange(stateOf(root).isChecked, true)) {
        if (!isInLibrary(root)) checkDirectiveAttributes(root);
        checkByKind(root);
    }
    for (Decl* member : membersOf(root)) {
        checkCancelled();
        if (isChosen(member)) checkHeader(member);
    }
}

void checkHeader(Decl* decl) {
    if (decl->kind == DeclKind::Module) return checkRootHeader(decl, [](Decl*) { return true; });
    DeclState& state = stateOf(decl);
    if (state.isChecked || decl->kind == DeclKind::Block) return;
    state.isChecked = true;
    if (decl->syntax == nullptr || decl->isSynthesized) return;
    const bool isBufferStruct = decl->kind == DeclKind::Struct && decl->syntax->kind == syntax::DeclKind::Buffer;
    if (!isBufferStruct) {
        if (!isClosure(decl->parent)) checkName(decl);
        checkPlacement(decl);
        checkModifiers(decl);
        checkGenerics(decl);
        checkAttributes(decl);
    }
    checkByKind(decl);
    checkBases(decl);
    checkVisibility(decl);
    for (Decl* member : membersOf(decl)) checkHeader(member);
}

}  // namespace slanglens::sema
