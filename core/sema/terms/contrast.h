// Naming two types in one message.
#pragma once

#include <string>

#include "sema/term.h"

namespace slanglens::sema {

/// `toString(type)`, followed by what sets it apart from `other` when the two differ but are written alike.
std::string toStringBeside(Type type, Type other);

}  // namespace slanglens::sema
