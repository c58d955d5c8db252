// The formats of textures.
#include "layout/image_format.h"

#include <fmt/core.h>

namespace slanglens::layout {

std::string imageFormatOf(const ir::Type* texture, const ir::Annotations* annotations) {
    for (const char* attribute : {"format", "vk::image_format"}) {
        const ir::Annotation* named = annotations != nullptr ? ir::findAnnotation(*annotations, attribute) : nullptr;
        if (named != nullptr && !named->arguments.empty()) return named->arguments[0].text.str();
    }
    // Floats may be normalized integers in memory, so their type says nothing.
    const ir::Type* texel = texture->element;
    if (!texel->isNumeric() || !isInteger(texel->scalar) || texel->count == 3) return {};
    if (bitWidth(texel->scalar) > 32 && texel->count > 1) return {};
    return fmt::format("{}{}{}", std::string_view("rgba").substr(0, texel->count > 1 ? texel->count : 1),
                       bitWidth(texel->scalar), isSignedInteger(texel->scalar) ? "i" : "ui");
}

}  // namespace slanglens::layout
