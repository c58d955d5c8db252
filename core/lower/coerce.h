// Changes of representation, directed by IR types: numeric conversions, and packing and unpacking interface values.
#pragma once

#include "lower/emitter.h"

namespace slanglens::lower {

/// `owner` is the type inside the interface value that the change is about, when it is known.
ir::Inst* coerce(Emitter& out, ir::Inst* value, const ir::Type* type, sema::Type owner = nullptr);
/// As `coerce`, but a value keeps its type where that says more than a declaration can: an array's length, a
/// pointer's address space, which function it is.
ir::Inst* coerceLoosely(Emitter& out, ir::Inst* value, const ir::Type* type);
bool refines(Context& context, const ir::Type* actual, const ir::Type* declared);

/// The interface value that has this id and holds these bytes.
ir::Inst* unpackInterface(Emitter& out, sema::Type interface, ir::Inst* id, const Values& words);
/// The differential in a pair of interface values, as an interface value of `type`. Its tag follows from the primal's.
ir::Inst* taggedDifferential(Emitter& out, ir::Inst* pair, const ir::Type* type);
/// The sum of two differentials, field by field.
ir::Inst* addByParts(Emitter& out, ir::Inst* left, ir::Inst* right);

}  // namespace slanglens::lower
