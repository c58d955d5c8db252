// The values of constant terms.
#pragma once

#include <optional>

#include "lower/context.h"

namespace slanglens::lower {

/// With `useDefaults`, a specialization constant counts as its default; without, it has no value.
std::optional<Scalar> evaluate(Context& context, const sema::Term* term, bool useDefaults = false);
/// `constant` is the term's value. Where the request asks for that, it comes back with the name that the source gives
/// it.
ir::Inst* asWritten(Context& context, const sema::Term* term, ir::Inst* constant);
/// The value of a SizeOf or an AlignOf term.
int64_t measure(Context& context, const sema::Term* query, int64_t boolSize);
/// Fails, saying `what` it is, when it has no value.
int64_t integerOf(Context& context, const sema::Term* term, std::string_view what);

}  // namespace slanglens::lower
