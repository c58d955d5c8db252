// The tensors of the library and of SlangPy, whose integers must agree with their buffers.
#pragma once

#include <string>
#include <vector>

#include "ir/type.h"

namespace slanglens::gradcheck {

enum class TensorPart : uint8_t { None, Extents, Strides, Offset, Dimensions };

/// None unless the struct is a tensor, or the layout of one.
TensorPart tensorPartOf(const ir::Type* owner, const ir::Field& field);
/// It is no known tensor, but it has a list of integers named `strides`. Other values would make elements overlap.
bool isTensorLayout(const ir::Type* type);
/// A plain one, or one with gradients.
bool isTensor(const ir::Type* type);

struct GradientBuffer {
    /// Names of buffers.
    std::string values;
    std::string gradients;
    /// It holds the adjoints of what is stored, and takes no gradients of what is loaded.
    bool isOnlyRead = false;
};

/// Those of a tensor with gradients. The names are what follows its own.
std::vector<GradientBuffer> gradientBuffersOf(const ir::Type* type);

}  // namespace slanglens::gradcheck
