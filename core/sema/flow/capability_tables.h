// What the names of capabilities stand for, and what built-ins require. An entry is read when it is first asked for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sema/flow/capability_set.h"

namespace slanglens::sema::flow {

/// Null when there is no such capability.
const CapabilitySet* capabilityNamed(std::string_view name);
/// Without the internal ones, which start with `_`.
std::vector<std::string_view> capabilityNames();
/// Takes `sin`, `RayQuery.Proceed`, `Buffer`, or `Owner.method/2` for a call with two arguments where that needs more
/// than others. Null when there is no entry.
const CapabilitySet* builtinRequirement(std::string_view key);
/// The first few that none of the others implies, quoted.
std::string describe(const Features& features);

}  // namespace slanglens::sema::flow
