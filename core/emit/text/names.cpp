#include "emit/text/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace slanglens::emit {
namespace {

constexpr size_t longestName = 64;

/// Leading and doubled underscores are reserved in most targets.
std::string identifierFrom(std::string_view text) {
    std::string name;
    for (const char letter : text.substr(0, longestName)) {
        if (static_cast<unsigned char>(letter) < 128 && std::isalnum(letter) != 0)
            name += letter;
        else if (!name.empty() && name.back() != '_')
            name += '_';
    }
    if (name.ends_with('_')) name.pop_back();
    if (name.empty()) return "t";
    return std::isdigit(name[0]) != 0 || name.starts_with("gl_") || name.starts_with("GL_") ? "v" + name : name;
}

/// Such as `float3`, `i16vec2` and `mat4x4`: too many to list.
bool isNumericTypeName(std::string_view name) {
    static constexpr std::array<std::string_view, 29> stems{
        "bool",  "char",   "uchar", "short", "ushort",   "int",    "uint",    "long",  "ulong",   "half",
        "float", "double", "vec",   "ivec",  "uvec",     "bvec",   "dvec",    "mat",   "dmat",    "intt",
        "uintt", "floatt", "fvec",  "fmat",  "minfloat", "minint", "minuint", "dword", "longlong"};
    std::string stem;
    for (size_t at = 0; at < name.size(); ++at) {
        const bool followsDigit = at > 0 && std::isdigit(name[at - 1]) != 0;
        if (std::isdigit(name[at]) == 0 && !(followsDigit && (name[at] == 'x' || name[at] == '_'))) stem += name[at];
    }
    return stem.size() < name.size() && !name.ends_with('_') &&
           std::find(stems.begin(), stems.end(), stem) != stems.end() &&
           (name.find('_') == std::string_view::npos || name.find("_t") != std::string_view::npos);
}

}  // namespace

void NameScope::reserve(std::string_view words) {
    while (!words.empty()) {
        const size_t end = std::min(words.find(' '), words.size());
        taken_.emplace(words.substr(0, end));
        words.remove_prefix(std::min(end + 1, words.size()));
    }
}

bool NameScope::isTaken(const std::string& name) const {
    return taken_.contains(name) || (outer_ != nullptr && outer_->isTaken(name));
}

std::string NameScope::claim(std::string_view wanted) {
    const std::string stem = wanted == "this" ? "self" : identifierFrom(wanted);
    std::string name = stem;
    while (isTaken(name) || isNumericTypeName(name))
        name = fmt::format("{}{}{}", stem, stem == "t" ? "" : "_", ++lastSuffix_[stem]);
    taken_.insert(name);
    return name;
}

}  // namespace slanglens::emit
