// The passes that only SPIR-V needs.
#pragma once

#include "base/diagnostic.h"
#include "ir/module.h"

namespace slanglens::emit::spirv {

/// SPIR-V's matrices hold floats, in two to four rows and columns.
bool isMissingMatrix(const ir::Type* type);
/// Expands the composite operations that SPIR-V lacks for their operands' types.
void expandMissingComposites(ir::Module& module);
/// Rewrites the other operations on types that Vulkan does not take for them. Matrices are lowered by then.
void lowerOperations(ir::Module& module);

/// A ray query or a hit object, which can be neither loaded nor stored.
bool isQueryObject(const ir::Type* type);
/// Merges the variables that one is copied between.
void mergeQueryObjects(ir::Module& module);

/// Finds the input behind each value that is interpolated again or read at a vertex. It runs after `lowerVaryings`.
void lowerInterpolants(ir::Module& module, Diagnostics& diagnostics);

}  // namespace slanglens::emit::spirv
