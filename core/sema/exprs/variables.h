// Declarations inside bodies, and the initializers of all variables.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

/// A struct or an alias can be named anywhere in its block, also before it is written.
void declareLocalTypes(Context& context, const syntax::Stmt& block);
/// Declares it in the current block. Null for one that does nothing at run time.
const Stmt* checkLocalDeclaration(Context& context, const syntax::Decl& declaration);
/// Declares a local whose type is known. The initializer may be null.
Stmt* declareVariable(Context& context, const syntax::Decl& declaration, Type type, const Expr* initializer);
/// Converts to `declared`, which is null when the type is inferred. An unsized array takes the value's length.
const Expr* coerceInitializer(Context& context, const Operand& initializer, Type declared);
/// Keeps the initializer for `initializerOf`.
void rememberInitializer(Decl* variable, const Expr* initializer);
/// Declared with `let` or `const`.
bool isImmutable(const Decl* variable);

}  // namespace slanglens::sema::exprs
