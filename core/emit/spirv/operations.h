// The passes that only SPIR-V needs.
#pragma once

#include "ir/module.h"

namespace slanglens::emit::spirv {

/// SPIR-V's matrices hold floats, in two to four rows and columns.
bool isMissingMatrix(const ir::Type* type);
/// Expands the composite operations that SPIR-V lacks for their operands' types.
void expandMissingComposites(ir::Module& module);
/// Rewrites the other operations on types that Vulkan does not take for them. Matrices are lowered by then.
void lowerOperations(ir::Module& module);
/// Before SPIR-V 1.4, one condition chooses only between scalars.
void lowerWholeSelects(ir::Module& module);
/// Annotates with `precise` each instruction that a `precise` variable, field or output is computed from.
void markPreciseValues(ir::Module& module);

}  // namespace slanglens::emit::spirv
