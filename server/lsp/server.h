// The language server.
#pragma once

#include <cstdio>
#include <optional>
#include <string>

#include "server/project/settings.h"

namespace slanglens::protocol {
class Transport;
}

namespace slanglens::server {

struct ServerOptions {
    SettingsLayer flags;
    std::optional<std::string> profile;
    std::FILE* log = nullptr;
};

/// Serves one client and then ends the process, since a thread may be in work that cannot be interrupted.
[[noreturn]] void serve(protocol::Transport& transport, const ServerOptions& options);

}  // namespace slanglens::server
