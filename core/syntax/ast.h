// The syntax tree. It is immutable once parsed, and knows nothing of what names mean. Types are expressions.
#pragma once

#include <span>

#include "base/attribute.h"
#include "base/modifier.h"
#include "base/name.h"
#include "base/scalar.h"
#include "base/source.h"

namespace slanglens::syntax {

struct Decl;
struct Expr;
struct Stmt;
using Exprs = std::span<const Expr* const>;
using Stmts = std::span<const Stmt* const>;
using Decls = std::span<const Decl* const>;

using slanglens::Modifier;

struct WrittenModifier {
    Modifier modifier;
    SourceRange range;
};

/// `[name(arguments)]` or `[[a::b(arguments)]]`, whose name is then `a::b`. Modifiers with arguments, such as
/// `layout(binding = 0)` and `__target_intrinsic(hlsl, "f")`, are attributes too.
struct Attribute {
    Name name;
    SourceRange range;
    SourceRange nameRange;
    Exprs arguments;
    AttributeKind kind = AttributeKind::Custom;
};

/// After a colon: `SV_Position`, `register(t0, space1)`, `packoffset(c0.y)`, `read(caller)`.
struct Semantic {
    Name name;
    SourceRange range;
    SourceRange nameRange;
    Exprs arguments;
    SemanticKind kind = SemanticKind::Named;
};

/// As if it were written at `range`.
Attribute makeAttribute(AttributeKind kind, SourceRange range);

struct Modifiers {
    std::span<const WrittenModifier> written;
    std::span<const Attribute> attributes;
    std::span<const Semantic> semantics;
    uint64_t bits = 0;

    bool has(Modifier modifier) const { return (bits >> static_cast<unsigned>(modifier) & 1) != 0; }
    bool has(AttributeKind kind) const { return attribute(kind) != nullptr; }
    /// The first of that kind, or null.
    const Attribute* attribute(AttributeKind kind) const;
};

/// A piece of a `spirv_asm` block. Instructions end with a `Semicolon`.
struct AsmOperand {
    enum class Kind : uint8_t {
        Word,       ///< `name`: an opcode, an enumerant, `result`, `glsl450`
        Id,         ///< `%name`
        Integer,    ///< `value`
        String,     ///< `name`
        Value,      ///< `$expr`
        Address,    ///< `&expr`
        Type,       ///< `$$expr`
        Immediate,  ///< `!expr`
        Equals,
        Colon,
        Bar,
        LeftParen,
        RightParen,
        Semicolon,
    };
    Kind kind;
    SourceRange range;
    Name name;
    int64_t value = 0;
    const Expr* expr = nullptr;
};

enum class ExprKind : uint8_t {
    Error,         ///< missing or broken, and already reported
    Literal,       ///< `value`: a bool or a number. A character is an integer. A float keeps double precision in `real`
    String,        ///< `name` is the decoded text, adjacent literals joined
    Null,          ///< `nullptr`
    None,          ///< `none`
    Identifier,    ///< `name`; also `This`, and `operator+` as one name
    GlobalName,    ///< `::name`
    This,          ///< `this`
    Member,        ///< `[0].name`; the name is empty in a half-typed `x.`
    StaticMember,  ///< `[0]::name`
    ArrowMember,   ///< `[0]->name`
    Generic,       ///< `[0]<[1], ...>`; `nameRange` is the `<`
    Call,          ///< `[0]([1], ...)`
    Index,         ///< `[0][[1], ...]`; also array types, with no index when unsized
    Prefix,        ///< `name [0]`, for `+ - ! ~ ++ -- * &`; `nameRange` is the operator, here and below
    Postfix,       ///< `[0] name`, for `++ --`
    Binary,        ///< `[0] name [1]`; also `,`, and `&` between interfaces
    Assign,        ///< `[0] name [1]`, where the name is `=`, `+=` and so on
    Conditional,   ///< `[0] ? [1] : [2]`
    Cast,          ///< `([0]) [1]`; `nameRange` is the `(`
    Parenthesized,  ///< `([0])`
    Tuple,  ///< `()` and `([0], [1], ...)`; the checker decides by language version whether it is a comma operator
    InitializerList,  ///< `{[0], ...}`
    Is,               ///< `[0] is [1]`
    As,               ///< `[0] as [1]`
    Keyword,          ///< `name([0], ...)` for `sizeof`, `alignof`, `countof`, `fwd_diff`, `bwd_diff` and their like
    NoDiff,           ///< `no_diff [0]`
    Try,              ///< `try [0]`
    New,              ///< `new [0]`
    Each,             ///< `each [0]`
    Expand,           ///< `expand [0]`
    Lambda,           ///< `decl` is a Function. An expression as the body is parsed as a block that returns it
    PointerType,      ///< `[0]*`
    FunctionType,     ///< `functype([1], ...) -> [0]`
    ModifiedType,     ///< `modifiers [0]`, such as `no_diff float`, `unorm float4`, `some IFoo`
    SpirvAsm,         ///< `asmOperands`
};

struct Expr {
    ExprKind kind = ExprKind::Error;
    /// A Literal's type was written, as in `1u` or `1.0h`.
    bool hasSuffix = false;
    /// An integer Literal was written in hexadecimal, binary or octal.
    bool isBitPattern = false;
    /// One more than that of its tallest operand, for the limit on nesting.
    uint16_t height = 1;
    SourceRange range;
    SourceRange nameRange;
    Name name;
    Exprs operands;
    Scalar value;
    double real = 0;
    const Decl* decl = nullptr;
    const Modifiers* modifiers = nullptr;
    std::span<const AsmOperand> asmOperands;
};

enum class StmtKind : uint8_t {
    Empty,
    Block,           ///< `statements`
    Declaration,     ///< `decls`: several for `int a, b;`
    Expression,      ///< `expr`
    If,              ///< `expr`, `body`, `other` for `else`. For `if (let x = e)`, `decls` holds `x` and `expr` is null
    For,             ///< `other` is the initializer; `expr`, `step`, `body`. All but the body may be null
    While,           ///< `expr`, `body`
    DoWhile,         ///< `body`, `expr`
    CompileTimeFor,  ///< `$for (decls[0] in Range(expr, step)) body`; `expr` is null when the range starts at 0
    Switch,          ///< `expr`; `body` is a Block with Case and Default among its statements
    Case,            ///< the label `case expr:`
    Default,         ///< the label `default:`
    TargetSwitch,    ///< `__target_switch`; `statements` are TargetCase
    StageSwitch,     ///< `__stage_switch`; likewise
    TargetCase,      ///< `name` (empty for `default`), `statements`. With none it shares the next case's
    IntrinsicAsm,    ///< `__intrinsic_asm "name"`, with `arguments` after it
    Break,           ///< `name` is the label, if any
    Continue,
    Return,  ///< `expr`, or null
    Discard,
    Labeled,            ///< `name: body`
    Defer,              ///< `body`
    Throw,              ///< `expr`
    Catch,              ///< `do body catch (decls[0]) other`; no decl catches all. Further clauses nest outwards
    RequireCapability,  ///< `__requireCapability(arguments)`
};

struct Stmt {
    StmtKind kind = StmtKind::Empty;
    SourceRange range;
    Name name;
    std::span<const Attribute> attributes;
    const Expr* expr = nullptr;
    const Expr* step = nullptr;
    const Stmt* body = nullptr;
    const Stmt* other = nullptr;
    Stmts statements;
    Decls decls;
    Exprs arguments;
};

/// A function's braces. Those of a top-level or member function are skipped and parsed on demand by `parseBody`.
struct Body {
    /// Set for a function inside another body, which is parsed with it.
    const Stmt* block = nullptr;
    /// Otherwise, its index in `ParsedFile::bodies`.
    uint32_t index = 0;
};

/// `T : I` from a generic parameter list, or a `where` clause.
struct Constraint {
    enum class Kind : uint8_t {
        Conforms,  ///< `subject : bound`, one for each bound in a list
        Equals,    ///< `subject == bound`
        Converts,  ///< `bound(subject)`
        Other,     ///< `name(subject)`, such as `nonempty(T)`
    };
    Kind kind = Kind::Conforms;
    bool isOptional = false;
    bool isImplicit = false;
    SourceRange range;
    Name name;
    const Expr* subject = nullptr;
    const Expr* bound = nullptr;
};

enum class DeclKind : uint8_t {
    File,          ///< `members`
    Module,        ///< `module name;`
    Import,        ///< `name` is the dotted name or the quoted path; `isQuoted`
    Include,       ///< `__include`, likewise
    Implementing,  ///< likewise
    Using,         ///< `using [namespace] type;`
    Namespace,     ///< `members`; `a.b` and `a::b` are parsed as nested ones
    Struct,        ///< `bases`, `members`; `type` for `struct S : I = T;`. An anonymous one gets a made-up name
    Class,
    Interface,          ///< `bases`, `members`
    Enum,               ///< `bases`, `members`; `enum class` sets `isScoped`
    EnumCase,           ///< `initializer`
    Extension,          ///< `type`, `bases`, `members`
    TypeAlias,          ///< `typedef` or `typealias`: `type`
    AssociatedType,     ///< `bases`, `constraints`. `__constraint` is one with that `keyword` and no name
    Buffer,             ///< `cbuffer` or `tbuffer` (the `keyword`): `members`
    Variable,           ///< `type` (null when inferred), `initializer`, `bitWidth`; `keyword` is `let`, `var` or empty
    Parameter,          ///< `type`, `initializer`
    Function,           ///< `type` (null for void), `parameters`, `errorType`, `body`. Operators are named `operator+`
    Constructor,        ///< named `__init`
    Subscript,          ///< named `__subscript`: `type`, `parameters`; `members` are Accessors
    Property,           ///< `type`; `members` are Accessors
    Accessor,           ///< named `get`, `set` or `ref`: `parameters`, `body`
    TypeParameter,      ///< `isPack`; `initializer` is the default. Also a global `type_param`, with `bases`
    ValueParameter,     ///< `type`, `isPack`; `initializer` is the default
    Attribute,          ///< `attribute_syntax [name(parameters)]`
    RequireCapability,  ///< `__require_capability initializer;`
};

/// C declarators are folded into `type`, so `int a[2], *b;` is two Variables with whole types.
struct Decl {
    DeclKind kind = DeclKind::File;
    bool isPack = false;
    bool isQuoted = false;
    bool isScoped = false;
    /// A struct or an enum whose name is made up.
    bool isAnonymous = false;
    /// It has braces, which tells `struct S;` from `struct S {}`.
    bool hasMembers = false;
    SourceRange range;
    /// The keyword where there is no name.
    SourceRange nameRange;
    Name name;
    Name keyword;
    Modifiers modifiers;
    /// From `<...>` after the name or from `__generic<...>`.
    Decls genericParameters;
    std::span<const Constraint> constraints;
    const Expr* type = nullptr;
    const Expr* errorType = nullptr;
    const Expr* initializer = nullptr;
    const Expr* bitWidth = nullptr;
    Exprs bases;
    Decls parameters;
    Decls members;
    const Body* body = nullptr;
};

}  // namespace slanglens::syntax
