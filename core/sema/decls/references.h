// `Ref<T>`, as the result of a function that names a place.
#pragma once

#include "sema/decl.h"

namespace slanglens::sema {

/// Also the types that stand for the ways to pass a parameter, such as `OutParam<T>`.
bool isReference(Type type);
/// The function's `Ref<T>`, or null. Its signature then has the result `T`.
Type referenceResultOf(Decl* function);

}  // namespace slanglens::sema
