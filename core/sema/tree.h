// The checked tree. Every name is resolved and every conversion is a node, so its readers never look anything up.
#pragma once

#include "sema/decl.h"

namespace slanglens::sema {

struct Expr;
struct Stmt;
using Exprs = std::span<const Expr* const>;
using Stmts = std::span<const Stmt* const>;

/// `[n]` is an operand. A place is read wherever a value is wanted: there is no node for loading.
enum class ExprKind : uint8_t {
    Error,
    Literal,   ///< `value`, of the expression's scalar type
    String,    ///< `name`
    Constant,  ///< `term` (a generic value, an enum case, `sizeof`) as a value of the expression's type
    Zero,      ///< all zeros, `nullptr` or `none`
    Default,   ///< what `{}` gives a field or a variable of a generic type: zeros, with fields' initializers applied
    Local,     ///< the local, parameter or temporary `decl`
    Global,    ///< the global or static variable `term`; or the function `term`, passed as a `functype`
    This,
    Field,        ///< the field `term` of `[0]`
    Base,         ///< the part of the struct `[0]` that it inherits
    Swizzle,      ///< `indices` of a scalar, a vector or a tuple `[0]`. For a matrix each is `4 * row + column`
    Index,        ///< `[0][[1]]` of an array, a vector, a matrix or a pointer
    Dereference,  ///< what the pointer, `ConstantBuffer` or `ParameterBlock` `[0]` holds
    AddressOf,    ///< of the place `[0]`
    /// The callable `term` with one operand for each of its Signature: `self` first if it has one, then the
    /// parameters, defaults filled in. An `out` or `inout` operand is a place, perhaps under a Convert.
    Call,
    CallValue,  ///< the `functype` value `[0]` with `[1]...`
    /// The property or subscript `term`, with operands as for a Call. The reader picks the accessor.
    Storage,
    DefaultArgument,  ///< `initializerOf(decl)`, a parameter or a field, with the arguments of the Ref `term`
    Unary,            ///< built-in `UnaryOp(op)`
    /// Built-in `BinaryOp(op)`. Both operands have one type, except a shift's component types and a pointer's offset.
    Binary,
    ShortCircuit,  ///< scalar `&&` or `||`, by `BinaryOp(op)`
    Conditional,   ///< `[0] ? [1] : [2]`; with a vector or matrix condition both sides are evaluated
    Assign,        ///< `[0] = [1]`; its value is the new one
    /// Finds the place `[0]` once and stores `[1]`, in which a Current node is the old value. This is `+=` and
    /// `++`. Its value is the old one when `op` is 1, else the new one.
    Update,
    Current,
    Sequence,  ///< each operand in order; its value is the last one's
    /// Evaluates `[0]` into the temporary `decl`, then `[1]`. When `op` is 1, `decl` is another name for the place.
    /// The temporary lasts to the end of the enclosing statement's block, since Opened types may name it.
    /// It is a place when `[1]` is one.
    Let,
    /// Between built-in scalars, vectors and matrices (by component, with splatting and truncation), enums and
    /// integers, pointers and integers, arrays, a type and one that a constraint says it equals, anything and
    /// `void`, and from an interface value to a base interface. Generic instances of these too. Also from a
    /// lambda that captures nothing to its `functype`.
    Convert,
    Construct,  ///< a vector or a matrix from scalars, vectors and matrices of its component type, laid end to end
    /// A struct (its base first), an array, a tuple or a pack, from one operand for each part. An operand that is
    /// a pack gives a part for each element, except in a struct. Missing elements of an array are Default.
    /// As an `out` or `inout` pack, its operands are places.
    Aggregate,
    Some,  ///< an `Optional` that holds `[0]`
    /// `[0]` as an interface value. `term` is its witness, or a Pack of them for a conjunction. An Opened type's
    /// value goes back to its interface this way too.
    Erase,
    Open,       ///< the interface value in `[0]`, a Local, as its Opened type. A place when the Local is one
    Is,         ///< whether `[0]` holds the type `term`. With no operand, whether the witness `term` is not Absent
    IsSame,     ///< whether the two types in the Pack `term` are one
    As,         ///< `[0]` as the `Optional` that is the expression's type
    Each,       ///< the current element of the pack or tuple `[0]`
    Expand,     ///< a pack of `[0]` for each element; `term` is a Pack of the type packs that drive it
    PackQuery,  ///< `PackQuery(op)` of the pack or tuple `[0]`
    NoDiff,     ///< `no_diff [0]`
    Try,        ///< the Call `[0]`, whose error goes to the enclosing Catch or to the caller
    Launch,     ///< `__dispatch_kernel`: the Call `[0]` of a kernel, on `[1]` groups of `[2]` threads (both `uint3`)
    SpirvAsm,   ///< `syntax->asmOperands`, with an operand for each that has an `expr`. A type's is a Zero of it
};

struct Expr {
    ExprKind kind = ExprKind::Error;
    uint8_t op = 0;
    /// It can be assigned to.
    bool isMutable = false;
    SourceRange range;
    Type type = nullptr;
    Exprs operands;
    const Term* term = nullptr;
    Decl* decl = nullptr;
    Scalar value;
    Name name;
    std::span<const uint8_t> indices;
    /// What it was made from. Null for an implicit conversion and for synthesized code.
    const syntax::Expr* syntax = nullptr;
};

enum class StmtKind : uint8_t {
    Block,       ///< `statements`
    Variable,    ///< declares the local `decl`, with the initializer `expr` or none. Uses of a `static` one are Globals
    Expression,  ///< `expr`
    If,          ///< `expr`, `body`, `other` or null
    /// Tests `expr` (null for none), runs `body`, then `step` (or null). `testsLast` makes it a `do` loop.
    /// The initializer of a `for` is in a Block around it.
    Loop,
    CompileTimeFor,  ///< `body` with the local `decl` from `expr` up to `step`, unrolled
    Switch,          ///< `expr`; `statements` are Cases, which fall through
    Case,            ///< `labels` (constant terms, Int64 when known), `isDefault`, `statements`
    TargetSwitch,    ///< `statements` are Cases with `names` or `isDefault`, which do not fall through
    StageSwitch,
    IntrinsicAsm,  ///< `names[0]` is the text, `arguments` follow it. It returns from the function
    Break,         ///< leaves `target`: a Loop, a Switch or a labelled Block
    Continue,      ///< the Loop `target`
    Return,        ///< `expr` or null. A constructor returns `this` without saying so
    Discard,
    Defer,  ///< `body`
    Throw,  ///< `expr`; `target` is the Catch that takes it, or null for the caller
    Catch,  ///< runs `body`; an error of the local `decl`'s type (any, when null) runs `other`
};

struct Stmt {
    StmtKind kind = StmtKind::Block;
    bool testsLast = false;
    bool isDefault = false;
    SourceRange range;
    Decl* decl = nullptr;
    const Expr* expr = nullptr;
    const Expr* step = nullptr;
    const Stmt* body = nullptr;
    const Stmt* other = nullptr;
    const Stmt* target = nullptr;
    Stmts statements;
    Exprs arguments;
    Terms labels;
    std::span<const Name> names;
    /// The argument of a loop's `[MaxIters]`, or of its `[ForceUnroll]`. The attributes are in `syntax`.
    const Term* maxIterations = nullptr;
    /// Null for synthesized code.
    const syntax::Stmt* syntax = nullptr;
};

}  // namespace slanglens::sema
