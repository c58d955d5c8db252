// What `where A == B` allows.
#pragma once

#include "sema/decl.h"

namespace slanglens::sema {

/// Whether the equalities around `site` make a value of one type a value of the other. As in slangc, they reach
/// inside a vector, a matrix and an `Optional`, but `T == int` does not make a `Box<T>` a `Box<int>`.
bool areEquated(Decl* site, Type first, Type second);

}  // namespace slanglens::sema
