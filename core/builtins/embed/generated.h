// The files of the library that are written from the compiler's own tables.
#pragma once

#include <string>

namespace slanglens::builtins {

/// `attributes.slang`: a declaration for each spelling in `base/attributes.def`.
std::string attributeDeclarations();
/// `immediates.slangh`: a macro for each flag and enumerant that `[__op]` and `[__value]` pass to the IR.
std::string immediateMacros();

}  // namespace slanglens::builtins
