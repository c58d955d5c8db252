#include "server/cli/embedding.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace slanglens::server {
namespace {

std::string asString(std::string_view content, const std::string& name) {
    constexpr size_t longestLine = 200;
    std::string text = fmt::format("const char {}[] =\n    \"", name);
    size_t lineStart = text.size();
    for (const unsigned char byte : content) {
        // A question mark could start a trigraph.
        if (byte == '"' || byte == '\\' || byte == '?') text += '\\';
        if (byte >= ' ' && byte <= '~') {
            text += static_cast<char>(byte);
        } else {
            text += byte == '\n' ? "\\n" : fmt::format("\\{:03o}", byte);
        }
        if (byte != '\n' && text.size() - lineStart < longestLine) continue;
        text += "\"\n    \"";
        lineStart = text.size();
    }
    return text + "\";\n";
}

/// Little-endian, and the last is filled up with zeros.
std::string asNumbers(std::string_view content, const std::string& name, size_t width) {
    constexpr size_t bytesInLine = 16;
    std::string text =
        fmt::format("const {} {}[] =\n{{", width == 1 ? "unsigned char" : fmt::format("uint{}_t", 8 * width), name);
    for (size_t start = 0; start < content.size(); start += width) {
        text += start % bytesInLine == 0 ? "\n    0x" : " 0x";
        for (size_t at = start + width; at-- > start;)
            text += fmt::format("{:02x}", at < content.size() ? static_cast<uint8_t>(content[at]) : 0);
        text += ',';
    }
    return text + "\n};\n";
}

}  // namespace

std::optional<EmbedStyle> parseEmbedStyle(std::string_view name) {
    constexpr std::array<std::string_view, 8> names{"none", "default", "text", "binary-text",
                                                    "u8",   "u16",     "u32",  "u64"};
    const auto found = std::ranges::find(names, name);
    return found != names.end() ? std::optional(static_cast<EmbedStyle>(found - names.begin())) : std::nullopt;
}

std::string embed(std::string_view content, std::string_view target, const Embedding& embedding) {
    EmbedStyle style = embedding.style;
    if (style == EmbedStyle::Default || style == EmbedStyle::Text)
        style = target == "spirv" ? EmbedStyle::U32 : target == "dxil" ? EmbedStyle::U8 : EmbedStyle::Text;
    const std::string array =
        style < EmbedStyle::U8 ? asString(content, embedding.name)
                               : asNumbers(content, embedding.name,
                                           size_t{1} << (static_cast<int>(style) - static_cast<int>(EmbedStyle::U8)));
    // As in slangc, the size of text counts its closing zero.
    const size_t size = content.size() + (style == EmbedStyle::Text ? 1 : 0);
    return fmt::format("{}\nconst size_t {}_sizeInBytes = {};\n", array, embedding.name, size);
}

std::string embeddedPath(const std::string& path) {
    return path.empty() || path == "-" || path.ends_with(".h") ? path : path + ".h";
}

}  // namespace slanglens::server
