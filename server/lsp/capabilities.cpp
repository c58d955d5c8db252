#include "server/lsp/capabilities.h"

#include "server/lsp/request.h"
#include "server/system/version.h"

namespace slanglens::server {
namespace {

/// The first that the client lists, since that is the one it prefers.
const char* chooseEncoding(Client& client) {
    for (const Json& name : lookup(client.capabilities, "general/positionEncodings")) {
        if (name == "utf-16") break;
        if (name != "utf-8" && name != "utf-32") continue;
        client.encoding = name == "utf-8" ? Encoding::Utf8 : Encoding::Utf32;
        return name == "utf-8" ? "utf-8" : "utf-32";
    }
    return "utf-16";
}

}  // namespace

Json initializeResult(Client& client, const Json& params) {
    // These are about the notifications and the diagnostics, which the server handles itself.
    Json offers = Json::parse(R"json({
        "textDocumentSync": {"openClose": true, "change": 2, "save": true},
        "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}}
    })json");
    // A client that pulls but cannot be told to pull again would miss what an edit does to the file's importers.
    if (lookup(client.capabilities, "textDocument/diagnostic").is_null() ||
        client.can("workspace/diagnostics/refreshSupport")) {
        // Where it may pull the workspace, Neovim 0.12 pulls only that on a refresh, and drops what it says of open
        // files.
        const bool pullsWorkspace = lookup(params, "clientInfo/name") != "Neovim";
        offers["diagnosticProvider"] = {
            {"identifier", "slanglens"}, {"interFileDependencies", true}, {"workspaceDiagnostics", pullsWorkspace}};
    }
    for (const Handler& handler : allHandlers()) {
        const auto& [key, value] = handler.capability;
        Json& offer = offers[Json::json_pointer("/" + std::string(key))];
        if (value != nullptr || offer.is_null()) offer = value != nullptr ? value(client) : Json(true);
    }
    client.isTrusted = lookup(params, "initializationOptions/trusted") != false;
    offers["positionEncoding"] = chooseEncoding(client);
    return {{"capabilities", std::move(offers)}, {"serverInfo", {{"name", "slanglens"}, {"version", version()}}}};
}

void registerWatchers(const Client& client) {
    Json registrations;
    if (client.can("workspace/didChangeWatchedFiles/dynamicRegistration")) {
        registrations.push_back(Json::parse(R"({
            "id": "files",
            "method": "workspace/didChangeWatchedFiles",
            "registerOptions": {"watchers": [
                {"globPattern": "**/*.{slang,slangh,hlsl,hlsli}"}, {"globPattern": "**/slangdconfig.json"}]}
        })"));
    }
    if (client.can("workspace/didChangeConfiguration/dynamicRegistration")) {
        registrations.push_back({{"id", "settings"}, {"method", "workspace/didChangeConfiguration"}});
    }
    if (!registrations.is_null())
        client.connection.request("client/registerCapability", {{"registrations", registrations}});
}

}  // namespace slanglens::server
