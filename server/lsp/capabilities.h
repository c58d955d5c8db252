// What the server announces.
#pragma once

#include "server/lsp/client.h"

namespace slanglens::server {

/// Also chooses the client's position encoding.
Json initializeResult(Client& client, const Json& params);
/// Asks the client to report changed files and settings, where it can.
void registerWatchers(const Client& client);

}  // namespace slanglens::server
