// What the server offers to debug, as the arguments of a `launch` of `slanglens dap`.
#pragma once

#include "server/lsp/request.h"

namespace slanglens::server {

/// `slanglens/launches`: those of the function at `position`, or else of the file.
Json onLaunches(Request& request);
void addDebugLenses(Request& request, const Document& document, Json& lenses);
/// The command of such a lens, for a client whose plug-in does not take it.
Json showLaunch(Request& request, const Json& launch);
/// The `thread` or the `pixel` of a run's finding, and its `stopOn`. Null for another diagnostic.
Json launchOfFinding(const Diagnostic& finding);

}  // namespace slanglens::server
