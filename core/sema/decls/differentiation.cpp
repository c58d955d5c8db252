// The derivatives of types and fields.
#include "sema/differentiation.h"

#include "base/diagnostics/declarations.h"
#include "sema/body.h"
#include "sema/decls/declare.h"
#include "sema/decls/facets.h"
#include "sema/decls/terms.h"
#include "sema/terms/contrast.h"

namespace slanglens::sema {
namespace {

const Facet* differentiableFacetOf(Decl* site, Type type) {
    const Facet* pointer = nullptr;
    for (const Facet& facet : facetsOf(site, type)) {
        if (facet.interface == nullptr || facet.owner != withoutNoDiff(type)) continue;
        if (facet.container->builtin == BuiltinType::IDifferentiable) return &facet;
        if (facet.container->builtin == BuiltinType::IDifferentiablePtrType) pointer = &facet;
    }
    return pointer;
}

DeclRef memberOf(const Facet& facet, std::string_view name) {
    const Entry* entry = containerOf(facet.container).find(Name(name));
    return entry != nullptr ? makeRef(entry->decl, facet.arguments) : nullptr;
}

/// The struct's `Differential`, by its own conformance or by that of an extension in any loaded module.
Type differentialOfStruct(Decl* structure) {
    if (const Type own = differentialOf(structure, thisTypeOf(structure))) return own;
    for (const auto& module : structure->program().modules()) {
        for (Decl* extension : extensionsOf(*module, structure)) {
            if (const Type added = differentialOf(extension, thisTypeOf(extension))) return added;
        }
    }
    return nullptr;
}

/// The declaration that has the field's `[DerivativeMember]`: itself, or an `extern` one in an extension.
Decl* annotationOf(Decl* field) {
    if (field->has(AttributeKind::DerivativeMember)) return field;
    for (const auto& module : field->program().modules()) {
        for (Decl* extension : extensionsOf(*module, field->parent)) {
            for (Decl* member : membersOf(extension)) {
                if (member->name == field->name && member->has(AttributeKind::DerivativeMember)) return member;
            }
        }
    }
    return nullptr;
}

Decl* writtenDerivativeField(Decl* annotated) {
    DeclState& state = stateOf(annotated);
    if (state.derivativeField) return *state.derivativeField;
    state.derivativeField = nullptr;
    const syntax::Attribute& attribute = *annotated->attribute(AttributeKind::DerivativeMember);
    if (attribute.arguments.empty() || !isTypeScope(annotated->parent)) return nullptr;
    const syntax::Expr* name = attribute.arguments[0];
    const bool isQualified = name->kind == syntax::ExprKind::Member || name->kind == syntax::ExprKind::StaticMember;
    const Type owner =
        isQualified ? checkType(annotated, name->operands[0]) : differentialOf(annotated, thisTypeOf(annotated));
    if (owner != nullptr && owner->hasError) return nullptr;
    const LookupResult found = owner != nullptr ? lookupMember(annotated, owner, name->name) : LookupResult();
    if (found.empty() && owner != nullptr) {
        diagnosticsOf(annotated).report(name->range, diag::noSuchDerivativeMember, name->name, toString(owner));
    }
    if (found.empty() || !isField(found[0].decl)) {
        diagnosticsOf(annotated).report(attribute.range, diag::invalidDerivativeMember);
        return nullptr;
    }
    const DeclRef field = makeRef(found[0].decl, found[0].outerArguments);
    annotated->unit->references.push_back({Reference::Role::Read, name->nameRange, field->decl, field, typeOf(field)});
    const Type wanted = differentialOf(annotated, typeOf(annotated));
    if (wanted == nullptr) {
        if (!typeOf(annotated)->hasError) {
            diagnosticsOf(annotated).report(annotated->range, diag::derivativeMemberNotDifferentiable,
                                            toString(typeOf(annotated)), annotated->name);
        }
        return nullptr;
    }
    if (!wanted->hasError && !typeOf(field)->hasError && !isSame(wanted, typeOf(field))) {
        diagnosticsOf(annotated).report(attribute.range, diag::derivativeMemberType, name->name,
                                        toStringBeside(typeOf(field), wanted), toStringBeside(wanted, typeOf(field)));
        return nullptr;
    }
    return *(state.derivativeField = field->decl);
}

}  // namespace

Type differentialOf(Decl* site, Type type) {
    const Facet* facet = differentiableFacetOf(site, type);
    return facet != nullptr ? memberOf(*facet, "Differential") : nullptr;
}

Type pairOf(Decl* site, Type type) {
    const Facet* facet = differentiableFacetOf(site, type);
    if (facet == nullptr) return nullptr;
    const bool isValue = facet->container->builtin == BuiltinType::IDifferentiable;
    return builtinType(programOf(type), isValue ? BuiltinType::DifferentialPair : BuiltinType::DifferentialPtrPair,
                       facet->arguments);
}

DeclRef derivativeOperationOf(Decl* site, Type type, std::string_view name) {
    const Facet* facet = differentiableFacetOf(site, type);
    return facet != nullptr ? memberOf(*facet, name) : nullptr;
}

Decl* derivativeFieldOf(Decl* field) {
    if (field->has(AttributeKind::DerivativeMember)) return writtenDerivativeField(field);
    if (!isField(field) || isNoDiff(field)) return nullptr;
    if (Decl* annotated = annotationOf(field)) return writtenDerivativeField(annotated);
    const Type differential = differentialOfStruct(field->parent);
    if (differential == nullptr || !isRefTo(differential, DeclKind::Struct)) return nullptr;
    if (differential->decl == field->parent) {
        const Type type = typeOf(makeRef(field, differential->arguments));
        const bool hasDerivative =
            type->hasParameters || differentialOf(nullptr, type) != nullptr || differentialOf(field, type) != nullptr;
        return hasDerivative ? field : nullptr;
    }
    if (!differential->decl->isSynthesized) return nullptr;
    // A synthesized field has the name of the one that it is for.
    for (const Entry* entry = findIn(differential->decl, field->name); entry != nullptr; entry = entry->next) {
        if (stateOf(entry->decl).origin == field) return entry->decl;
    }
    return nullptr;
}

}  // namespace slanglens::sema
