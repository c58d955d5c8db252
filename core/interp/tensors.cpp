#include "interp/tensors.h"

#include <algorithm>
#include <array>

namespace slanglens::interp {

using namespace ir;

namespace {

constexpr std::array tensors{
    TensorFields{"__data", "__sizes", "__strides", "", "__dimensionCount"},  // TensorView
    TensorFields{"_data", "_shape", "_strides", "_offset", ""},              // SlangPy's
};

}  // namespace

const Type* fieldType(const Type* owner, std::string_view name) {
    const auto found = std::ranges::find_if(owner->fields, [&](const Field& field) { return field.name == name; });
    return found != owner->fields.end() ? found->type : nullptr;
}

bool isIntegerList(const Type* type) {
    return (type->is(TypeKind::Array) || type->is(TypeKind::Vector)) && type->element->is(TypeKind::Scalar) &&
           isInteger(type->element->scalar);
}

const TensorFields* tensorFieldsOf(const Type* type) {
    const auto holdsIntegers = [&](std::string_view name) {
        const Type* list = fieldType(type, name);
        return list != nullptr && isIntegerList(list);
    };
    const auto found = std::ranges::find_if(tensors, [&](const TensorFields& each) {
        return fieldType(type, each.data) != nullptr && holdsIntegers(each.extents) && holdsIntegers(each.strides);
    });
    return found != tensors.end() ? &*found : nullptr;
}

}  // namespace slanglens::interp
