// `slanglens serve`.
#include "server/cli/invocation.h"

namespace slanglens::server {

ExitStatus serveCommand(const Invocation& /*invocation*/) { throw UsageError("serve is not supported yet"); }

}  // namespace slanglens::server
