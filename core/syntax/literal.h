// The values of number, character and string tokens.
#pragma once

#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "base/scalar.h"

namespace slanglens::syntax {

struct NumberValue {
    Scalar value;
    bool hasSuffix = false;
    bool isDecimal = true;
};

/// `isNegated` says that a minus precedes it, which lets `-2147483648` be an `int`.
NumberValue readNumber(std::string_view text, bool isNegated, SourceRange range, Diagnostics& diagnostics);
/// These take the text with its quotes.
uint32_t readCharacter(std::string_view text, SourceRange range, Diagnostics& diagnostics);
std::string readString(std::string_view text, SourceRange range, Diagnostics& diagnostics);

}  // namespace slanglens::syntax
