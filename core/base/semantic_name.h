// A semantic, such as `TEXCOORD2`, is a name and then an index that may be left out.
#pragma once

#include <string_view>

namespace slanglens {

constexpr std::string_view withoutIndex(std::string_view semantic) {
    return semantic.substr(0, semantic.find_last_not_of("0123456789") + 1);
}

}  // namespace slanglens
