// Passes for what only some stages have, on the targets that keep it in special variables.
#pragma once

#include "base/diagnostic.h"
#include "ir/module.h"

namespace slanglens::legalize {

/// A ray query or a hit object, which can be neither loaded nor stored.
bool isQueryObject(const ir::Type* type);
/// Merges the variables that one is copied between.
void mergeQueryObjects(ir::Module& module);

/// Finds the input behind each value that is interpolated again or read at a vertex. It runs after `lowerVaryings`.
void lowerInterpolants(ir::Module& module, Diagnostics& diagnostics);

/// Afterwards what `DispatchMesh` passes on is a TaskPayload Global. It runs before `specializePointerArguments`.
void lowerTaskPayloads(ir::Module& module);

bool isOrderedResource(const ir::Type* type);
/// Whether the module has a rasterizer-ordered resource, which makes a whole fragment shader a critical section.
bool hasOrderedResource(const ir::Module& module);

}  // namespace slanglens::legalize
