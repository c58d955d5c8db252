#include "protocol/json_reader.h"

#include <array>

namespace slanglens::protocol {
namespace {

/// Copying and printing JSON recurse.
constexpr int depthLimit = 128;

bool limitDepth(int depth, Json::parse_event_t, Json&) {
    if (depth > depthLimit) throw std::length_error("the message is nested too deeply");
    return true;
}

}  // namespace

std::optional<Json> readJson(Transport& transport, FrameReader& reader, const TextHandler& onMalformed,
                             const TextHandler& onContent) {
    for (;;) {
        const std::optional<Frame> frame = reader.next();
        if (!frame) {
            std::array<char, 65536> buffer;
            const size_t count = transport.read(buffer);
            if (count == 0) return std::nullopt;
            reader.feed({buffer.data(), count});
        } else if (!frame->error.empty()) {
            onMalformed(frame->error);
        } else {
            if (onContent != nullptr) onContent(frame->content);
            try {
                return Json::parse(frame->content, limitDepth);
            } catch (const std::exception& error) {
                onMalformed(error.what());
                reader.takeBack();
            }
        }
    }
}

}  // namespace slanglens::protocol
