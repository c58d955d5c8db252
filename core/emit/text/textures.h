// What the text targets share in taking texture instructions apart.
#pragma once

#include "emit/text/dialect.h"
#include "ir/textures.h"

namespace slanglens::emit {

/// Without the array layer.
uint32_t coordinateCount(const ir::TextureInfo& info);
/// Of a TextureSize, with the layer count.
uint32_t sizeCount(const ir::TextureInfo& info);
/// The coordinate of any texture instruction that has one.
const ir::Inst* coordinateOf(const ir::Inst* inst);
size_t gatherComponent(const ir::Inst* gather);
std::string signedCoordinate(Dialect& dialect, const ir::Inst* coordinate);
/// Of a scalar or a vector.
std::vector<std::string> componentsOf(Dialect& dialect, const ir::Inst* vector);

/// For a target with no such gather: `gather` spells one at a single offset.
Text gatherAtFourOffsets(Dialect& dialect, const ir::Inst* inst,
                         const std::function<std::string(const ir::Inst* offset)>& gather);
/// The text of an optional operand, or nothing; `next` picks a later one of several.
std::string optionalOperand(Dialect& dialect, const ir::Inst* inst, ir::TextureOperand which, size_t next = 0);
/// Cuts a texel of four 32-bit components down to the instruction's type.
Text fromFourComponents(Dialect& dialect, const ir::Inst* inst, const std::string& texel, bool keepsHalf = false);
/// Pads a value to be stored to four components of `kind`.
std::string toFourComponents(Dialect& dialect, const ir::Inst* value, ScalarKind kind);
/// `float`, `int` or `uint`: what a texture of this element type gives.
ScalarKind sampledKind(const ir::Type* element);
/// As GLSL names it: the declared format, else one that fits the element type.
std::string imageFormat(const ir::Inst* global, const ir::Type* texture);

}  // namespace slanglens::emit
