// The limit on what one compilation may make, whichever pass multiplies the code.
#pragma once

#include <cstdint>
#include <exception>

#include "base/diagnostics/common.h"

namespace slanglens::ir {

/// Those that were removed again count too, since their memory lives as long as the module.
inline constexpr uint32_t instLimit = 2'000'000;

/// Ends the compilation. The checked program is unharmed.
class TooLarge : public std::exception {
public:
    const char* what() const noexcept override { return "the program is too large to compile"; }
    static void report(Diagnostics& diagnostics) {
        diagnostics.report({}, diag::limitExceeded, "the number of instructions made for this program", instLimit);
    }
};

}  // namespace slanglens::ir
