// `file:` URIs. Paths are UTF-8 and use `/`.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace slanglens::protocol {

/// Leaves `/` as it is.
std::string percentEncoded(std::string_view text);
std::string uriOfPath(std::string_view path);
/// Null for another scheme.
std::optional<std::string> pathOfUri(std::string_view uri);

}  // namespace slanglens::protocol
