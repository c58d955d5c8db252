// The client's settings, which it may give at start-up, push, or hand over when asked.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "server/lsp/client.h"
#include "server/project/project.h"

namespace slanglens::server {

/// Only the thread that receives messages uses it.
class ClientConfiguration {
public:
    ClientConfiguration(const Client& client, Project& project) : client_(client), project_(project) {}

    /// From `initializationOptions` or `workspace/didChangeConfiguration`. Null changes nothing.
    void setInitial(const Json& settings);
    void setPushed(const Json& settings);
    /// Asks for the settings of each root, and calls `done` when they apply. Returns false if the client has none.
    bool pull(const Snapshot& snapshot, std::function<void()> done);

private:
    void apply();

    const Client& client_;
    Project& project_;
    Json initial_ = Json::object();
    Json pushed_ = Json::object();
    /// By root, or under the empty key when there is none.
    std::map<std::string, Json> pulled_;
};

}  // namespace slanglens::server
