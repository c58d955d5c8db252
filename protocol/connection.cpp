#include "protocol/connection.h"

#include <utility>

#include "protocol/json_reader.h"

namespace slanglens::protocol {

const Json& lookup(const Json& object, std::string_view path) {
    static const Json none;
    const size_t slash = path.find('/');
    const auto found = object.find(path.substr(0, slash));
    if (found == object.end()) return none;
    return slash == std::string_view::npos ? *found : lookup(*found, path.substr(slash + 1));
}

std::optional<Message> Connection::receive() {
    const auto refuse = [this](const std::string& why) { fail(nullptr, ErrorCode::ParseError, why); };
    const auto show = [this](const std::string& content) { log("<-", content); };
    while (std::optional<Json> json = readJson(transport_, reader_, refuse, show)) {
        if (std::optional<Message> message = decode(std::move(*json))) return message;
    }
    return std::nullopt;
}

std::optional<Message> Connection::decode(Json message) {
    const Json& id = lookup(message, "id");
    const bool hasValidId = id.is_null() || id.is_number() || id.is_string();
    if (lookup(message, "method").is_string() && hasValidId) {
        Message result{message["method"].get<std::string>(), {}, id};
        result.params = std::move(message["params"]);
        return result;
    }
    if (message.contains("result") || message.contains("error")) {
        handleResponse(message);
    } else {
        fail(hasValidId ? id : Json(), ErrorCode::InvalidRequest, "this is not a JSON-RPC message");
    }
    return std::nullopt;
}

void Connection::handleResponse(const Json& response) {
    const Json& id = lookup(response, "id");
    if (!id.is_number_integer()) return;
    std::unique_lock lock(callbacksMutex_);
    const auto waiting = callbacks_.extract(id.get<int64_t>());
    lock.unlock();
    if (waiting.empty()) return;
    std::optional<Json> result;
    if (lookup(response, "error").is_null()) result.emplace(lookup(response, "result"));
    waiting.mapped()(result);
}

Json serialized(std::string_view json) { return Json::binary({json.begin(), json.end()}); }

std::string dump(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

void Connection::reply(const Json& id, Json result) {
    if (result.is_binary()) {
        std::string content = R"({"id":)" + dump(id) + R"(,"jsonrpc":"2.0","result":)";
        content.append(result.get_binary().begin(), result.get_binary().end());
        return write(content += '}');
    }
    Json message = {{"id", id}};
    message["result"] = std::move(result);
    send(std::move(message));
}

void Connection::fail(const Json& id, ErrorCode code, const std::string& message) {
    send({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
}

void Connection::notify(std::string_view method, Json params) {
    send({{"method", method}, {"params", std::move(params)}});
}

void Connection::request(std::string_view method, Json params, Callback callback) {
    Json message = {{"method", method}};
    if (!params.is_null()) message["params"] = std::move(params);
    {
        const std::lock_guard lock(callbacksMutex_);
        message["id"] = ++lastId_;
        if (callback != nullptr) callbacks_[lastId_] = std::move(callback);
    }
    send(std::move(message));
}

void Connection::send(Json message) {
    message["jsonrpc"] = "2.0";
    write(dump(message));
}

void Connection::write(const std::string& content) {
    log("->", content);
    const std::string bytes = framed(content);
    const std::lock_guard lock(writeMutex_);
    transport_.write(bytes);
}

void Connection::log(const char* direction, std::string_view content) {
    if (log_ == nullptr) return;
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    std::fprintf(log_, "%10.4f %s %.*s\n", elapsed.count(), direction, static_cast<int>(content.size()),
                 content.data());
    std::fflush(log_);
}

}  // namespace slanglens::protocol
