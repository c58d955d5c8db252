// Where a declaration may stand, which modifiers it may have, and how visible it may be.
#include <algorithm>
#include "base/diagnostics/placement.h"

#include "sema/decls/checks/checks.h"
#include "sema/decls/terms.h"
#include "sema/lookup.h"

namespace slanglens::sema {
namespace {

using syntax::Modifier;

bool mayStandIn(const Decl* decl, const Decl* parent) {
    const bool isInInterface = parent->kind == DeclKind::Interface;
    switch (decl->kind) {
    case DeclKind::Namespace:
    case DeclKind::Interface:
    case DeclKind::Extension: return isGlobalScope(parent);
    case DeclKind::Struct: return !isInInterface && (!isClass(decl) || parent->kind != DeclKind::Block);
    case DeclKind::Enum: return !isInInterface && parent->kind != DeclKind::Block;
    case DeclKind::TypeAlias: return !isInInterface || isInLibrary(decl);
    case DeclKind::AssociatedType: return isInInterface;
    case DeclKind::Function: return parent->kind != DeclKind::Block;
    case DeclKind::Constructor:
    case DeclKind::Subscript: return isTypeScope(parent);
    case DeclKind::Property: return parent->kind != DeclKind::Block;
    default: return true;
    }
}

bool isAllowed(Modifier modifier, const Decl* decl) {
    const bool isValue = decl->kind == DeclKind::Variable || decl->kind == DeclKind::Parameter;
    const bool isLocal = decl->parent->kind == DeclKind::Block;
    const bool isMember = decl->kind == DeclKind::Variable && isField(decl);
    const bool isType = isTypeScope(decl) || decl->kind == DeclKind::TypeAlias;
    switch (modifier) {
    case Modifier::Const:
    case Modifier::ConstExpr:
    case Modifier::Precise: return !isType;
    case Modifier::Ref:
    case Modifier::ConstRef: return decl->kind == DeclKind::Parameter || isCallable(decl);
    case Modifier::In:
    case Modifier::Out:
    case Modifier::InOut: return isValue && !isLocal && !isMember;
    case Modifier::GroupShared: return isValue && !isMember && (!isLocal || decl->has(Modifier::Static));
    case Modifier::Dyn:
    case Modifier::Some: return isValue || decl->kind == DeclKind::Interface;
    case Modifier::Override:
        return (isCallable(decl) || decl->kind == DeclKind::Property) && !isGlobalScope(decl->parent);
    case Modifier::RowMajor:
    case Modifier::ColumnMajor: return !isCallable(decl);
    case Modifier::Static:
        return !isType && decl->syntax->bitWidth == nullptr && (decl->kind != DeclKind::Property || isInLibrary(decl));
    case Modifier::Uniform:
    case Modifier::NoInterpolation:
    case Modifier::NoPerspective:
    case Modifier::Linear:
    case Modifier::Sample:
    case Modifier::Centroid: return isValue && !isLocal;
    case Modifier::Volatile:
    case Modifier::GloballyCoherent: return isValue && !isLocal;
    case Modifier::Inline: return isCallable(decl);
    case Modifier::Prefix:
    case Modifier::Postfix: return isCallable(decl);
    default: return true;
    }
}

/// Modifiers of one group exclude each other.
Modifier groupOf(Modifier modifier) {
    switch (modifier) {
    case Modifier::Private:
    case Modifier::Internal: return Modifier::Public;
    case Modifier::Uniform: return Modifier::Static;
    case Modifier::ColumnMajor: return Modifier::RowMajor;
    case Modifier::NoPerspective:
    case Modifier::Linear:
    case Modifier::Sample:
    case Modifier::Centroid: return Modifier::NoInterpolation;
    case Modifier::InOut:
    case Modifier::Ref:
    case Modifier::ConstRef: return Modifier::Out;
    default: return modifier;
    }
}

/// The least visible declaration in the term that is below `floor`, or null.
Decl* findLessVisible(const Term* term, Visibility floor, HashSet<const Term*>& seen) {
    if (isWitness(term) || !seen.insert(term).second) return nullptr;
    if (term->kind == TermKind::Ref && term->decl->kind != DeclKind::Variable && visibilityOf(term->decl) < floor) {
        return term->decl;
    }
    for (const Term* part : term->arguments) {
        if (Decl* found = findLessVisible(part, floor, seen)) return found;
    }
    return nullptr;
}

void checkExposedTypes(Decl* decl) {
    std::vector<Type> types;
    if (isCallable(decl) && decl->kind != DeclKind::Accessor) {
        for (Decl* parameter : parametersOf(decl)) types.push_back(typeOf(parameter));
        if (decl->kind != DeclKind::Constructor) types.push_back(typeOf(decl));
    } else if (decl->kind == DeclKind::Variable || decl->kind == DeclKind::Property ||
               decl->kind == DeclKind::TypeAlias) {
        types.push_back(typeOf(decl));
    }
    Visibility own = visibilityOf(decl);
    for (Decl* outer = decl->parent; isTypeScope(outer) && outer->kind != DeclKind::Extension; outer = outer->parent) {
        own = std::min(own, visibilityOf(outer));
    }
    HashSet<const Term*> seen;
    for (const Type type : types) {
        if (Decl* hidden = findLessVisible(type, own, seen)) {
            report(decl, diag::lessVisibleType, decl->name, hidden->name);
            return;
        }
    }
}

}  // namespace

void checkPlacement(Decl* decl) {
    const Decl* parent = decl->parent;
    if (decl->kind == DeclKind::Interface && parent->kind == DeclKind::Block) {
        report(decl, diag::localInterface);
        return;
    }
    if (!mayStandIn(decl, parent)) {
        const bool isMember = decl->kind == DeclKind::Subscript
                                  ? isGlobalScope(parent)
                                  : decl->kind == DeclKind::AssociatedType && parent->kind == DeclKind::Block;
        report(decl, isMember ? diag::memberOutsideType : diag::misplacedDeclaration, describe(decl), describe(parent));
        return;
    }
    if (decl->syntax->kind == syntax::DeclKind::TypeParameter && !isGlobalScope(parent))
        report(decl, diag::globalParameterInType);
    if (decl->kind == DeclKind::Constructor && parent->kind == DeclKind::Extension && parametersOf(decl).empty() &&
        !isInLibrary(decl) && isRefTo(thisTypeOf(decl), DeclKind::Struct) && !isInLibrary(thisTypeOf(decl)->decl)) {
        report(decl, diag::defaultConstructorInExtension);
    }
    if (decl->kind == DeclKind::Variable && !isStatic(decl) && parent->kind == DeclKind::Extension) {
        if (!decl->has(Modifier::Extern)) {
            report(decl, diag::misplacedField, describe(parent), decl->name);
        } else if (!thisTypeOf(decl)->hasError && lookupMember(decl, thisTypeOf(decl), decl->name).empty()) {
            report(decl, diag::externWithoutOriginal, decl->name);
        }
    }
    if (parent->kind != DeclKind::Interface) return;
    if (decl->kind == DeclKind::Constructor && hasBody(decl)) report(decl, diag::requirementWithBody);
    if (decl->has(Modifier::Override)) report(decl, diag::requirementOverrides, decl->name);
    if (decl->kind == DeclKind::AssociatedType && parent->attribute("COM") != nullptr)
        report(decl, diag::associatedTypeInCom);
    if (decl->kind != DeclKind::Variable) return;
    if (!isStatic(decl)) report(decl, diag::misplacedField, describe(parent), decl->name);
    const std::optional<ScalarKind> kind = scalarKindOf(typeOf(decl));
    if (!isStatic(decl) || !decl->has(Modifier::Const)) {
        report(decl, diag::requirementMustBeConstant, decl->name);
    } else if (decl->syntax->initializer != nullptr) {
        report(decl, diag::requirementWithInitializer, decl->name);
    } else if (!isInLibrary(decl) && kind && isFloat(*kind)) {
        report(decl, diag::requirementConstantType, decl->name);
    }
}

void checkModifiers(Decl* decl) {
    const auto written = decl->syntax->modifiers.written;
    for (const syntax::Attribute& semantic : decl->syntax->modifiers.semantics) {
        const bool isPayloadAccess =
            (semantic.name == "read" || semantic.name == "write") && !semantic.arguments.empty();
        if (decl->parent->kind == DeclKind::Block ||
            (isPayloadAccess && decl->parent->attribute("raypayload") == nullptr)) {
            diagnosticsOf(decl).report(
                semantic.range, diag::modifierNotAllowed, semantic.name,
                isPayloadAccess ? "a field outside a `[raypayload]` struct" : "a local variable");
        }
    }
    for (const syntax::WrittenModifier& each : written) {
        if (each.modifier == Modifier::Volatile && decl->module->version >= LanguageVersion::V2026) {
            diagnosticsOf(decl).report(each.range, diag::volatileRemoved);
            continue;
        }
        if (!isAllowed(each.modifier, decl)) {
            diagnosticsOf(decl).report(each.range, diag::modifierNotAllowed, spelling(each.modifier), describe(decl));
            continue;
        }
        for (const syntax::WrittenModifier* earlier = written.data(); earlier != &each; ++earlier) {
            if (groupOf(earlier->modifier) != groupOf(each.modifier)) continue;
            if (each.modifier == Modifier::Const || each.modifier == Modifier::Inline ||
                each.modifier == Modifier::NoDiff)
                break;
            diagnosticsOf(decl).report(each.range, diag::conflictingModifier, spelling(each.modifier),
                                       spelling(earlier->modifier));
            break;
        }
    }
}

void checkVisibility(Decl* decl) {
    Decl* parent = decl->parent;
    if (isInLibrary(decl) || decl->kind == DeclKind::Parameter || decl->unit != &decl->module->unit) return;
    if (decl->syntax->kind == syntax::DeclKind::Buffer) return;
    const bool isInStruct = isTypeScope(parent) && parent->kind != DeclKind::Interface;
    if (decl->has(Modifier::Private) && !isInStruct && decl->kind != DeclKind::Accessor) {
        report(decl, diag::privateOutsideType, decl->name);
        return;
    }
    const bool isWritten = decl->has(Modifier::Public) || decl->has(Modifier::Internal);
    if (isWritten && isTypeScope(parent) && parent->kind != DeclKind::Extension &&
        visibilityOf(decl) > visibilityOf(parent)) {
        report(decl, diag::visibilityAboveParent, decl->name, parent->name);
        return;
    }
    checkExposedTypes(decl);
}

}  // namespace slanglens::sema
