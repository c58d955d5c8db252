// JSON-RPC 2.0 over a transport.
#pragma once

#include <chrono>
#include <cstdio>
#include <functional>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>

#include "protocol/framing.h"
#include "protocol/transport.h"

namespace slanglens::protocol {

using Json = nlohmann::json;

/// Invalid UTF-8 is replaced.
std::string dump(const Json& value);
/// A whole result that is JSON text already. A tree of many small objects takes far longer to build, write and free.
Json serialized(std::string_view json);

enum class ErrorCode : int32_t {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    InternalError = -32603,
    ServerNotInitialized = -32002,
    RequestCancelled = -32800,
    ContentModified = -32801,
    RequestFailed = -32803,
};

struct Message {
    std::string method;
    Json params;
    /// Null for a notification.
    Json id;
};

/// The value at a path of keys such as `textDocument/uri`, or null.
const Json& lookup(const Json& object, std::string_view path);

/// One thread receives, and any may send.
class Connection {
public:
    /// Every message is copied to `log`, unless that is null.
    Connection(Transport& transport, std::FILE* log) : transport_(transport), log_(log) {}

    /// The next request or notification, or null at the end of the input. It answers what is malformed, and hands
    /// responses to their callbacks.
    std::optional<Message> receive();

    void reply(const Json& id, Json result);
    void fail(const Json& id, ErrorCode code, const std::string& message);
    void notify(std::string_view method, Json params);
    /// The callback gets no result when the client answers with an error.
    using Callback = std::function<void(const std::optional<Json>& result)>;
    void request(std::string_view method, Json params, Callback callback = nullptr);

private:
    std::optional<Message> decode(Json message);
    void handleResponse(const Json& response);
    void send(Json message);
    void write(const std::string& content);
    void log(const char* direction, std::string_view content);

    Transport& transport_;
    std::FILE* log_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    FrameReader reader_;
    std::mutex writeMutex_;
    std::mutex callbacksMutex_;
    std::map<int64_t, Callback> callbacks_;
    int64_t lastId_ = 0;
};

}  // namespace slanglens::protocol
