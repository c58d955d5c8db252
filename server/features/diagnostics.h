// What is wrong in a file's module, as the settings want it reported.
#pragma once

#include <string>

#include "base/diagnostic.h"
#include "server/project/analysis.h"

namespace slanglens::server {

/// Applies `slanglens.diagnostics` and `slanglens.warningsAsErrors`.
Diagnostics withSeverities(const Diagnostics& diagnostics, const Settings& settings);

/// Those of the module that the file belongs to.
Diagnostics diagnose(Analysis& analysis, const std::string& path);
/// The same for a file whose checked bodies will be needed again.
Diagnostics diagnoseOwn(Analysis& analysis, const std::string& path);
/// What only the targets in the settings object to. This compiles, so it is slow. Call it on a module without errors.
Diagnostics diagnoseTargets(Analysis& analysis, const std::string& path);
/// The primary files of all that the file's module imports, directly or not.
std::vector<std::string> importedModules(Analysis& analysis, const std::string& path);
/// Every file that was read for the module and for its imports.
std::vector<std::string> filesBehind(Analysis& analysis, const std::string& path);

}  // namespace slanglens::server
