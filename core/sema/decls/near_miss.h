// Why a member does not satisfy a requirement, where their two signatures would not show it.
#pragma once

#include <string>

#include "sema/decls/state.h"

namespace slanglens::sema {

/// A clause to end the message with, or nothing.
std::string hiddenDifferenceOf(const Satisfaction& satisfaction, Type self);

}  // namespace slanglens::sema
