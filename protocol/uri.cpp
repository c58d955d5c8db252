#include "protocol/uri.h"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace slanglens::protocol {
namespace {

/// In a browser, files come through the editor, whatever their scheme. `scheme://host/a` is then `/@scheme:host/a`.
#ifdef __EMSCRIPTEN__
constexpr bool takesAnyScheme = true;
#else
constexpr bool takesAnyScheme = false;
#endif

bool startsWithDrive(std::string_view path) {
    return path.size() >= 2 && std::isalpha(static_cast<unsigned char>(path[0])) != 0 && path[1] == ':' &&
           (path.size() == 2 || path[2] == '/');
}

std::string percentDecoded(std::string_view text) {
    std::string result;
    for (size_t at = 0; at < text.size(); ++at) {
        unsigned char byte = 0;
        const char* digits = text.data() + at + 1;
        if (text[at] == '%' && at + 2 < text.size() &&
            std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
            result += static_cast<char>(byte);
            at += 2;
        } else {
            result += text[at];
        }
    }
    return result;
}

std::optional<std::string> pathOfOtherUri(std::string_view uri) {
    const size_t colon = uri.find(':');
    if (colon == std::string_view::npos || colon != uri.find(":/") || uri.starts_with("untitled:")) return std::nullopt;
    const size_t host = uri.substr(colon).starts_with("://") ? colon + 3 : colon + 1;
    const size_t path = std::min(uri.find('/', host), uri.size());
    return "/@" + std::string(uri.substr(0, colon + 1)).append(uri.substr(host, path - host)) +
           percentDecoded(uri.substr(path));
}

std::string otherUriOfPath(std::string_view path, size_t colon) {
    const size_t rest = std::min(path.find('/', colon), path.size());
    const std::string_view host = path.substr(colon + 1, rest - colon - 1);
    return std::string(path.substr(2, colon - 1)).append(host.empty() ? "" : "//").append(host) +
           percentEncoded(path.substr(rest));
}

}  // namespace

std::string percentEncoded(std::string_view text) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    std::string result;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if ((byte < 0x80 && std::isalnum(byte) != 0) || std::string_view("-._~/").find(c) != std::string_view::npos) {
            result += c;
        } else {
            result += {'%', digits[byte >> 4], digits[byte & 15]};
        }
    }
    return result;
}

std::string uriOfPath(std::string_view path) {
    if (takesAnyScheme && path.starts_with("/@") && path.find(':') < path.find('/', 1))
        return otherUriOfPath(path, path.find(':'));
    if (startsWithDrive(path)) return "file:///" + std::string(path.substr(0, 2)) + percentEncoded(path.substr(2));
    return (path.starts_with("//") ? "file:" : "file://") + percentEncoded(path);
}

std::optional<std::string> pathOfUri(std::string_view uri) {
    if (!uri.starts_with("file:")) return takesAnyScheme ? pathOfOtherUri(uri) : std::nullopt;
    uri.remove_prefix(5);
    if (uri.starts_with("//localhost/")) uri.remove_prefix(11);
    if (uri.starts_with("///")) uri.remove_prefix(2);
    std::string path = percentDecoded(uri);
    if (path.starts_with('/') && startsWithDrive(std::string_view(path).substr(1))) {
        path.erase(0, 1);
        path[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(path[0])));
    }
    return path;
}

}  // namespace slanglens::protocol
