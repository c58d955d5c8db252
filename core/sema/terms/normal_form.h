// The parts of `makeTerm`. Each returns null when the term is in normal form as it stands.
#pragma once

#include "sema/term.h"

namespace slanglens::sema {

/// Unary, Binary, Select and Convert.
const Term* foldArithmetic(Program& program, TermKind kind, Terms arguments, uint8_t op);
/// Pack, Each, Expand, CountOf and PackQuery.
const Term* foldPack(Program& program, TermKind kind, Terms arguments, uint8_t op);
/// SizeOf and AlignOf.
const Term* foldSize(Program& program, TermKind kind, Type type);

/// What Each of a Pack means at step `index` of an expansion.
const Term* elementOfPack(Program& program, const Term* pack, size_t index);

}  // namespace slanglens::sema
