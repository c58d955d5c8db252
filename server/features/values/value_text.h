// Recorded values as text, written as `eval` writes them.
#pragma once

#include "debug/recording.h"
#include "eval/value.h"

namespace slanglens::server {

struct ValueText {
    /// Rounded and cut, to stand beside code.
    std::string brief;
    std::string whole;
};

ValueText valueText(const eval::Value& value);
/// Of one value or more. Each number that differs among them is written as a range.
ValueText valueText(debug::Recording& recording, std::span<const debug::Value> values);

/// On one line, and with at most so many characters.
std::string clipped(std::string_view text, size_t most);

}  // namespace slanglens::server
