// The messages of every diagnostic code. The build writes them out from the tables in `base/diagnostics/`.
#pragma once

#include <span>
#include <string_view>

namespace slanglens::server {

struct Wording {
    std::string_view code;
    /// With an ellipsis for each part that varies.
    std::string_view message;
};
/// Sorted by code. A code may have several.
std::span<const Wording> allWordings();

}  // namespace slanglens::server
