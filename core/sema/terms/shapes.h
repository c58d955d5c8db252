// Operations on packs of integers that give the shape of a tensor: `__shapeConcat` and its kin.
#pragma once

#include <optional>
#include <string_view>

#include "sema/term.h"

namespace slanglens::sema {

/// The `op` of a PackQuery term, after those of `PackQuery`. The first argument is a shape.
enum class ShapeOperation : uint8_t {
    Concat = static_cast<uint8_t>(PackQuery::TrimLast) + 1,  ///< another shape, and the axis to join them along
    Permute,                                                 ///< a pack of its axes in their new order
    Reduce,                                                  ///< the axis whose length becomes 1
    Swap,                                                    ///< two axes
};

inline bool isShapeOperation(uint8_t op) { return op >= static_cast<uint8_t>(ShapeOperation::Concat); }
std::optional<ShapeOperation> shapeOperationNamed(std::string_view keyword);
std::string_view spelling(ShapeOperation operation);
/// A letter for each argument: `p` for a pack, `i` for an integer.
std::string_view argumentKindsOf(ShapeOperation operation);

struct ShapeResult {
    enum class Fault : uint8_t { None, Axis, Ranks, Lengths, OrderLength, OrderAxis, OrderRepeats };
    /// Null while the arguments are not known, and when they do not fit.
    const Term* pack = nullptr;
    Fault fault = Fault::None;
};
ShapeResult computeShape(Program& program, ShapeOperation operation, Terms arguments);

}  // namespace slanglens::sema
