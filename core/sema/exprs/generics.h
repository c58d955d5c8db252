// Giving a generic the arguments that are written after its name.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

/// A constant or a pack of them, as against a type.
bool isValueTerm(const Term* term);
Operand checkGenericApplication(Context& context, const syntax::Expr& expr);

/// The outer arguments of `found`, then the written ones, then nulls. False when the written ones do not fit.
bool placeWrittenArguments(Context& context, const Found& found, Terms written, std::vector<const Term*>& arguments);
/// The one type, variable or function of the group, with defaults for what is not written. Reports when there is none.
Operand specialize(Context& context, const Group& group, SourceRange range);
/// Explains the parameter or the constraint that `completeArguments` returned.
void reportIncomplete(Context& context, Decl* generic, Decl* failed, Terms arguments, bool areWritten,
                      SourceRange range);
/// Explains why `placeWrittenArguments` failed.
void reportMisplacedArguments(Context& context, const Group& group, Decl* generic, SourceRange range);

}  // namespace slanglens::sema::exprs
