// The structs that are tensors: the library's `TensorView`, and SlangPy's.
#pragma once

#include <string_view>

#include "ir/type.h"

namespace slanglens::interp {

/// The names of its fields. It may lack the last two.
struct TensorFields {
    std::string_view data;
    std::string_view extents;
    std::string_view strides;
    std::string_view offset;
    std::string_view dimensions;
};

/// Null for any other type. A tensor has all the fields of one kind, so one field's name alone means nothing.
const TensorFields* tensorFieldsOf(const ir::Type* type);
/// Null when the struct has no such field.
const ir::Type* fieldType(const ir::Type* owner, std::string_view name);
bool isIntegerList(const ir::Type* type);

}  // namespace slanglens::interp
