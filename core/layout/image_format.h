#pragma once

#include <string>

#include "ir/type.h"

namespace slanglens::layout {

/// The format that a texture's attributes or its type's arguments name, as GLSL spells it: `rgba8`, `rg16_snorm`.
/// Empty when there is none.
std::string namedImageFormat(const ir::Type* texture, const ir::Annotations* annotations);
/// The format that holds exactly this type of texel, or empty.
std::string exactImageFormat(const ir::Type* texel);
/// The named one, or else the exact one. Empty for texels of `float`, which may be anything in memory.
std::string imageFormatOf(const ir::Type* texture, const ir::Annotations* annotations);

}  // namespace slanglens::layout
