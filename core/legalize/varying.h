// What an Input or an Output Global stands for, once `lowerVaryings` has made it.
#pragma once

#include <optional>

#include "base/system_value.h"
#include "ir/module.h"

namespace slanglens::legalize {

/// The Global also keeps the source's annotations, such as `nointerpolation` and `vk::index`.
struct Varying {
    /// None for a user's value and for `SV_Target`, which have a location.
    SystemValue system = SystemValue::None;
    uint32_t location = 0;
    /// One value for a whole patch of a hull or a domain shader.
    bool perPatch = false;
    /// An output for each primitive of a mesh shader.
    bool perPrimitive = false;
    /// The Global is an array with an element for each vertex or primitive.
    bool isArrayed = false;
    /// Interpolation modifiers apply: it is neither an input of a vertex nor an output of a fragment shader.
    bool isInterpolated = false;
};

/// What a geometry or a mesh shader takes and makes.
struct Primitives {
    /// The vertices of one input primitive: 1, 2 or 3, and 4 or 6 with adjacency.
    uint32_t inputVertices = 0;
    /// The vertices of one output primitive.
    uint32_t outputVertices = 0;
    /// The lengths of a mesh shader's outputs.
    uint32_t maxVertices = 0;
    uint32_t maxPrimitives = 0;
};

void setPrimitives(ir::Function* entryPoint, const Primitives& primitives);
Primitives primitivesOf(const ir::Function* entryPoint);

void setVarying(ir::Module& module, ir::Inst* global, const Varying& varying);
std::optional<Varying> varyingOf(const ir::Inst* global);

}  // namespace slanglens::legalize
