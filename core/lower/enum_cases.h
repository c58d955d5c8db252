// The checker folds an enum's case to its number, and a view wants its name back.
#pragma once

#include "lower/constants.h"

namespace slanglens::lower {

/// For `asWritten`: the first case of `type` that has this value, if names are kept. Otherwise the value.
const sema::Term* asCase(Context& context, sema::Type type, const sema::Term* value);

}  // namespace slanglens::lower
