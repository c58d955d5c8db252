// The constructor that a struct gets when it writes none, and which structs a list may fill as in C.
#pragma once

#include "sema/exprs/context.h"
#include "sema/exprs/numeric.h"

namespace slanglens::sema::exprs {

/// A texture, a sampler or a buffer, which only the host can make.
bool isResource(Context& context, Type type);
/// In its own body, and not in an extension.
bool writesConstructor(Type type);
/// Whether a list that fits no constructor may still fill it, one scalar after another.
bool isFilledAsInC(Context& context, Type type);
/// What a field's initializer gives, or its type's `__init()`. Null when it has neither.
const Expr* initialValueOf(Context& context, DeclRef field, SourceRange range);

/// It takes the fields that are as visible as the struct. Those at the end may be left out, if `{}` can make them.
class Memberwise {
public:
    Memberwise(Context& context, Type type);

    bool exists() const { return constructor_.decl != nullptr; }
    /// Null when it takes nothing.
    Type firstType() const;
    /// A list among the arguments is taken to fit.
    Cost costOf(Operands arguments, SourceRange range) const;
    /// Reports arguments that do not fit. A list has no `nameRange`.
    const Expr* call(Operands arguments, SourceRange nameRange, SourceRange range) const;

private:
    /// Appends a value for each field that has none yet, while there is one to give.
    bool complete(std::vector<const Expr*>& values, SourceRange range, int64_t& budget) const;
    const Expr* missingValue(DeclRef field, SourceRange range, int64_t& budget) const;
    const Expr* build(const std::vector<const Expr*>& values, SourceRange nameRange, SourceRange range) const;

    Context& context_;
    Type type_;
    Found constructor_;
    std::vector<DeclRef> fields_;
};

}  // namespace slanglens::sema::exprs
