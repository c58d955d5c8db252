// What is wrong with a derivative at one point.
#pragma once

#include <string>

#include "base/source.h"
#include "gradcheck/point_call.h"

namespace slanglens::gradcheck {

struct Mismatch {
    enum class Kind : uint8_t {
        Slope,      ///< `what` is the input
        Value,      ///< a forward derivative's primal part is wrong; `what` is the output
        Place,      ///< `what` says where gradients go
        OtherRule,  ///< `expected` is what the forward rule gives
        Overwrite,  ///< `what` is the element that is stored to
        Overrun,    ///< of the `[MaxIters]` of `loop`; `what` says so
    };
    Kind kind = Kind::Slope;
    std::string what;
    double found = 0;
    double expected = 0;
    std::string point = {};
    SourceRange loop = {};
    std::optional<Call> call = {};
};

}  // namespace slanglens::gradcheck
