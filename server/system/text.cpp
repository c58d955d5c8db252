#include "server/system/text.h"

#include <algorithm>

namespace slanglens::server {
namespace {

size_t characterLength(std::string_view text, size_t at) {
    const auto lead = static_cast<unsigned char>(text[at]);
    if (lead < 0xC2 || lead > 0xF4) return 1;
    const size_t length = 2 + static_cast<size_t>(lead >= 0xE0) + static_cast<size_t>(lead >= 0xF0);
    for (size_t next = at + 1; next < at + length; ++next) {
        if (next >= text.size() || (static_cast<unsigned char>(text[next]) & 0xC0) != 0x80) return 1;
    }
    return length;
}

size_t unitsOf(size_t length, Encoding encoding) {
    if (encoding == Encoding::Utf8) return length;
    return encoding == Encoding::Utf16 && length == 4 ? 2 : 1;
}

}  // namespace

size_t countUnits(std::string_view text, Encoding encoding) {
    size_t units = 0;
    for (size_t at = 0; at < text.size();) {
        const size_t length = characterLength(text, at);
        units += unitsOf(length, encoding);
        at += length;
    }
    return units;
}

size_t bytesOfUnits(std::string_view text, size_t units, Encoding encoding) {
    size_t at = 0;
    for (size_t seen = 0; at < text.size() && seen < units;) {
        const size_t length = characterLength(text, at);
        seen += unitsOf(length, encoding);
        at += length;
    }
    return at;
}

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::string joined(const std::vector<std::string>& items, std::string_view separator) {
    std::string text;
    for (const std::string& item : items) {
        if (&item != items.data()) text += separator;
        text += item;
    }
    return text;
}

std::string counted(size_t count, std::string_view noun) {
    return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

}  // namespace slanglens::server
