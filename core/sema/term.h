// Types, integers, packs, witnesses and references to declarations: one interned language, compared by pointer.
#pragma once

#include <span>
#include <string>

#include "base/scalar.h"

namespace slanglens::sema {

struct Decl;
struct Term;
struct Unit;
class Program;

using Terms = std::span<const Term* const>;
/// Names for a term's role.
using Type = const Term*;
using Witness = const Term*;
using DeclRef = const Term*;

enum class TermKind : uint8_t {
    Error,  ///< already reported; it converts to and conforms to everything
    /// `decl` with an argument for each of `genericParameters(decl)`. This is:
    /// - a type, for a struct, enum or interface. Built-in types are structs: see `Decl::builtin`;
    /// - a function, field, property or variable;
    /// - a witness, for an Inheritance in a struct, enum or extension;
    /// - a requirement (associated type, constant, method, base interface, constraint), for a member of an interface.
    ///   Its arguments then hold `This` and its witness, and `resolve` replaces it once that witness is concrete.
    Ref,
    Parameter,  ///< `decl` is a generic type, value or pack parameter, or a Constraint, whose witness this is
    Constant,   ///< `value`. Generic arguments and array lengths that are integers or enum cases are all Int64
    Unary,      ///< symbolic: `UnaryOp(op)` of `[0]`
    Binary,     ///< symbolic: `[0] BinaryOp(op) [1]`; sums and products are kept in a normal form
    Select,     ///< symbolic: `[0] ? [1] : [2]`
    Convert,    ///< symbolic: `[0]` wrapped to `ScalarKind(op)`
    SizeOf,     ///< of the type `[0]`
    AlignOf,
    CountOf,      ///< of the pack `[0]`
    Unsized,      ///< the length of `T[]`
    Pack,         ///< of types, values or witnesses. A Pack or an Expand inside one is spliced in when it is known
    Each,         ///< the current element of the pack `[0]`
    Expand,       ///< the pattern `[0]`, once for each element of the packs `[1]...`
    PackQuery,    ///< `PackQuery(op)` of the pack `[0]`
    Conjunction,  ///< the type `[0] & [1] & ...`
    Function,     ///< the type `functype([1]...) -> [0]`
    NoDiff,       ///< the type `no_diff [0]`, as a generic argument. No expression has such a type
    Forward,      ///< the function `fwd_diff([0])`
    Backward,     ///< the function `bwd_diff([0])`
    /// The unknown concrete type inside an interface value. `decl` is the variable, never reassigned, that holds the
    /// value, and `[0]` its interface type.
    Opened,
    OpenedWitness,  ///< that the Opened type `[0]` conforms to `[1]`, which is its interface or one of a conjunction
    /// That the interface type `[0]` itself conforms to `[1]`, as in `DifferentialPair<IShape>` or `f<IShape>(x)`.
    DynamicWitness,
    TrivialWitness,  ///< that an equality or another constraint with no requirements holds
    AbsentWitness,   ///< that a `where optional` constraint does not hold
};

enum class PackQuery : uint8_t { First, Last, TrimFirst, TrimLast };

struct Term {
    TermKind kind = TermKind::Error;
    /// For a Ref or a Parameter, the modifiers of `type_modifiers.h`.
    uint8_t op = 0;
    /// Whether it or any part of it is a Parameter, an Opened or an Error.
    bool hasParameters = false;
    bool hasOpened = false;
    bool hasError = false;
    /// Whether it or any part of it has one of those modifiers.
    bool hasModifiers = false;
    /// One more than that of its deepest part, for the limit on endless instantiation.
    uint16_t depth = 0;
    Decl* decl = nullptr;
    Scalar value;
    Terms arguments;
    /// The youngest unit that it names. It dies with that one.
    Unit* unit = nullptr;

    const Term* operator[](size_t index) const { return arguments[index]; }
};

constexpr bool takesModifiers(TermKind kind) { return kind == TermKind::Ref || kind == TermKind::Parameter; }

/// The term exactly as described, with nothing resolved or folded.
const Term* intern(Program& program, TermKind kind, Decl* decl, Terms arguments, uint8_t op = 0, Scalar value = {});

/// The term in normal form: constants folded, packs expanded, and requirements with a concrete witness resolved.
const Term* makeTerm(Program& program, TermKind kind, Terms arguments, uint8_t op = 0);
const Term* makeConstant(Program& program, Scalar value);
const Term* makeInteger(Program& program, int64_t value);
const Term* makeParameter(Decl* parameter);
/// In normal form too, so a reference to an alias is the aliased type.
DeclRef makeRef(Decl* decl, Terms arguments);
/// The declaration as seen from inside, with each generic parameter as its own argument.
DeclRef selfRef(Decl* decl);

/// Replaces each Parameter by `arguments[decl->index]`, where there is one, and brings the result to normal form.
const Term* substitute(Program& program, const Term* term, Terms arguments);
/// Replaces each occurrence of `from[i]` by `to[i]`, likewise. This is how an Opened type becomes concrete.
const Term* replace(Program& program, const Term* term, Terms from, Terms to);
/// Replaces each Each of a known Pack by that pack's element `index`: one step of an expansion.
const Term* selectElement(Program& program, const Term* term, size_t index);

/// As a user would write it: `float3`, `Lobe<4>.eval`, `T.Differential`.
std::string toString(const Term* term);

}  // namespace slanglens::sema
