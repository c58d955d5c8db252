// The keywords that may stand before a declaration or a type.
#pragma once

#include <cstdint>
#include <string_view>

namespace slanglens {

enum class Modifier : uint8_t {
#define MODIFIER(name, spelling) name,
#include "base/modifiers.def"
#undef MODIFIER
};

inline constexpr std::string_view modifierSpellings[] = {
#define MODIFIER(name, spelling) spelling,
#include "base/modifiers.def"
#undef MODIFIER
};

constexpr std::string_view spelling(Modifier modifier) { return modifierSpellings[static_cast<size_t>(modifier)]; }

}  // namespace slanglens
