// Making vectors, matrices, structs, arrays and packs from their parts.
#pragma once

#include "lower/body/frame.h"

namespace slanglens::lower {

ir::Inst* lowerConstruct(Frame& frame, const sema::Expr* expr);
ir::Inst* lowerAggregate(Frame& frame, const sema::Expr* expr);
/// An Aggregate that is a pack. Its elements stay places, so that it can be an `out` argument.
const Place* packPlace(Frame& frame, const sema::Expr* expr);
const Place* packOf(Frame& frame, const Places& parts);

/// Zeros, with the initializers of fields applied. The type is as written, since a generic parameter gives only zeros.
ir::Inst* defaultValue(Frame& frame, sema::Type type);
/// Whether `-zero-initialize` gives the variable a value, should it have none.
bool startsAtDefault(const Context& context, const sema::Decl* variable, const ir::Type* type);
/// That value.
ir::Inst* defaultOf(Frame& frame, sema::Decl* variable);
/// Applies the initializers of fields to a struct that is in a variable. A field that `skip` picks is left as it is.
void initializeFields(Frame& frame, const Place* object, sema::Type type,
                      const std::function<bool(const sema::Decl*)>& skip);

}  // namespace slanglens::lower
