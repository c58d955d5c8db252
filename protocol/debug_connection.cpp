#include "protocol/debug_connection.h"

#include "protocol/json_reader.h"

namespace slanglens::protocol {
namespace {

Json responseTo(const DebugRequest& request, bool succeeds) {
    return {
        {"type", "response"}, {"request_seq", request.sequence}, {"command", request.command}, {"success", succeeds}};
}

}  // namespace

std::optional<DebugRequest> DebugConnection::receive() {
    // A response needs the number of its request, which a broken message does not give.
    const auto report = [this](const std::string& why) {
        announce("output", {{"category", "important"}, {"output", "slanglens skipped a message: " + why + "\n"}});
    };
    while (std::optional<Json> message = readJson(transport_, reader_, report)) {
        const Json& sequence = lookup(*message, "seq");
        const Json& command = lookup(*message, "command");
        if (lookup(*message, "type") == "request" && sequence.is_number_integer() && command.is_string())
            return DebugRequest{sequence.get<int64_t>(), command.get<std::string>(), lookup(*message, "arguments")};
        report("it is not a request of the Debug Adapter Protocol");
    }
    return std::nullopt;
}

void DebugConnection::respond(const DebugRequest& request, Json body) {
    Json message = responseTo(request, true);
    if (!body.is_null()) message["body"] = std::move(body);
    send(std::move(message));
}

void DebugConnection::fail(const DebugRequest& request, const std::string& message, bool showsUser,
                           const char* shortForm) {
    Json response = responseTo(request, false);
    response["message"] = shortForm != nullptr ? shortForm : message;
    Json& error = response["body"]["error"] = {{"id", 1}, {"format", message}, {"showUser", showsUser}};
    // A client would fill in what stands between braces.
    if (message.find('{') != std::string::npos)
        error.update({{"format", "{_text}"}, {"variables", {{"_text", message}}}});
    send(std::move(response));
}

void DebugConnection::announce(std::string_view event, Json body) {
    Json message = {{"type", "event"}, {"event", event}};
    if (!body.is_null()) message["body"] = std::move(body);
    send(std::move(message));
}

void DebugConnection::send(Json message) {
    const std::lock_guard lock(writeMutex_);
    message["seq"] = ++lastSequence_;
    transport_.write(framed(dump(message)));
}

}  // namespace slanglens::protocol
