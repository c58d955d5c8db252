// `slanglens init`.
#include "server/cli/job.h"
#include "server/project/settings_file.h"
#include "server/system/files.h"

namespace slanglens::server {

ExitStatus initCommand(const Invocation& invocation) {
    if (invocation.paths.size() > 1) throw UsageError("name one folder");
    const std::string named = invocation.paths.empty() ? "." : invocation.paths.front();
    const std::string folder = canonicalPath(named);
    if (!canListFolder(folder)) throw UsageError("'" + named + "' is not a folder that can be read");
    writeOutput("", "Wrote " + displayPath(writeFoundSettings(folder)) + "; review it.\n");
    return ExitStatus::Success;
}

}  // namespace slanglens::server
