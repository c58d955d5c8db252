// What an expression means before its use is known.
#pragma once

#include <vector>

#include "sema/lookup.h"
#include "sema/tree.h"

namespace slanglens::sema::exprs {

/// Functions, or generics without their arguments, that one name may mean.
struct Group {
    LookupResult candidates;
    Name name;
    SourceRange nameRange;
    /// The value before the dot.
    const Expr* self = nullptr;
    /// A bare name, so an instance member gets the enclosing function's `this`.
    bool mayUseThis = false;
    bool hasWritten = false;
    /// The generic arguments in `<...>`.
    std::vector<const Term*> written;

    struct Derivative {
        TermKind kind;
        SourceRange keyword;
    };
    /// The `fwd_diff` and `bwd_diff` around the name, innermost first.
    std::vector<Derivative> derivatives;
};

struct Operand {
    /// What is wrong and already reported is a Value of the error type.
    enum class Kind : uint8_t { Value, Type, Namespace, Group, List };
    Kind kind = Kind::Value;
    SourceRange range;
    const Expr* value = nullptr;
    /// A Value's type, or the Type itself.
    sema::Type type = nullptr;
    Decl* space = nullptr;
    const exprs::Group* group = nullptr;
    const Operand* firstElement = nullptr;
    size_t elementCount = 0;
    const syntax::Expr* syntax = nullptr;

    Operand() = default;
    /// Implicit, because most operands are values.
    Operand(const Expr* expr) : range(expr->range), value(expr), type(expr->type) {}  // NOLINT

    static Operand ofType(sema::Type named, SourceRange where) {
        Operand operand;
        operand.kind = Kind::Type;
        operand.type = named;
        operand.range = where;
        return operand;
    }
    static Operand ofGroup(const exprs::Group* named, SourceRange where) {
        Operand operand;
        operand.kind = Kind::Group;
        operand.group = named;
        operand.range = where;
        return operand;
    }

    bool isValue() const { return kind == Kind::Value; }
    bool isType() const { return kind == Kind::Type; }
    bool isGroup() const { return kind == Kind::Group; }
    bool isList() const { return kind == Kind::List; }
    bool isError() const { return type != nullptr && type->hasError; }
    std::span<const Operand> elements() const { return {firstElement, elementCount}; }
};

using Operands = std::span<const Operand>;

}  // namespace slanglens::sema::exprs
