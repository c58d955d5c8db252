#include "protocol/framing.h"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace slanglens::protocol {
namespace {

constexpr size_t headerSizeLimit = 8192;
constexpr std::string_view lengthField = "content-length:";
constexpr std::string_view headerEnd = "\r\n\r\n";

/// The field is sought anywhere, so that a message is found again behind the remains of a broken one.
std::optional<size_t> contentLength(std::string_view header) {
    const auto isSameLetter = [](unsigned char c, char wanted) { return std::tolower(c) == wanted; };
    const auto at = std::find_end(header.begin(), header.end(), lengthField.begin(), lengthField.end(), isSameLetter) -
                    header.begin();
    if (at == std::ssize(header)) return std::nullopt;
    header.remove_prefix(static_cast<size_t>(at) + lengthField.size());
    header.remove_prefix(std::min(header.find_first_not_of(" \t"), header.size()));
    size_t length = 0;
    if (std::from_chars(header.data(), header.data() + header.size(), length).ec != std::errc()) return std::nullopt;
    return length;
}

}  // namespace

void FrameReader::feed(std::string_view bytes) {
    buffer_.erase(0, start_);
    start_ = 0;
    buffer_ += bytes;
}

std::optional<Frame> FrameReader::next() {
    const std::string_view rest = std::string_view(buffer_).substr(start_);
    const size_t end = rest.find(headerEnd);
    if (end == std::string_view::npos) {
        if (rest.size() > 2 * headerSizeLimit) start_ += rest.size() - 2 * headerSizeLimit;
        return std::nullopt;
    }
    const size_t headerSize = end + headerEnd.size();
    const std::optional<size_t> length =
        contentLength(rest.substr(0, end).substr(end - std::min(end, headerSizeLimit)));
    if (!length || *length > messageSizeLimit) {
        start_ += headerSize;
        // The content is not skipped by its length, which may be what is wrong.
        return Frame{{},
                     length ? "the message exceeds the limit of 128 MiB" : "the header has no valid Content-Length"};
    }
    if (rest.size() < headerSize + *length) return std::nullopt;
    start_ += headerSize + *length;
    lastLength_ = *length;
    return Frame{std::string(rest.substr(headerSize, *length)), {}};
}

void FrameReader::takeBack() { start_ -= lastLength_; }

std::string framed(std::string_view content) {
    std::string bytes = "Content-Length: " + std::to_string(content.size());
    return bytes.append(headerEnd).append(content);
}

}  // namespace slanglens::protocol
