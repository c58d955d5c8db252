// `slanglens format`.
#include "server/cli/invocation.h"

namespace slanglens::server {

ExitStatus formatCommand(const Invocation& /*invocation*/) { throw UsageError("format is not supported yet"); }

}  // namespace slanglens::server
