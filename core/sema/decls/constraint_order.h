// Which constraints must be known before another can be read, judged by the names that they are written with.
#pragma once

#include "sema/decl.h"

namespace slanglens::sema {

/// False when `constraint` names nothing that `sibling` speaks of, directly or through other constraints. So
/// `T.Differential == T` can be read while `A : IAddress<T>`, which needs it, is being read.
bool mayDependOn(Decl* constraint, Decl* sibling);

}  // namespace slanglens::sema
