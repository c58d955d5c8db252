// Cutting a byte stream into messages by their `Content-Length` headers.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace slanglens::protocol {

inline constexpr size_t messageSizeLimit = size_t{128} << 20;

struct Frame {
    std::string content;
    /// Why bytes were skipped, in place of content. Reading goes on at the next header.
    std::string error;
};

class FrameReader {
public:
    void feed(std::string_view bytes);
    /// Null until more bytes arrive.
    std::optional<Frame> next();
    /// Seeks the next header inside the content that `next` has just given, whose length may have been too great.
    void takeBack();

private:
    std::string buffer_;
    size_t start_ = 0;
    size_t lastLength_ = 0;
};

std::string framed(std::string_view content);

}  // namespace slanglens::protocol
