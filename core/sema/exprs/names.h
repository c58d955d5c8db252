// What a name means where it is written: locals, globals, members of the enclosing type, `this`.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

Operand checkIdentifier(Context& context, const syntax::Expr& expr);
/// What the functions of a bare name hide further out, which counts where they do not fit.
Group hiddenTypes(const Context& context, Group group);
const Expr* checkThis(Context& context, SourceRange range);
/// Null in a static function and outside types.
const Expr* implicitThis(Context& context, SourceRange range);

/// The type, value or group that the candidates of a lookup stand for. There must be one at least.
Operand resolveName(Context& context, Group group, SourceRange range);
/// One declaration, given all its generic arguments.
Operand referTo(Context& context, const Group& group, const Found& found, Terms arguments, SourceRange range);
/// The value whose instance member `found` is, as the type that declares it. Reports when there is none.
const Expr* selfFor(Context& context, const Group& group, const Found& found, SourceRange range);
/// Reports a declaration that is hidden, deprecated or not known to exist here.
void checkUsable(Context& context, const Found& found, SourceRange range);

}  // namespace slanglens::sema::exprs
