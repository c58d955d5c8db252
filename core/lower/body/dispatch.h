// Code that depends on the type inside an interface value: a case for each type that it may be.
#pragma once

#include "lower/body/frame.h"

namespace slanglens::lower {

/// Gets the term for one case, and the type that is then inside the interface value.
using CaseWriter = std::function<ir::Inst*(const sema::Term* term, sema::Type owner)>;

/// Splits on the first Opened type in the term, or else on the interface whose requirement it is. The tag comes
/// from the opened variable, or from one of `witnesses`. Each case's value is packed into `result`, unless that is
/// a pointer.
ir::Inst* dispatch(Frame& frame, const sema::Term* term, const ir::Type* result, const Places& witnesses,
                   const CaseWriter& write);
ir::Inst* dispatchCall(Frame& frame, const sema::Term* callable, const Places& arguments);

/// The value, whose type is `source`, as a value of `interface`.
const Place* erase(Frame& frame, const Place* value, sema::Type source, sema::Type interface);
/// Whether the value, whose type is `source`, is of the type `wanted` or conforms to it.
ir::Inst* holds(Frame& frame, ir::Inst* value, sema::Type source, sema::Type wanted);
/// Reports a generic argument that slangc cannot specialize on, because only run time knows its type.
void checkGenericArguments(Frame& frame, const sema::Expr* call, const sema::Term* callable, const Places& arguments);

}  // namespace slanglens::lower
