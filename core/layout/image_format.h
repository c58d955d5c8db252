#pragma once

#include <string>

#include "ir/type.h"

namespace slanglens::layout {

/// A texture's format as GLSL spells it, such as `rgba8`: the one that its attributes name, or else the one that
/// matches its integer texels. Empty when it is left to the host.
std::string imageFormatOf(const ir::Type* texture, const ir::Annotations* annotations);

}  // namespace slanglens::layout
