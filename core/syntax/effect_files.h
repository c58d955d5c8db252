// The additions of effect files (`.vfx`), which mean nothing to Slang.
#pragma once

#include <vector>

#include "syntax/token.h"

namespace slanglens::syntax {

/// Removes annotations, as in `float gain < float low = 0; > = 1;`, and named blocks, as in `PS { ... }`. What a block
/// holds stays if it is code.
void removeEffectSyntax(std::vector<Token>& tokens);

}  // namespace slanglens::syntax
