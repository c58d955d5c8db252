// `slanglens slangc`.
#include "server/cli/invocation.h"

namespace slanglens::server {

ExitStatus slangcCommand(const Invocation& /*invocation*/) { throw UsageError("slangc is not supported yet"); }

}  // namespace slanglens::server
