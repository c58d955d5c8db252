// Making and taking apart the built-in types.
#pragma once

#include <optional>

#include "sema/decl.h"

namespace slanglens::sema {

Type errorType(Program& program);
Type voidType(Program& program);
Type scalarType(Program& program, ScalarKind kind);
Type vectorType(Program& program, Type element, const Term* count);
Type matrixType(Program& program, Type element, const Term* rows, const Term* columns);
/// A null length makes it unsized.
Type arrayType(Program& program, Type element, const Term* length);
Type tupleType(Program& program, Terms elements);
/// With exactly these arguments, witnesses included. `applyGeneric` fills in defaults and witnesses.
Type builtinType(Program& program, BuiltinType which, Terms arguments = {});

inline bool isRefTo(const Term* term, DeclKind kind) { return term->kind == TermKind::Ref && term->decl->kind == kind; }
inline BuiltinType builtinOf(Type type) {
    return type->kind == TermKind::Ref ? type->decl->builtin : BuiltinType::NotBuiltin;
}
inline bool is(Type type, BuiltinType which) { return builtinOf(type) == which; }
inline KnownType knownOf(Type type) { return type->kind == TermKind::Ref ? type->decl->known : KnownType::None; }
inline bool is(Type type, KnownType which) { return knownOf(type) == which; }
/// An interface or a conjunction of them.
inline bool isInterfaceType(Type type) {
    return isRefTo(type, DeclKind::Interface) || type->kind == TermKind::Conjunction;
}

std::optional<ScalarKind> scalarKindOf(Type type);
/// The element of a vector or a matrix, and otherwise the type itself.
Type componentType(Type type);
/// A vector or a matrix like `shape` but of `component`, and otherwise `component` itself.
Type withComponent(Program& program, Type shape, Type component);
std::optional<int64_t> integerValue(const Term* term);
/// Without the modifiers of `type_modifiers.h`, but for those among the arguments of users' generics.
Type strippedOfTypeModifiers(Type type);
/// As a value has it: without an outer `no_diff`, and without `row_major` and the like.
inline Type withoutNoDiff(Type type) {
    if (type->kind == TermKind::NoDiff) type = (*type)[0];
    return type->hasModifiers ? strippedOfTypeModifiers(type) : type;
}

}  // namespace slanglens::sema
