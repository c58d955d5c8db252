// Checks variables, fields and parameters, and what their types may contain.
#include <algorithm>
#include <cctype>
#include "base/diagnostics/placement.h"

#include "base/diagnostics/common.h"
#include "sema/body.h"
#include "sema/decls/checks/checks.h"

#include "base/diagnostics/attributes.h"
#include "base/diagnostics/expressions.h"
#include "sema/decls/references.h"
#include "sema/decls/terms.h"

namespace slanglens::sema {
namespace {

using syntax::Modifier;

/// The types that a value of this one stores in place.
std::vector<Type> partsOf(Type type) {
    if (type->kind == TermKind::Pack) return {type->arguments.begin(), type->arguments.end()};
    if (!isRefTo(type, DeclKind::Struct)) return {};
    switch (builtinOf(type)) {
    case BuiltinType::Array:
    case BuiltinType::Optional:
    case BuiltinType::Tuple: return {(*type)[0]};
    case BuiltinType::Conditional: return integerValue((*type)[1]) == 1 ? std::vector{(*type)[0]} : std::vector<Type>();
    default: break;
    }
    std::vector<Type> parts;
    if (const Type base = baseStructOf(type)) parts.push_back(base);
    for (Decl* field : fieldsOf(type->decl)) {
        if (stateOf(field).type.openAt == 0) parts.push_back(typeOf(makeRef(field, type->arguments)));
    }
    return parts;
}

/// The array with no length that the type is, or that its last field or that field's is. Otherwise null.
Type unsizedEndOf(Type type) {
    for (uint32_t depth = 0; depth < Attempt::depthLimit && isRefTo(type, DeclKind::Struct); ++depth) {
        if (is(type, BuiltinType::Array)) return (*type)[1]->kind == TermKind::Unsized ? type : nullptr;
        if (fieldsOf(type->decl).empty() || stateOf(fieldsOf(type->decl).back()).type.openAt != 0) break;
        type = typeOf(makeRef(fieldsOf(type->decl).back(), type->arguments));
    }
    return nullptr;
}

bool isStructuredBuffer(Type type) { return infoOf(knownOf(type)).isStructuredBuffer(); }

bool isPaddedBlock(Type type) {
    return is(type, BuiltinType::ParameterBlock) ||
           (is(type, BuiltinType::ConstantBuffer) && toString((*type)[1]) != "ScalarDataLayout");
}

bool holdsParameterBlock(Type type) {
    return is(type, BuiltinType::ParameterBlock) ||
           (is(type, BuiltinType::ConstantBuffer) &&
            containsType((*type)[0], [](Type part) { return is(part, BuiltinType::ParameterBlock); }));
}

constexpr size_t partDepthLimit = 300;

enum class Outcome : uint8_t { Absent, Found, TooDeep, Endless };

/// Visits each part once. A generic that holds ever larger instances of itself is cut off.
template <typename Test>
Outcome findPart(Type whole, bool entersBuffers, const Test& test) {
    constexpr size_t partLimit = 4096;
    constexpr int growthLimit = 32;
    bool grows = false;
    HashSet<Type> seen;
    std::vector<std::pair<Type, size_t>> waiting{{whole, 0}};
    while (!waiting.empty() && seen.size() < partLimit) {
        const auto [type, depth] = waiting.back();
        waiting.pop_back();
        if (depth > partDepthLimit) return Outcome::TooDeep;
        for (const Type part : entersBuffers&& isStructuredBuffer(type) ? std::vector{(*type)[0]} : partsOf(type)) {
            if (test(part)) return Outcome::Found;
            if (part->depth >= whole->depth + growthLimit) {
                grows = true;
            } else if (seen.insert(part).second) {
                waiting.emplace_back(part, depth + 1);
            }
        }
    }
    return grows ? Outcome::Endless : Outcome::Absent;
}

/// It holds itself, or ever larger instances of a generic, in place or in structured buffers.
bool hasNoEnd(Type type) {
    const Outcome outcome = findPart(type, true, [&](Type part) { return part == type; });
    return outcome == Outcome::Found || outcome == Outcome::Endless;
}

/// The letter of the HLSL registers that the type is bound to, or 0 when that is not fixed.
char registerClassOf(Type type) {
    while (is(type, BuiltinType::Array)) type = (*type)[0];
    if (is(type, KnownType::Texture)) {
        const auto argument = [&](std::string_view name) {
            const Decls parameters = genericParameters(type->decl);
            return integerValue((*type)[(*std::ranges::find(parameters, Name(name), &Decl::name))->index]);
        };
        if (argument("isCombined") != 0 || !argument("access")) return 0;
        return argument("access") == 0 ? 't' : 'u';
    }
    return infoOf(knownOf(type)).registerClass;
}

void checkRegisters(Decl* variable) {
    if (variable->has(AttributeKind::Binding)) return;
    for (const syntax::Semantic& semantic : variable->syntax->modifiers.semantics) {
        if (semantic.kind != SemanticKind::Register || semantic.arguments.empty()) continue;
        const std::string_view name = semantic.arguments[0]->name.text();
        const char wanted = registerClassOf(typeOf(variable));
        if (wanted != 0 && !name.starts_with(wanted)) {
            diagnosticsOf(variable).report(semantic.range, diag::wrongRegisterClass, toString(typeOf(variable)), wanted,
                                           name);
        }
    }
}

void checkPackOffsets(Decl* field) {
    for (const syntax::Semantic& semantic : field->syntax->modifiers.semantics) {
        if (semantic.kind != SemanticKind::PackOffset || semantic.arguments.empty()) continue;
        const syntax::Expr* place = semantic.arguments[0];
        if (place->kind == syntax::ExprKind::Member) {
            if (place->name.text().find_first_of("xyzw") != 0)
                diagnosticsOf(field).report(place->range, diag::badPackComponent, place->name);
            place = place->operands[0];
        }
        if (place->kind == syntax::ExprKind::Identifier && place->name.text().find_first_of("cC") != 0)
            diagnosticsOf(field).report(place->range, diag::badPackOffset, place->name);
    }
}

void checkBitField(Decl* field) {
    const Type type = typeOf(field);
    const std::optional<ScalarKind> kind = scalarKindOf(type);
    if (!kind || !isInteger(*kind)) {
        if (!type->hasError) report(field, diag::bitFieldType, toString(type));
        return;
    }
    for (const syntax::Semantic& semantic : field->syntax->modifiers.semantics)
        diagnosticsOf(field).report(semantic.range, diag::modifierNotAllowed, semantic.name, "a bit field");
    const int64_t width = integerValue(bitWidthOf(field)).value_or(0);
    if (width < 0 || width > bitWidth(*kind)) report(field, diag::bitFieldTooWide, width, toString(type));
}

void checkGlobal(Decl* variable, const Expr* initializer) {
    const bool isStatic = variable->has(Modifier::Static);
    const bool isConstant = variable->has(Modifier::Const) || variable->has(Modifier::ConstExpr);
    const bool isPushed = variable->has(AttributeKind::PushConstant);
    if (isPushed || isSpecializationConstant(variable)) {
        if (isPushed && isSpecializationConstant(variable)) report(variable, diag::pushAndSpecialization);
        if (isPushed && isConstant && !isStatic && initializer != nullptr)
            report(variable, diag::globalConstantNeedsStatic, variable->name);
        if (isStatic) report(variable, diag::staticHostConstant);

    } else if (!isStatic) {
        const bool isLinked = variable->has(Modifier::Extern) || variable->has(Modifier::Export);
        if (initializer != nullptr && !isLinked && (isConstant || variable->has(Modifier::Uniform))) {
            report(variable, diag::globalConstantNeedsStatic, variable->name);
        }
    } else if (!isConstant) {
        if (containsType(typeOf(variable), isResource)) report(variable, diag::opaqueGlobalVariable, variable->name);
    } else {
        checkGlobalConstant(variable);
    }
    checkRegisters(variable);
}

/// As a parameter's type, an array with a length has become `OutputVertices` or the like.
void checkMeshOutput(Decl* variable, Type type) {
    if (!variable->has(Modifier::Vertices) && !variable->has(Modifier::Indices) && !variable->has(Modifier::Primitives))
        return;
    if (is(type, BuiltinType::Array)) {
        if ((*type)[1]->kind == TermKind::Unsized) report(variable, diag::meshOutputUnsized, variable->name);
    } else if (!type->hasError && !isMeshOutput(type)) {
        report(variable, diag::meshOutputNotArray, variable->name);
    }
}

void checkField(Decl* field) {
    const Type type = typeOf(field);
    if (field->syntax->bitWidth != nullptr) checkBitField(field);
    checkPackOffsets(field);
    if (isPackTerm(type)) report(field, diag::packField, field->name);
    if (unsizedEndOf(type) != nullptr && field != fieldsOf(field->parent).back())
        report(field, diag::unsizedFieldNotLast, field->name);
    if (isReference(type)) report(field, diag::referenceField, field->name);
    if (!field->parent->has(AttributeKind::RayPayload)) return;
    bool hasAccess = false;
    for (const syntax::Semantic& semantic : field->syntax->modifiers.semantics) {
        if (semantic.kind != SemanticKind::Read && semantic.kind != SemanticKind::Write) continue;
        hasAccess = true;
        for (const syntax::Expr* stage : semantic.arguments) {
            const Name name = stage->name;
            if (name == "caller" || name == "anyhit" || name == "closesthit" || name == "miss") continue;
            diagnosticsOf(field).report(stage->range, diag::badPayloadStage, name);
        }
    }
    if (!hasAccess) report(field, diag::payloadFieldNeedsAccess, field->name);
}

}  // namespace

bool containsType(Type type, bool (*test)(Type)) { return test(type) || findPart(type, false, test) == Outcome::Found; }

bool isResource(Type type) { return infoOf(knownOf(type)).isResource(); }

bool isUnsized(Type type) {
    const Type end = unsizedEndOf(type);
    return end != nullptr && !containsType((*end)[0], isResource);
}

void checkTypeUse(Decl* decl, Type type) {
    if (isInLibrary(decl) || type->hasError || type->kind != TermKind::Ref || type->arguments.empty()) return;
    if (isReference(type) && !isField(decl) && (referenceResultOf(decl) == nullptr || isRequirement(decl)))
        report(decl, diag::unsupported, "`Ref<T>` other than as the result of a function");
    const Type element = (*type)[0];
    if (is(type, BuiltinType::Array)) {
        if (integerValue((*type)[1]).value_or(0) < 0) report(decl, diag::negativeArrayLength);
        const bool hasSize = is(element, BuiltinType::Array)
                                 ? (*element)[1]->kind != TermKind::Unsized || decl->kind == DeclKind::Parameter
                                 : !isUnsized(element);
        if (!hasSize || (decl->kind == DeclKind::Variable && containsType(element, holdsParameterBlock))) {
            report(decl, diag::arrayOfParameterBlocks, toString(element));
            return;
        }
    } else if (is(type, BuiltinType::Optional)) {
        if (containsType(element, isResource)) {
            report(decl, diag::optionalResource, toString(element));
            return;
        }
    } else if (isStructuredBuffer(type) && containsType(element, holdsParameterBlock)) {
        report(decl, diag::parameterBlockInBuffer, toString(element));
        return;
    } else if (isPaddedBlock(type) && decl->kind != DeclKind::Parameter && isUnsized(element) &&
               !is(element, BuiltinType::Array)) {
        Decl* last = fieldsOf(element->decl).back();
        const Decl* culprit = last->unit == decl->unit ? last : decl;
        report(culprit, diag::unsizedConstantBuffer, toString(element)).note(decl->range, "the constant buffer");
        return;
    } else if (isStructuredBuffer(type) && isUnsized(element)) {
        report(decl, diag::unsizedBufferElement, toString(element));
        return;
    } else if (isStructuredBuffer(type) && hasNoEnd(element)) {
        report(decl, diag::recursiveBufferElement, toString(element));
        return;
    }
    if (isInLibrary(type->decl)) checkTypeUse(decl, element);
}

void checkVariable(Decl* variable) {
    const Type type = typeOf(variable);
    const bool isLocal = variable->parent->kind == DeclKind::Block;
    const bool isParameter = variable->kind == DeclKind::Parameter;
    const Expr* initializer = isLocal || variable->syntax->initializer == nullptr ? nullptr : initializerOf(variable);
    checkTypeUse(variable, type);
    checkMeshOutput(variable, type);
    if (isSpecializationConstant(variable) && !type->hasError && !scalarKindOf(type) && !isRefTo(type, DeclKind::Enum))
        report(variable, diag::specializationConstantType, toString(type));
    if (is(type, BuiltinType::Void) && variable->syntax->type != nullptr)
        report(variable, diag::voidDeclaration, variable->name);
    if (isParameter && !is(type, BuiltinType::Array) && isUnsized(type))
        report(variable, diag::unsizedParameter, variable->name);
    if (isPackTerm(type) && !isInLibrary(variable)) {
        if (isLocal && variable->syntax->type != nullptr) report(variable, diag::packVariable, variable->name);
        if (isParameter && directionOf(variable) != Direction::In)
            report(variable, diag::packByReference, variable->name);
    }
    if (variable->has(Modifier::Static) && (variable->has(Modifier::Const) || variable->has(Modifier::ConstExpr)) &&
        variable->syntax->initializer == nullptr && !variable->has(Modifier::Extern) && !isRequirement(variable) &&
        !isInLibrary(variable) && !isParameter) {
        report(variable, diag::constantNeedsInitializer, variable->name);
    }
    if (isLocal || isParameter) return;
    const bool isConstant = variable->has(Modifier::Const) || variable->has(Modifier::ConstExpr);
    if (isStatic(variable) != isConstant && (variable->has(Modifier::Extern) || variable->has(Modifier::Export)))
        report(variable, diag::linkedVariableNotConstant, variable->name);
    if (initializer != nullptr && variable->has(Modifier::GroupShared))
        report(variable, diag::groupSharedInitializer, variable->name);
    if ((isStatic(variable) || variable->has(Modifier::GroupShared)) && isUnsized(type) &&
        !variable->has(Modifier::Const))
        report(variable, diag::unsizedStatic, variable->name);
    if (initializer != nullptr) constantOf(variable);
    if (isField(variable)) checkField(variable);
    if (isGlobalScope(variable->parent) && !isInLibrary(variable)) checkGlobal(variable, initializer);
}

void checkStruct(Decl* structure) {
    defaultTypeOf(structure);
    const Type self = typeOf(structure);
    if (isInLibrary(structure)) return;
    const Outcome outcome = findPart(self, false, [&](Type part) { return part == self; });
    if (outcome == Outcome::Found) report(structure, diag::recursiveType, structure->name);
    if (outcome == Outcome::TooDeep) report(structure, diag::limitExceeded, "the nesting of fields", partDepthLimit);
}

}  // namespace slanglens::sema
