// The files of the library that are written from the compiler's own tables.
#pragma once

#include <string>

namespace slanglens::builtins {

/// `attributes.slang`: a declaration for each spelling in `base/attributes.def`.
std::string attributeDeclarations();

}  // namespace slanglens::builtins
