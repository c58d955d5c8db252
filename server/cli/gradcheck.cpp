// `slanglens gradcheck`.
#include "server/cli/invocation.h"

namespace slanglens::server {

ExitStatus gradcheckCommand(const Invocation& /*invocation*/) { throw UsageError("gradcheck is not supported yet"); }

}  // namespace slanglens::server
