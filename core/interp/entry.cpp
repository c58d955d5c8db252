#include "interp/entry.h"

#include <algorithm>

namespace slanglens::interp {

using namespace ir;

const Function* originalOf(const Function* function) {
    while (function->primal != nullptr) function = function->primal;
    return function;
}

std::optional<std::array<uint32_t, 3>> groupSizeOf(const Function* function) {
    const Annotation* threads = originalOf(function)->annotation(AttributeKind::NumThreads);
    if (threads == nullptr) return std::nullopt;
    std::array<uint32_t, 3> size{1, 1, 1};
    for (size_t axis = 0; axis < std::min(size.size(), threads->arguments.size()); ++axis) {
        const Annotation::Argument& argument = threads->arguments[axis];
        const bool isSpecialized = argument.global != nullptr && argument.global->operandCount() > 0;
        const Scalar extent = isSpecialized ? argument.global->operand(0)->value : argument.value;
        size[axis] = static_cast<uint32_t>(std::clamp<int64_t>(extent.integer(), 1, INT16_MAX));
    }
    return size;
}

std::string semanticIn(const Annotations* annotations) {
    const Annotation* semantic = findAnnotation(annotations, SemanticKind::Named);
    return semantic != nullptr ? semantic->arguments.at(0).text.str() : "";
}

}  // namespace slanglens::interp
