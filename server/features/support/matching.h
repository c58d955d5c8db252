// Fuzzy matching of names.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace slanglens::server {

/// The best first. `eFS` matches `evalFresnelSchlick` by the starts of its words.
enum class Match : uint8_t { Whole, Prefix, PrefixInOtherCase, WordStarts, Part, Letters };

std::optional<Match> matchName(std::string_view query, std::string_view name);
/// Whether it matches in any way: the letters are in the name in order.
bool hasLettersOf(std::string_view query, std::string_view name);

}  // namespace slanglens::server
