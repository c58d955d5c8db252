// The debug adapter. docs/debugging.md tells what it does.
#pragma once

#include "protocol/transport.h"
#include "server/dap/flags.h"

namespace slanglens::server::dap {

/// Serves one session, and ends the process.
[[noreturn]] void serve(protocol::Transport& transport, FlagReader readFlags);

}  // namespace slanglens::server::dap
