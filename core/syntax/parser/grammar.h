// The rules of the grammar that more than one file uses. Each returns a node whatever the errors.
#pragma once

#include <vector>

#include "syntax/parser/parser.h"

namespace slanglens::syntax {

// expressions.cpp
/// With the comma operator.
const Expr* parseFullExpression(Parser& parser);
const Expr* parseAssignment(Parser& parser);
const Expr* parseConditional(Parser& parser);
const Expr* parseUnary(Parser& parser);
/// `.name`, `::name` or `->name` after `base`.
const Expr* parseMember(Parser& parser, const Expr* base);
const Expr* parseIndex(Parser& parser, const Expr* base);
/// Appends the arguments between parentheses.
void parseArguments(Parser& parser, std::vector<const Expr*>& arguments);

// primary_expressions.cpp
const Expr* parsePrimary(Parser& parser);
/// An identifier, or `operator` and its symbol as one name.
bool parseNameOrOperator(Parser& parser, Name& name, SourceRange& range, std::string_view what);
/// The operator at the current token, with a split `>>`, `>=` or `>>=` joined, and how many tokens it takes.
struct Operator {
    TokenKind kind;
    size_t length;
};
Operator peekOperator(const Parser& parser);

// types.cpp
/// With `&` between interfaces.
const Expr* parseType(Parser& parser);
const Expr* parseSimpleType(Parser& parser);
/// Where no name follows the type, so that a line which has one is the next declaration.
const Expr* parseTrailingType(Parser& parser);
const Expr* parseGenericArguments(Parser& parser, const Expr* base);
/// A type or a value, where `>` is no operator.
const Expr* parseGenericArgument(Parser& parser);
const Expr* parseFunctionType(Parser& parser);
/// Applies the `[N]...` after a declared name to its type.
const Expr* parseArraySuffixes(Parser& parser, const Expr* element);

// spirv_asm.cpp
const Expr* parseSpirvAsm(Parser& parser);

// statements.cpp
const Stmt* parseBlock(Parser& parser);

// modifiers.cpp
struct Generics {
    std::vector<const Decl*> parameters;
    std::vector<Constraint> constraints;
};
/// What precedes a declaration.
struct Prefix {
    Mark first = 0;
    Modifiers modifiers;
    Generics generics;
};
/// Joins the `::b::c` that may follow to `first`.
Name parseAttributeNameRest(Parser& parser, Name first);
void parseAttributes(Parser& parser, std::vector<Attribute>& attributes);
/// `attributes` are those that the caller has read already.
Prefix parsePrefix(Parser& parser, std::vector<Attribute> attributes = {});
Modifiers parseTypeModifiers(Parser& parser);
/// Semantics and a bit field's width.
void parseSemantics(Parser& parser, Decl& decl);

// generics.cpp
/// These two do nothing when the current token starts none.
void parseGenericParameters(Parser& parser, Generics& generics);
void parseWhereClauses(Parser& parser, Generics& generics);
void parseConstraint(Parser& parser, Generics& generics);

// declarations.cpp
Decl* makeDecl(Parser& parser, DeclKind kind, const Prefix& prefix);
/// Gives it its range and generics.
const Decl* finishDecl(Parser& parser, Decl* decl, const Prefix& prefix);
void parseDeclaration(Parser& parser, Prefix prefix, std::vector<const Decl*>& decls);
/// Reports and passes a type that is declared where only its name may stand.
const Expr* parseMisplacedType(Parser& parser);
const Decl* parseFileDeclarations(Parser& parser);
/// After an error, goes on to where a statement or a declaration may start. `start` is where the failed one did.
void skipToNextItem(Parser& parser, Mark start);

// functions.cpp
/// Only `func`, accessors and `catch` also take the modern `name : Type`.
enum class ParameterStyle : uint8_t { Traditional, Modern };
Decls parseParameters(Parser& parser, ParameterStyle style);
const Decl* parseParameter(Parser& parser, ParameterStyle style);
/// All that follows a function's name. `indent` is that of the line that names it.
void parseFunctionRest(Parser& parser, Decl& function, Prefix& prefix, uint8_t indent);
/// `func`, `__init`, `__subscript` or `property`. Null when it has no name.
const Decl* parseKeywordFunction(Parser& parser, Prefix& prefix);
bool atFunctionExtension(const Parser& parser);
/// `__func_extension fwd_diff(f)(...)`, as a function with the attribute `[ForwardDerivativeOf(f)]`, or null.
const Decl* parseFunctionExtension(Parser& parser, Prefix& prefix);

// variables.cpp
/// The names after a type, up to and with the `;`: variables, aliases, or one function.
void parseDeclarators(Parser& parser, DeclKind kind, const Expr* type, Prefix& prefix, std::vector<const Decl*>& decls);
/// `let` or `var` and one name with its type and initializer. Null when it has no name.
const Decl* parseKeywordVariable(Parser& parser, const Prefix& prefix);
void rejectOperatorName(Parser& parser, const Decl& decl);
void rejectConstPointer(Parser& parser, const Decl& variable);

}  // namespace slanglens::syntax
