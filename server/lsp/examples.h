// The requests and commands that list, run and write examples.
#pragma once

#include "server/lsp/request.h"

namespace slanglens::server {

/// `slanglens/examples` and `slanglens/test`.
Json listExamples(Request& request);
Json testExamples(Request& request);
/// `slanglens.recordExample`.
Json recordExample(Request& request, const Json& argument);

/// Asks the client to make them, where it can, and returns them as a workspace edit.
Json applyEdits(Request& request, const std::vector<TextEdit>& edits, const char* label);

}  // namespace slanglens::server
