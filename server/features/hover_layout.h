// The part of a hover that says where data lies.
#pragma once

#include "server/features/support/uses.h"

namespace slanglens::server {

/// A struct's size, a field's offset, or a shader parameter's binding. Empty for anything else.
std::string describeLayout(const Document& document, const Use& use);

}  // namespace slanglens::server
