// Fuzzes the reading of messages. How the bytes are cut into reads must change nothing, and all replies must be JSON.
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "protocol/connection.h"
#include "protocol/uri.h"

namespace {

using namespace slanglens::protocol;

class ScriptedTransport final : public Transport {
public:
    ScriptedTransport(std::string_view input, size_t readSize) : input_(input), readSize_(readSize) {}

    size_t read(std::span<char> buffer) override {
        const size_t count = input_.copy(buffer.data(), std::min(buffer.size(), readSize_));
        input_.remove_prefix(count);
        return count;
    }
    void write(std::string_view bytes) override { output += bytes; }

    std::string output;

private:
    std::string_view input_;
    size_t readSize_;
};

std::string echoed(std::string_view input, size_t readSize) {
    ScriptedTransport transport(input, readSize);
    Connection connection(transport, nullptr);
    connection.request("ask", nullptr, [&](const std::optional<Json>& result) {
        connection.notify("answered", result.value_or(Json()));
    });
    while (const std::optional<Message> message = connection.receive()) {
        const Json& uri = lookup(message->params, "textDocument/uri");
        const auto path = uri.is_string() ? pathOfUri(uri.get<std::string>()) : std::nullopt;
        connection.reply(message->id, path ? Json(uriOfPath(*path)) : message->params);
    }
    return transport.output;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const std::string text(data, data + size);
    // Few mutations keep a length right, so the text is also sent in a sound frame.
    const std::string input = framed(text) + text;
    const std::string output = echoed(input, input.size());
    if (echoed(input, 1 + size % 61) != output) std::abort();

    FrameReader reader;
    reader.feed(output);
    while (const std::optional<Frame> frame = reader.next()) {
        if (!Json::accept(frame->content)) std::abort();
    }
    return 0;
}
