#include "gradcheck/tensors.h"

#include <algorithm>
#include <array>

#include "interp/tensors.h"

namespace slanglens::gradcheck {

using namespace ir;
using interp::fieldType;
using interp::isIntegerList;
using interp::tensorFieldsOf;

namespace {

struct Paired {
    std::string_view values;
    std::string_view gradients;
    bool isOnlyRead;
};
constexpr std::array pairedTensors{
    Paired{"primal", "diff", false},  // DiffTensorView
    Paired{"_primal", "_grad_out", false},
    Paired{"_primal", "_grad_in", true},
};

std::string_view bareName(const Field& field) {
    const std::string_view name = field.name.text();
    return name.substr(std::min(name.find_first_not_of('_'), name.size()));
}

bool isStrides(const Field& field) { return isIntegerList(field.type) && bareName(field) == "strides"; }

/// The way to the buffer of a plain tensor, or of a wrapper that holds just one. Empty for any other type.
std::string pathToData(const Type* owner, std::string_view field) {
    const Type* type = fieldType(owner, field);
    if (type == nullptr) return {};
    std::string rest = type->fields.size() == 1 ? pathToData(type, type->fields[0].name.str()) : "";
    if (const interp::TensorFields* plain = tensorFieldsOf(type)) rest = "." + std::string(plain->data);
    return rest.empty() ? "" : "." + std::string(field) + rest;
}

}  // namespace

TensorPart tensorPartOf(const Type* owner, const Field& field) {
    const interp::TensorFields* plain = tensorFieldsOf(owner);
    if (plain == nullptr && !isTensorLayout(owner)) return TensorPart::None;
    if (plain == nullptr) {
        if (isStrides(field)) return TensorPart::Strides;
        const bool isExtents = isIntegerList(field.type) && (bareName(field) == "shape" || bareName(field) == "sizes");
        return isExtents ? TensorPart::Extents : TensorPart::None;
    }
    if (field.name == plain->extents) return TensorPart::Extents;
    if (field.name == plain->strides) return TensorPart::Strides;
    if (field.name == plain->offset) return TensorPart::Offset;
    return field.name == plain->dimensions ? TensorPart::Dimensions : TensorPart::None;
}

bool isTensorLayout(const Type* type) {
    return std::ranges::any_of(type->fields, isStrides) && tensorFieldsOf(type) == nullptr;
}

bool isTensor(const Type* type) { return tensorFieldsOf(type) != nullptr || !gradientBuffersOf(type).empty(); }

std::vector<GradientBuffer> gradientBuffersOf(const Type* type) {
    std::vector<GradientBuffer> found;
    for (const Paired& each : pairedTensors) {
        GradientBuffer pair{pathToData(type, each.values), pathToData(type, each.gradients), each.isOnlyRead};
        if (!pair.values.empty() && !pair.gradients.empty()) found.push_back(std::move(pair));
    }
    return found;
}

}  // namespace slanglens::gradcheck
