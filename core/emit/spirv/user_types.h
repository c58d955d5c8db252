// `-fspv-reflect`: what each resource is in HLSL, for tools that read only the module.
#pragma once

#include "emit/spirv/body.h"

namespace slanglens::emit::spirv {

/// Decorates the resources with `UserTypeGOOGLE`, in slangc's spelling.
void nameUserTypes(Context& context);

}  // namespace slanglens::emit::spirv
