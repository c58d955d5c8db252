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
    const bool isParameter = decl->kind == DeclKind::Parameter;
    const bool isValue = decl->kind == DeclKind::Variable || isParameter;
    const bool isLocal = decl->parent->kind == DeclKind::Block;
    const bool isGlobal = decl->kind == DeclKind::Variable && isGlobalScope(decl->parent);
    if (decl->syntax->bitWidth != nullptr) return modifier <= Modifier::Internal || modifier == Modifier::NoDiff;
    switch (modifier) {
    case Modifier::Const:
    case Modifier::ConstExpr:
    case Modifier::Precise: return isValue || isCallable(decl);
    case Modifier::Ref:
    case Modifier::ConstRef:
    case Modifier::In:
    case Modifier::Out:
    case Modifier::InOut:
    case Modifier::Restrict:
    case Modifier::ReadOnly:
    case Modifier::WriteOnly: return isParameter || isGlobal;
    case Modifier::GroupShared: return isParameter || isGlobal || (isValue && decl->has(Modifier::Static));
    case Modifier::Dyn:
    case Modifier::Some: return isValue || decl->kind == DeclKind::Interface;
    case Modifier::Override:
        return (decl->kind == DeclKind::Function || decl->kind == DeclKind::Constructor) &&
               !isGlobalScope(decl->parent);
    case Modifier::RowMajor:
    case Modifier::ColumnMajor:
    case Modifier::Shared:
    case Modifier::Global: return isValue;
    case Modifier::Static: return isValue || isCallable(decl);
    case Modifier::Uniform:
    case Modifier::NoInterpolation:
    case Modifier::NoPerspective:
    case Modifier::Linear:
    case Modifier::Sample:
    case Modifier::Centroid:
    case Modifier::PerVertex:
    case Modifier::DynamicUniform: return isValue && !isLocal;
    case Modifier::Volatile: return isGlobal;
    case Modifier::Coherent:
    case Modifier::GloballyCoherent: return decl->kind == DeclKind::Variable && !isLocal;
    case Modifier::Inline:
    case Modifier::Prefix:
    case Modifier::Postfix: return isCallable(decl);
    case Modifier::Exported: return false;
    default: return true;
    }
}

bool mayRepeat(Modifier modifier) {
    using enum Modifier;
    constexpr std::array harmless{
        Extern, Dyn,   NoDiff, GloballyCoherent, Coherent, Restrict,    ReadOnly, WriteOnly,      Unorm,
        Snorm,  Point, Line,   Triangle,         LineAdj,  TriangleAdj, Payload,  DynamicUniform, Param};
    return std::ranges::find(harmless, modifier) != harmless.end();
}

bool isAccessQualifier(Modifier modifier) {
    return modifier == Modifier::Restrict || modifier == Modifier::ReadOnly || modifier == Modifier::WriteOnly;
}

bool mayBeTexture(Type type) { return type->hasError || is(type, KnownType::Texture); }

/// Modifiers of one group exclude each other.
Modifier groupOf(Modifier modifier) {
    switch (modifier) {
    case Modifier::Private:
    case Modifier::Internal: return Modifier::Public;
    case Modifier::Global:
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
    if (term->kind == TermKind::Ref && term->decl->kind != DeclKind::Variable && !isInLibrary(term->decl) &&
        visibilityOf(term->decl) < floor) {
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
    const bool takesNoArguments =
        decl->kind == DeclKind::Variable || decl->kind == DeclKind::Property || decl->kind == DeclKind::Namespace;
    if (takesNoArguments && !decl->syntax->genericParameters.empty())
        report(decl, diag::cannotBeGeneric, describe(decl));
    if (decl->syntax->kind == syntax::DeclKind::TypeParameter && !isGlobalScope(parent))
        report(decl, diag::globalParameterInType);
    if (decl->kind == DeclKind::Constructor && parent->kind == DeclKind::Extension && parametersOf(decl).empty() &&
        !isInLibrary(decl) && isRefTo(thisTypeOf(decl), DeclKind::Struct) && !isInLibrary(thisTypeOf(decl)->decl)) {
        report(decl, diag::defaultConstructorInExtension);
    }
    if (decl->kind == DeclKind::Variable && !isStatic(decl) && parent->kind == DeclKind::Extension) {
        if (!decl->has(Modifier::Extern)) {
            report(decl, diag::misplacedField, describe(parent), decl->name);
        } else if (!thisTypeOf(decl)->hasError && (!decl->has(AttributeKind::DerivativeMember) ||
                                                   lookupMember(decl, thisTypeOf(decl), decl->name).empty())) {
            report(decl, diag::externWithoutOriginal, decl->name);
        }
    }
    if (parent->kind != DeclKind::Interface) return;
    if (decl->kind == DeclKind::Constructor && hasBody(decl)) report(decl, diag::requirementWithBody);
    if (decl->has(Modifier::Override)) report(decl, diag::requirementOverrides, decl->name);
    if (decl->kind == DeclKind::AssociatedType && parent->has(AttributeKind::Com))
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
    for (const syntax::Semantic& semantic : decl->syntax->modifiers.semantics) {
        const bool isPayloadAccess = (semantic.kind == SemanticKind::Read || semantic.kind == SemanticKind::Write) &&
                                     !semantic.arguments.empty();
        if (decl->parent->kind == DeclKind::Block ||
            (isPayloadAccess && !decl->parent->has(AttributeKind::RayPayload))) {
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
        if (isAccessQualifier(each.modifier) && decl->kind == DeclKind::Parameter && !mayBeTexture(typeOf(decl)))
            diagnosticsOf(decl).report(each.range, diag::qualifierOnParameter, spelling(each.modifier));
        if (!isInLibrary(decl) && !isAllowed(each.modifier, decl)) {
            diagnosticsOf(decl).report(each.range, diag::modifierNotAllowed, spelling(each.modifier), describe(decl));
            continue;
        }
        for (const syntax::WrittenModifier* earlier = written.data(); earlier != &each; ++earlier) {
            if (groupOf(earlier->modifier) != groupOf(each.modifier)) continue;
            if (mayRepeat(each.modifier)) break;
            diagnosticsOf(decl).report(each.range, diag::conflictingModifier, spelling(each.modifier),
                                       spelling(earlier->modifier));
            break;
        }
    }
}

void checkVisibility(Decl* decl) {
    Decl* parent = decl->parent;
    if (isInLibrary(decl) || decl->kind == DeclKind::Parameter) return;
    if (decl->unit != &decl->module->unit) {
        // In a `public module` even a local is public.
        if (decl->kind == DeclKind::Variable && parent->kind == DeclKind::Block &&
            decl->module->index->defaultVisibility == Visibility::Public)
            checkExposedTypes(decl);
        return;
    }
    if (decl->syntax->kind == syntax::DeclKind::Buffer) return;
    const bool isInStruct = isTypeScope(parent) && parent->kind != DeclKind::Interface;
    if (decl->has(Modifier::Private) && !isInStruct && decl->kind != DeclKind::Accessor) {
        report(decl, diag::privateOutsideType, decl->name);
        return;
    }
    const bool isInExtension = parent->kind == DeclKind::Extension;
    if (isTypeScope(parent) && (!isInExtension || (decl->has(Modifier::Public) && !isTypeScope(decl))) &&
        visibilityOf(decl) > visibilityOf(parent)) {
        report(decl, diag::visibilityAboveParent, decl->name,
               isInExtension ? "extension " + toString(typeOf(parent)) : parent->name.str());
        return;
    }
    checkExposedTypes(decl);
}

}  // namespace slanglens::sema
