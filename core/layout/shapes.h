// The sizes of vectors and matrices that targets have.
#pragma once

#include "base/diagnostic.h"
#include "base/target.h"
#include "ir/type.h"

namespace slanglens::layout {

/// Reports a vector or a matrix that the target lacks. The interpreter has them all.
void checkShape(const ir::Type* type, Target target, SourceRange range, Diagnostics& diagnostics);

}  // namespace slanglens::layout
