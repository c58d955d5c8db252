// What the host gives a run, by the names of the program's parameters.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ir/type.h"
#include "layout/type_layout.h"

namespace slanglens::interp {

class Texture;
struct Sampler;

/// Each scalar of a value, in the order of its fields and elements; a matrix goes by rows.
using Values = std::vector<Scalar>;

/// Something that the host can bind.
struct Input {
    enum class Kind : uint8_t {
        /// Plain data: a uniform, a push or specialization constant, or what a constant buffer or a parameter block
        /// holds. A struct is listed, and so is each of its fields.
        Uniform,
        /// A structured or byte address buffer, or what a pointer points to.
        Buffer,
        /// A `TensorView`, a `DiffTensorView`'s `primal` and `diff`, or one of SlangPy's tensors.
        Tensor,
        /// A combined one also takes the sampler of its name.
        Texture,
        Sampler,
        /// An input of a vertex function: a buffer with an element for each vertex.
        Attribute,
    };
    /// With dots and brackets for one inside another: `scene.lights`, `inputs[1]`. A `DescriptorHandle` is listed as
    /// what it refers to.
    std::string name;
    Kind kind = Kind::Uniform;
    /// As declared.
    const ir::Type* type = nullptr;
    /// A Uniform's value, or one element of a buffer, a tensor or a texture. A byte address buffer's is a `uint`.
    const ir::Type* element = nullptr;
    layout::Rules rules = layout::Rules::Scalar;
    MatrixLayout matrices = MatrixLayout::ColumnMajor;
    bool isWritable = false;
    /// Of the declaration or the field. May be null.
    const ir::Annotations* annotations = nullptr;
    SourceRange range;
};

/// The bytes between two elements.
uint64_t strideOf(const Input& input);
/// Elements in the input's layout, from their scalars, which are converted. Zeros complete the last element.
std::vector<uint8_t> pack(const Input& input, std::span<const Scalar> values);
Values unpack(const Input& input, std::span<const uint8_t> bytes);

struct Buffer {
    /// In Vulkan's layout. A run reads and writes them in place.
    std::vector<uint8_t> bytes;
    /// A tensor's sizes, outermost first, with no gaps between elements. Empty means one dimension.
    std::vector<uint32_t> shape = {};
};

/// What is not given is zero, or empty. Names that the program does not have are ignored.
struct Bindings {
    /// Also the bytes of a Uniform, and the `int` counter of a structured buffer, as `NAME_counter`.
    /// A run adds each writable buffer that is missing, and lets it grow as it is written.
    std::map<std::string, Buffer> buffers;
    /// These override the bytes, and a field's overrides its struct's. Values that are left out stay as they were.
    std::map<std::string, Values> uniforms;
    /// A run writes to a storage image in place. A missing texture has no texels, and a missing sampler is the default.
    std::map<std::string, std::shared_ptr<Texture>> textures;
    std::map<std::string, std::shared_ptr<Sampler>> samplers;
};

/// The name under which `Bindings` holds entry `index` of the heap that a `DescriptorHandle` made from numbers reads.
inline std::string heapName(uint32_t index) { return "heap[" + std::to_string(index) + "]"; }

}  // namespace slanglens::interp
