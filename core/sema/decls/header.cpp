// The type, the value and the standing of a declaration, each worked out on first use.
#include "sema/header.h"

#include <algorithm>

#include "base/diagnostics/constants.h"
#include "base/diagnostics/declarations.h"
#include "base/diagnostics/expressions.h"
#include "sema/body.h"
#include "sema/constant_rules.h"
#include "sema/decls/attributes.h"
#include "sema/decls/declare.h"
#include "sema/lookup.h"
#include "sema/type_modifiers.h"

namespace slanglens::sema {
namespace {

using syntax::Modifier;

Type computeBound(Decl* decl) {
    DeclState& state = stateOf(decl);
    if (state.bound == nullptr) {
        const bool constrainsThis = state.constraint == nullptr && decl->parent->kind == DeclKind::Interface;
        return constrainsThis ? selfRef(decl->parent) : voidType(decl->program());
    }
    if (constraintKindOf(decl) == syntax::Constraint::Kind::Equals) return checkTerm(decl, state.bound);
    if (state.firstPart == nullptr) return checkType(decl, state.bound);
    if (state.firstPart == decl) {
        state.whole = checkType(decl, state.bound);
    } else {
        typeOf(state.firstPart);
    }
    const Type whole = stateOf(state.firstPart).whole;
    if (whole == nullptr) return errorType(decl->program());
    if (whole->kind != TermKind::Conjunction) return whole;
    return (*whole)[std::min<size_t>(state.part, whole->arguments.size() - 1)];
}

bool isUnsizedArray(const syntax::Expr* type) {
    for (; type->kind == syntax::ExprKind::Index; type = type->operands[0]) {
        if (type->operands.size() == 1) return true;
    }
    return false;
}

/// `out vertices T name[N]` is another way to write `OutputVertices<T, N> name`, and so for the other two outputs.
Type asMeshOutput(Decl* parameter, Type type) {
    if (!is(type, BuiltinType::Array) || (*type)[1]->kind == TermKind::Unsized) return type;
    const KnownType known = parameter->has(Modifier::Vertices)     ? KnownType::OutputVertices
                            : parameter->has(Modifier::Indices)    ? KnownType::OutputIndices
                            : parameter->has(Modifier::Primitives) ? KnownType::OutputPrimitives
                                                                   : KnownType::None;
    if (known == KnownType::None) return type;
    Decl* output = lookupGlobal(parameter->program().core()->root, Name(infoOf(known).name)).front().decl;
    return makeRef(output, type->arguments.first(2));
}

Type computeValueType(Decl* decl) {
    Program& program = decl->program();
    const syntax::Decl* written = decl->syntax;
    if (written != nullptr && written->kind == syntax::DeclKind::Buffer) {
        const Type fields = selfRef(stateOf(decl).origin);
        const bool isTexture = written->keyword == "tbuffer";
        return applyGeneric(decl, isTexture ? BuiltinType::TextureBuffer : BuiltinType::ConstantBuffer, {&fields, 1});
    }
    const syntax::Expr* type = written != nullptr ? written->type : nullptr;
    const bool hasInitializer = written != nullptr && written->initializer != nullptr;
    if (decl->kind == DeclKind::ValueParameter) {
        if (type != nullptr) return checkType(decl, type);
        return hasInitializer ? checkExpr(decl, written->initializer, nullptr)->type
                              : scalarType(program, ScalarKind::Int32);
    }
    if (hasInitializer && (type == nullptr || isUnsizedArray(type))) {
        const Expr* initializer = initializerOf(decl);
        return initializer != nullptr ? initializer->type : errorType(program);
    }
    if (type != nullptr && decl->kind == DeclKind::Parameter) return asMeshOutput(decl, checkType(decl, type));
    if (type != nullptr) return checkType(decl, type);
    if (decl->parent->kind == DeclKind::Accessor) return typeOf(decl->parent->parent);
    diagnosticsOf(decl).report(decl->range,
                               decl->kind == DeclKind::Parameter ? diag::parameterNeedsType : diag::variableNeedsType,
                               decl->name);
    return errorType(program);
}

Type computeType(Decl* decl) {
    Program& program = decl->program();
    const syntax::Expr* written = decl->syntax != nullptr ? decl->syntax->type : nullptr;
    switch (decl->kind) {
    case DeclKind::Inheritance:
    case DeclKind::Constraint: return computeBound(decl);
    case DeclKind::Variable:
    case DeclKind::Parameter:
    case DeclKind::ValueParameter: return computeValueType(decl);
    case DeclKind::EnumCase: return typeOf(decl->parent);
    case DeclKind::Constructor: {
        const Type self = thisTypeOf(decl);
        return self != nullptr ? self : errorType(program);
    }
    case DeclKind::Accessor: return decl->name == "set" ? voidType(program) : typeOf(decl->parent);
    case DeclKind::Function:
    case DeclKind::Subscript: return written != nullptr ? checkType(decl, written) : voidType(program);
    default: return written != nullptr ? checkType(decl, written) : errorType(program);
    }
}

const Term* convertedTo(Program& program, const Term* value, ScalarKind kind) {
    if (value->kind == TermKind::Constant) return makeConstant(program, convert(value->value, kind));
    return value;
}

void checkCaseValue(Decl* decl, const Expr* written, const Term* value) {
    Diagnostics& diagnostics = diagnosticsOf(decl);
    if (const std::string obstacle = obstacleToFolding(decl, written); !obstacle.empty()) {
        diagnostics.report(written->range, diag::notFolded, obstacle);
    } else if (const Decl* late = lateConstantIn(value)) {
        diagnostics.report(written->range, diag::knownTooLate, late->name);
    } else if (value->hasParameters) {
        diagnostics.report(written->range, diag::genericCaseValue, decl->name);
    }
}

const Term* computeCaseValue(Decl* decl) {
    Program& program = decl->program();
    Decl* enumeration = decl->parent;
    const ScalarKind kind = scalarKindOf(underlyingTypeOf(enumeration)).value_or(ScalarKind::Int32);
    if (const syntax::Expr* written = decl->syntax->initializer) {
        const Expr* checked = checkExpr(decl, written, nullptr);
        if (checked->type->hasError) return errorType(program);
        if (!scalarKindOf(checked->type) && !isRefTo(checked->type, DeclKind::Enum)) {
            diagnosticsOf(decl).report(written->range, diag::typeMismatch, toString(underlyingTypeOf(enumeration)),
                                       toString(checked->type), "");
            return errorType(program);
        }
        const Term* value = foldConstant(program, checked);
        if (value != nullptr) {
            checkCaseValue(decl, checked, value);
            return convertedTo(program, value, kind);
        }
        diagnosticsOf(decl).report(written->range, diag::enumCaseNotConstant, decl->name);
        return errorType(program);
    }

    // Starting from the last case that does not count on from its neighbour keeps a long enum from nesting deeply.
    const Decls cases = membersOf(enumeration);
    size_t start = decl->index;
    const auto countsOn = [](Decl* other) {
        return other->syntax->initializer == nullptr && !stateOf(other).value.isDone;
    };
    while (start > 0 && countsOn(cases[start - 1])) --start;
    const Term* previous = nullptr;
    for (size_t index = start > 0 ? start - 1 : 0; index < decl->index; ++index) previous = constantOf(cases[index]);

    const bool isFlags = enumeration->has(AttributeKind::Flags);
    const auto constant = [&](int64_t value) { return makeConstant(program, Scalar::ofInteger(kind, value)); };
    if (previous == nullptr) return constant(isFlags ? 1 : 0);
    if (isError(previous)) return previous;
    if (previous->kind == TermKind::Constant) {
        const auto bits = static_cast<uint64_t>(previous->value.integer());
        return constant(static_cast<int64_t>(isFlags && bits != 0 ? bits << 1 : bits + 1));
    }
    const Term* operands[] = {previous, constant(1)};
    const BinaryOp step = isFlags ? BinaryOp::ShiftLeft : BinaryOp::Add;
    return makeTerm(program, TermKind::Binary, operands, static_cast<uint8_t>(step));
}

const Term* computeConstant(Decl* decl) {
    if (decl->kind == DeclKind::EnumCase) return computeCaseValue(decl);
    if (isLinkTime(decl) || isSpecializationConstant(decl) || isRequirement(decl)) {
        return intern(decl->program(), TermKind::Ref, decl, innerArguments(decl));
    }
    const Expr* initializer = initializerOf(decl);
    return initializer != nullptr ? foldConstant(decl->program(), initializer) : nullptr;
}

std::optional<Visibility> writtenVisibility(const Decl* decl) {
    if (decl->has(Modifier::Public)) return Visibility::Public;
    if (decl->has(Modifier::Internal)) return Visibility::Internal;
    if (decl->has(Modifier::Private)) return Visibility::Private;
    return std::nullopt;
}

}  // namespace

Type typeOf(Decl* decl) {
    Lazy& type = stateOf(decl).type;
    if (type.isDone) return type.value;
    switch (decl->kind) {
    case DeclKind::Struct:
    case DeclKind::Interface:
    case DeclKind::Enum:
    case DeclKind::AssociatedType:
        type.set(
            intern(decl->program(), TermKind::Ref, decl, innerArguments(decl).first(genericParameters(decl).size())));
        return type.value;
    case DeclKind::TypeParameter: return makeParameter(decl);
    default: break;
    }
    return force(decl, type, [&] {
        const Type result = computeType(decl);
        if (decl->kind == DeclKind::TypeAlias)
            return decl->syntax != nullptr ? withTypeModifiers(result, decl->syntax->modifiers) : result;
        if (result->kind == TermKind::NoDiff) stateOf(decl).isNoDiff = true;
        setDeclaredType(decl, result);
        return withoutNoDiff(result);
    });
}

Type typeOf(DeclRef ref) {
    if (ref->decl == nullptr) return errorType(ref->unit->program);
    const Type type = typeOf(ref->decl);
    if (!type->hasParameters || ref->arguments.empty()) return type;
    const Type result = substitute(ref->decl->program(), type, ref->arguments);
    return ref->decl->kind == DeclKind::TypeAlias ? result : withoutNoDiff(result);
}

void setType(Decl* decl, Type type) {
    DeclState& state = stateOf(decl);
    state.isNoDiff = state.isNoDiff || type->kind == TermKind::NoDiff;
    state.type.set(withoutNoDiff(type));
}

Type thisTypeOf(Decl* decl) {
    for (; decl != nullptr; decl = decl->parent) {
        if (decl->kind == DeclKind::Interface) return innerArguments(decl)[genericParameters(decl).size()];
        if (isTypeScope(decl)) return typeOf(decl);
    }
    return nullptr;
}

Type defaultTypeOf(Decl* structure) {
    if (structure->syntax == nullptr || structure->syntax->type == nullptr) return nullptr;
    return force(structure, stateOf(structure).value, [&] { return checkType(structure, structure->syntax->type); });
}

Type baseStructOf(Type structure) {
    if (!isRefTo(structure, DeclKind::Struct)) return nullptr;
    const auto directBase = [](Decl* decl) -> Type {
        const Decls bases = basesOf(decl);
        if (bases.empty() || runsInto(decl->program(), stateOf(bases[0]).type.openAt)) return nullptr;
        const Type base = typeOf(bases[0]);
        return isRefTo(base, DeclKind::Struct) ? base : nullptr;
    };
    const Type base = directBase(structure->decl);
    // A struct that inherits from itself is reported with its header, and has no base for everyone else.
    uint32_t steps = 0;
    for (Type step = base; step != nullptr; step = directBase(step->decl)) {
        if (step->decl == structure->decl || ++steps > Attempt::depthLimit) return nullptr;
    }
    return base != nullptr ? substitute(structure->decl->program(), base, structure->arguments) : nullptr;
}

Type underlyingTypeOf(Decl* enumeration) {
    for (Decl* base : basesOf(enumeration)) {
        if (runsInto(base->program(), stateOf(base).type.openAt)) continue;
        if (scalarKindOf(typeOf(base))) return typeOf(base);
    }
    return scalarType(enumeration->program(), ScalarKind::Int32);
}

const Term* constantOf(Decl* decl) {
    if (decl->kind == DeclKind::ValueParameter) return makeParameter(decl);
    if (decl->kind != DeclKind::EnumCase) {
        if (decl->kind != DeclKind::Variable || decl->syntax == nullptr || isField(decl)) return nullptr;
        const bool isImmutable = decl->has(Modifier::Const) || decl->has(Modifier::ConstExpr) ||
                                 decl->syntax->keyword == "let" || isLinkTime(decl) || isSpecializationConstant(decl);
        if (!isImmutable || (isShaderParameter(decl) && !isSpecializationConstant(decl))) return nullptr;
    }
    return force(decl, stateOf(decl).value, [&] { return computeConstant(decl); });
}

const Term* bitWidthOf(Decl* field) {
    return force(field, stateOf(field).value, [&] { return checkTerm(field, field->syntax->bitWidth); });
}

bool isStatic(const Decl* decl) {
    switch (decl->kind) {
    case DeclKind::Accessor: return isStatic(decl->parent);
    case DeclKind::Variable:
    case DeclKind::Function:
    case DeclKind::Subscript:
    case DeclKind::Property: return decl->has(Modifier::Static);
    default: return decl->kind != DeclKind::Constructor && decl->parent != nullptr && isTypeScope(decl->parent);
    }
}

bool isField(const Decl* decl) {
    return decl->kind == DeclKind::Variable && decl->parent->kind == DeclKind::Struct && !isStatic(decl);
}

bool isRequirement(const Decl* decl) {
    if (decl->parent == nullptr || isGenericParameter(decl) || decl->kind == DeclKind::Parameter ||
        decl->kind == DeclKind::Block || decl->kind == DeclKind::TypeAlias || isTypeScope(decl)) {
        return false;
    }
    if (decl->parent->kind == DeclKind::Interface) return true;
    return (decl->kind == DeclKind::Accessor || decl->kind == DeclKind::Inheritance) && isRequirement(decl->parent);
}

bool isNoDiff(Decl* decl) {
    if (decl->has(Modifier::NoDiff)) return true;
    if (decl->kind == DeclKind::Accessor && decl->name != "set") return isNoDiff(decl->parent);
    if (stateOf(decl).type.openAt == 0) typeOf(decl);
    return stateOf(decl).isNoDiff;
}

bool isLinkTime(const Decl* decl) {
    if (decl->syntax == nullptr || isGenericParameter(decl)) return false;
    const syntax::DeclKind written = decl->syntax->kind;
    if (written == syntax::DeclKind::TypeParameter || written == syntax::DeclKind::ValueParameter) return true;
    if (!decl->has(Modifier::Extern)) return false;
    if (decl->kind == DeclKind::Struct) return !decl->syntax->hasMembers;
    return decl->kind != DeclKind::Variable || (decl->has(Modifier::Static) && decl->has(Modifier::Const));
}

bool isSpecializationConstant(const Decl* decl) {
    if (decl->kind != DeclKind::Variable || decl->syntax == nullptr) return false;
    return std::ranges::any_of(decl->syntax->modifiers.attributes, [](const syntax::Attribute& attribute) {
        const auto setsId = [](const syntax::Expr* item) {
            return meaningOfLayoutItem(item) == AttributeKind::ConstantId;
        };
        if (attribute.kind == AttributeKind::Layout) return std::ranges::any_of(attribute.arguments, setsId);
        return attribute.kind == AttributeKind::SpecializationConstant || attribute.kind == AttributeKind::ConstantId;
    });
}

bool isShaderParameter(const Decl* decl) {
    if (decl->kind != DeclKind::Variable || decl->syntax == nullptr || !isGlobalScope(decl->parent)) return false;
    if (isSpecializationConstant(decl)) return true;
    if (decl->has(Modifier::Static) || decl->has(Modifier::GroupShared) || decl->has(Modifier::Global)) return false;
    if (decl->has(Modifier::In) || decl->has(Modifier::Out) || isLinkTime(decl)) return false;
    const bool isImmutable = decl->has(Modifier::Const) || decl->syntax->keyword == "let";
    return !isImmutable || decl->syntax->initializer == nullptr || decl->has(Modifier::Uniform);
}

Visibility visibilityOf(Decl* decl) {
    if (const std::optional<Visibility> written = writtenVisibility(decl)) return *written;
    Decl* parent = decl->parent;
    if (parent == nullptr || decl->kind == DeclKind::Namespace) return Visibility::Public;
    const bool isPart = isGenericParameter(decl) || decl->kind == DeclKind::Parameter ||
                        decl->kind == DeclKind::Accessor || decl->kind == DeclKind::EnumCase ||
                        decl->kind == DeclKind::Inheritance;
    if (isPart || parent->kind == DeclKind::Interface) return visibilityOf(parent);
    if (decl->isSynthesized) {
        // A field of a `Differential` is as visible as the one that it is for.
        Decl* origin = parent->isSynthesized && isField(decl) ? stateOf(decl).origin : nullptr;
        return origin != nullptr && isField(origin) ? visibilityOf(origin) : Visibility::Public;
    }
    if (parent->kind == DeclKind::Struct && decl->module->version >= LanguageVersion::V2026) {
        return visibilityOf(parent);
    }
    return decl->module->index->defaultVisibility;
}

}  // namespace slanglens::sema
