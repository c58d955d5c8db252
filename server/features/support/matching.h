// Fuzzy matching of names.
#pragma once

#include <optional>
#include <string_view>

namespace slanglens::server {

/// Lower is better: the name itself, a prefix, a prefix in another case, a part, then letters in order.
std::optional<unsigned> matchQuality(std::string_view query, std::string_view name);

}  // namespace slanglens::server
