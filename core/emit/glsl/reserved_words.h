// The names that GLSL and its extensions take for themselves.
#pragma once

#include <string>

namespace slanglens::emit {

/// With spaces between them.
std::string glslReservedWords();

}  // namespace slanglens::emit
