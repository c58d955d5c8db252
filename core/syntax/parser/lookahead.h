// Deciding what comes next from the tokens alone. The parser never backtracks, so that no input takes exponential
// time. Positions count from the parser's current token.
#pragma once

#include <cstddef>

#include "syntax/parser/parser.h"

namespace slanglens::syntax {

/// The position after the type that starts at `from`, or 0 when none can.
size_t skipType(const Parser& parser, size_t from);
/// Whether the word at `position` is a modifier and not a name such as `sample` or `out`.
bool isModifierAt(const Parser& parser, size_t position);
/// Modifiers that can be part of a type wherever it is written.
bool isTypeModifierAt(const Parser& parser, size_t position);

/// `struct S {` and its kin.
bool atTypeDeclaration(const Parser& parser);
/// In a body.
bool startsDeclaration(const Parser& parser);
/// A name and a `<` that nothing closes.
bool startsUnclosedGeneric(const Parser& parser);
/// In `a & 1`, which starts like the type `A & B`, the position of what is no type. Otherwise 0.
size_t brokenConjunctionAt(const Parser& parser);
/// Whether the current token starts a line that can only be a new statement or declaration. Then the line before is
/// half typed, and must not swallow this one.
bool startsNewStatement(const Parser& parser);
/// Likewise where a type and a name would be welcome, as in a list of parameters.
bool startsNewDeclaration(const Parser& parser);

/// At a `<` after a name, in an expression.
bool opensGenericArguments(const Parser& parser);
/// These two are asked at a `(`.
bool opensCast(const Parser& parser);
bool opensLambda(const Parser& parser);
/// At a `*` after an operand: whether it makes a pointer type, since no operand follows.
bool endsPointerType(const Parser& parser);

}  // namespace slanglens::syntax
