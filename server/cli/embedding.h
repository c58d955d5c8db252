// slangc's `-source-embed-*`: an output as an array in C.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace slanglens::server {

enum class EmbedStyle : uint8_t { None, Default, Text, BinaryText, U8, U16, U32, U64 };

struct Embedding {
    EmbedStyle style = EmbedStyle::None;
    std::string name = "data";
};

std::optional<EmbedStyle> parseEmbedStyle(std::string_view name);
/// Declares the array, and `NAME_sizeInBytes`. `target` is the one that made the content.
std::string embed(std::string_view content, std::string_view target, const Embedding& embedding);
/// The header that is written in place of this output.
std::string embeddedPath(const std::string& path);

}  // namespace slanglens::server
