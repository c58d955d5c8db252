#pragma once

#include <string>

#include "base/diagnostic.h"
#include "ir/module.h"
#include "layout/options.h"

namespace slanglens::layout {

/// The parameters, bindings and offsets on `module.target`, in the shape of slangc's `-reflection-json`.
std::string reflectionJson(ir::Module& module, const Options& options, std::span<const Name> strings,
                           Diagnostics& diagnostics);

}  // namespace slanglens::layout
