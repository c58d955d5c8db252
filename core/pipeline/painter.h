// Makes a picture of a fragment entry point or of a function of a coordinate. Either is wrapped in one plain fragment
// entry point, so that every device gives it the same inputs.
#pragma once

#include "base/diagnostic.h"
#include "ir/module.h"

namespace slanglens::pipeline {

/// A `float4` uniform of the painter: how many of the picture's pixels a fragment spans, and the picture's size.
inline constexpr std::string_view canvasName = "__canvas";
/// A `float2` uniform: the two amounts that a difference adds to its parameter.
inline constexpr std::string_view nudgesName = "__nudges";

/// The function's numbers that have a derivative, as `light.colour.x`. Past 256 they are left out.
std::vector<std::string> differentiableScalarsOf(ir::Module& module, const ir::Function& function);

/// Replaces the module's root by its painter. The root's other parameters become uniforms of their names.
/// With one of those scalars as `by`, it paints a slope: the derivative if the root is one, and else a difference.
/// Returns false when it reported an error.
bool addPainter(ir::Module& module, const std::string& by, Diagnostics& diagnostics);

/// For SPIR-V: a vertex entry point whose first three vertices cover the screen.
std::unique_ptr<ir::Module> screenTriangle();

}  // namespace slanglens::pipeline
