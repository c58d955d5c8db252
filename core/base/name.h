#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace slanglens {

/// An interned string: one word to copy, compare and hash. It is valid on every thread until the process ends.
class Name {
public:
    Name() = default;
    explicit Name(std::string_view text);

    std::string_view text() const { return text_ != nullptr ? *text_ : std::string_view(); }
    std::string str() const { return std::string(text()); }
    bool empty() const { return text_ == nullptr; }
    /// Differs from run to run, so no output may depend on the order of a table that is keyed by names.
    size_t hash() const;

    bool operator==(const Name& other) const = default;
    bool operator==(std::string_view other) const { return text() == other; }

private:
    const std::string_view* text_ = nullptr;
};

}  // namespace slanglens

template <>
struct std::hash<slanglens::Name> {
    size_t operator()(slanglens::Name name) const { return name.hash(); }
};
