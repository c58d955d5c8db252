// Several files on slangc's command line, which make one module.
#pragma once

#include <string>
#include <vector>

#include "server/project/analysis.h"

namespace slanglens::server {

/// Gives the analysis a file `joined` that includes the `paths`, which are canonical. As in slangc, the macros of one
/// do not reach the next.
void joinFiles(Analysis& analysis, const std::string& joined, const std::vector<std::string>& paths);

}  // namespace slanglens::server
