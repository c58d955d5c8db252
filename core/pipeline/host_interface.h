// What a host meets besides the code itself.
#pragma once

#include "pipeline/views.h"

namespace slanglens::pipeline {

/// Where a target has no push constants, each is a constant buffer of its own, as in slangc.
void bufferPushConstants(ir::Module& module);
/// Some targets fix an array's length when they compile, though the host can still change the constant that gives it.
void refuseSpecializedLengths(const ir::Module& module, Diagnostics& diagnostics);
/// The string literals of the module and of its imports, reached or not, since a host may be sent the hash of any.
std::vector<Name> stringsOf(workspace::Workspace& workspace, const std::string& path);

}  // namespace slanglens::pipeline
