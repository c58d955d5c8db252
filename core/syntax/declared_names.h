// What can be said of names from their spelling and their neighbours, in text that is not parsed.
#pragma once

#include <string_view>
#include <vector>

#include "syntax/token.h"

namespace slanglens::syntax {

/// Such as `MAX_LIGHTS` and `DIM`, but not `T`.
bool looksLikeMacro(std::string_view name);

/// The names that the tokens, directives among them, seem to declare or `#define`. It errs towards too many.
std::vector<Name> declaredNames(Tokens tokens);

}  // namespace slanglens::syntax
