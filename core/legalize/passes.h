// Passes that several targets share. Each target lists the ones that it needs, usually in this order.
// They work on every function that the roots reach.
#pragma once

#include <functional>

#include "base/diagnostic.h"
#include "ir/module.h"
#include "layout/options.h"

namespace slanglens::legalize {

using TypePredicate = std::function<bool(const ir::Type*)>;
using InstPredicate = std::function<bool(const ir::Inst*)>;

using layout::isResource;

struct ParameterOptions {
    layout::Options layout;
    /// The opaque types that the target cannot pass, return or keep in a variable. Afterwards each value of one is
    /// loaded straight from its Global, or from an element of it: callees are specialized or inlined to that end,
    /// and a choice that only run time settles becomes a Switch around the use. Parameter groups that get split
    /// always count. A root with no stage gets such parameters as globals.
    TypePredicate isStatic = isResource;
    /// Turns `BufferCounter` into element 0 of a `RWStructuredBuffer<int>` of its own.
    bool separateCounters = true;
    /// Turns a combined texture into a texture and a sampler. Needs `isStatic` to pick combined textures.
    bool separateSamplers = false;
};

/// Lays the parameters out, and rewrites them as the host binds them. Uniform parameters leave the entry points.
/// Each Uniform Global that is left has a `layout::bindingOf`, and is one of:
/// - a resource, or an array of one dimension of them, taken out of any struct or parameter group;
/// - a parameter group of plain data. `globalParams` and `entryPointParams` hold the loose uniforms;
/// - a specialization constant.
/// On Metal a parameter block stays whole, as an argument buffer. On C++, CUDA and Torch nothing is split: all
/// global parameters become fields of the one `ConstantBuffer` `globalParams`, and entry points keep theirs.
/// Unused globals are gone afterwards.
void bindParameters(ir::Module& module, const ParameterOptions& options, Diagnostics& diagnostics);

enum class PointerArguments : uint8_t {
    /// The callee is copied for each address space that it is called with (Metal).
    ByAddressSpace,
    /// The callee is copied for each global or buffer, and gets only the indices. Locals are still passed, by
    /// pointer (HLSL, GLSL, WGSL).
    ByRoot,
    /// Likewise, and for a part of a local the callee gets the whole variable and the indices (SPIR-V).
    WholeVariables,
};
/// Afterwards every pointer's type has the address space of its root.
void specializePointerArguments(ir::Module& module, PointerArguments how);

struct VaryingOptions {
    /// `SV_VertexID` becomes `SV_VulkanVertexID - SV_StartVertexLocation`, and likewise for instances.
    bool subtractBaseIndices = true;
    /// A matrix or an array takes one global for each row or element (Metal, WGSL).
    bool splitArrays = false;
    /// Negates the y of each position that is written.
    bool invertY = false;
    /// A fragment shader reads the reciprocal of the position's w, as in Direct3D.
    bool reciprocalW = false;
};
/// Leaves entry points with no parameters and no result. They read Input and write Output globals instead, one for
/// each leaf, which `varyingOf` in `varying.h` describes. `SystemValue` instructions become loads. It runs after
/// `bindParameters`. Payloads and hit attributes become globals of their address spaces, a hull shader calls its
/// patch function, and stream instructions lose their operands. What the parameters said about the primitives is
/// left in `primitivesOf` the entry point.
void lowerVaryings(ir::Module& module, const VaryingOptions& options, Diagnostics& diagnostics);

/// Rewrites `ByteLoad`, `ByteStore`, `ByteAddress` and `BufferLength` of byte address buffers in terms of
/// `BufferElement`, which then points to a `uint` word of one, and a `BufferLength` that counts words. A
/// `ByteAddress` of anything but a `uint` stays.
void lowerByteAccess(ir::Module& module, layout::Rules rules = layout::Rules::Scalar);

struct StorageOptions {
    layout::Options layout;
    /// A `bool` is stored as an unsigned integer of its size.
    bool bools = true;
    /// The matrices that the target cannot lay out itself. They are stored as arrays of rows or of columns.
    std::function<bool(const ir::Type* matrix, MatrixLayout order, layout::Rules rules)> matrices;
    /// Where the rules give an array a wider stride than `Std430` does, scalars and short vectors are stored as
    /// vectors of 16 bytes (WGSL's uniform buffers).
    bool widenElements = false;
};
/// Gives buffers and device pointers the types that their memory really holds, and converts at loads and stores.
/// Buffers must be static by then, or else keep one type wherever they go, as they do when passed whole.
void lowerStorageTypes(ir::Module& module, const StorageOptions& options);

struct MatrixOptions {
    /// The matrix types that the target lacks. Each becomes an array of rows.
    TypePredicate isMissing;
    /// The by-component operations on the other matrices that must be done a row at a time.
    InstPredicate byRows;
};
void lowerMatrices(ir::Module& module, const MatrixOptions& options);

/// Removes fields, variables, parameters and results that hold nothing: empty structs and arrays of no elements.
void removeEmptyTypes(ir::Module& module);

/// Afterwards there is no Block, a Break leaves the innermost Loop or Switch, and a Continue crosses no Loop.
void lowerExits(ir::Module& module);

}  // namespace slanglens::legalize
