// Near names for a name that was not found.
#pragma once

#include "sema/exprs/context.h"

namespace slanglens::sema::exprs {

/// Each gives the end of a message, which is empty when no name is near.
std::string suggestVisible(const Context& context, Name name);
std::string suggestMember(const Context& context, Type type, Name name);
std::string suggestInNamespace(const Context& context, Decl* space, Name name);

}  // namespace slanglens::sema::exprs
