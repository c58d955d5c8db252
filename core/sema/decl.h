// Declarations as the checker knows them. What needs other declarations is computed on first use: see `header.h`.
#pragma once

#include <vector>

#include "base/known.h"
#include "sema/term.h"
#include "syntax/ast.h"

namespace slanglens::syntax {
struct ParsedFile;
}

namespace slanglens::sema {

struct Body;
struct DeclState;
struct Module;

enum class BuiltinType : uint8_t {
    NotBuiltin,
    Scalar,
#define BUILTIN_TYPE(name, spelling) name,
#include "sema/builtin_types.def"
#undef BUILTIN_TYPE
    Count,
};

enum class DeclKind : uint8_t {
    Module,     ///< the root of all of a module's files
    Namespace,  ///< one written block; lookup joins those of one name
    Block,      ///< a scope in a body, whose members are the locals declared so far
    Struct,     ///< also a class, a lambda's closure, and the fields of a `cbuffer`
    Interface,
    Enum,
    EnumCase,
    Extension,
    TypeAlias,
    AssociatedType,
    Inheritance,  ///< one base of a struct, enum, extension, interface or associated type; `typeOf` is that base
    Variable,     ///< a global, a field, a static member or a local
    Parameter,
    Function,
    Constructor,
    Subscript,
    Property,
    Accessor,
    TypeParameter,  ///< also the implicit `This` of an interface
    ValueParameter,
    Constraint,  ///< a generic parameter whose argument is a witness
    Attribute,
};

struct Decl {
    DeclKind kind = DeclKind::Module;
    BuiltinType builtin = BuiltinType::NotBuiltin;
    /// For `BuiltinType::Scalar`.
    ScalarKind scalar = ScalarKind::Int32;
    KnownType known = KnownType::None;
    FunctionRole role = FunctionRole::None;
    /// Made by the checker. Its `syntax`, if any, is made up too.
    bool isSynthesized = false;
    /// A generic parameter's place in `genericParameters`, or a Parameter's among its function's.
    uint32_t index = 0;
    Name name;
    /// Where its name is. A synthesized declaration has that of its cause.
    SourceRange range;
    Decl* parent = nullptr;
    Module* module = nullptr;
    /// Its memory, and where its diagnostics and references go.
    Unit* unit = nullptr;
    const syntax::ParsedFile* file = nullptr;
    const syntax::Decl* syntax = nullptr;
    /// What `header.h` and `lookup.h` have worked out so far.
    DeclState* state = nullptr;
    /// What `bodyOf` has checked.
    Body* body = nullptr;

    bool has(syntax::Modifier modifier) const { return syntax != nullptr && syntax->modifiers.has(modifier); }
    bool has(AttributeKind wanted) const { return attribute(wanted) != nullptr; }
    /// As it is written. `attributes.h` gives the values of its arguments.
    const syntax::Attribute* attribute(AttributeKind wanted) const {
        return syntax != nullptr ? syntax->modifiers.attribute(wanted) : nullptr;
    }
    Program& program() const;
};

using Decls = std::span<Decl* const>;

/// Whether it is a part of the built-in library.
bool isInLibrary(const Decl* decl);

}  // namespace slanglens::sema
