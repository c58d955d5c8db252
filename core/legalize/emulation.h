// Operations that a target has only for some types, in terms of the ones that it has.
#pragma once

#include "legalize/rewrite.h"

namespace slanglens::legalize {

/// The unsigned integers of the same width and shape.
const ir::Type* bitsOf(ir::Module& module, const ir::Type* type);
/// The value itself when it has the type already.
ir::Inst* bitCast(ir::Builder& builder, ir::Inst* value, const ir::Type* type);
/// The same operation on components of another kind, with its result converted back. Only the operands of the first
/// one's kind change.
ir::Inst* computeIn(ir::Builder& builder, const ir::Inst* inst, ScalarKind kind);

/// A reduction of one `bool` by And or Or, which is all that HLSL, Metal and WGSL reduce without integers.
bool isWaveVote(const ir::Inst* inst);
/// An Offset from an element, outside device memory, as the element at the sum of the indices. Otherwise null.
ir::Inst* offsetByIndex(ir::Builder& builder, const ir::Inst* inst);

/// Counts, reverses and finds the bits of integers of any width by the operations on 32 bits.
void countBitsInWords(ir::Module& module);
/// Does by shifts the casts between components of different widths that `isMissing` picks.
void castBitsByShifts(ir::Module& module, const InstPredicate& isMissing);
/// Turns atomic arithmetic on floats into a loop around a compare-exchange, which in a byte address buffer is of
/// integers. It runs before `lowerByteAccess`.
void emulateFloatAtomics(ir::Module& module);

}  // namespace slanglens::legalize
