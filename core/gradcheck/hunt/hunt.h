// The NaN hunter: runs a function as it will ship, in its own precision and with slangc's rules, where trouble lives.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "gradcheck/hunt/origin.h"
#include "gradcheck/inputs.h"
#include "gradcheck/point_call.h"
#include "gradcheck/start.h"

namespace slanglens::gradcheck {

/// Gives a module as `lowerDerivative` does.
using Lowering = std::function<std::unique_ptr<ir::Module>()>;

struct Hunt {
    Statements statements;
    const Given* given = nullptr;
    uint64_t seed = 1;
    /// The only point to try, with a number for each of `Inputs::given`.
    std::optional<Numbers> at = {};
    /// As `Subject::isPrimalFirst`.
    bool isPrimalFirst = false;
    /// The search also starts from these.
    std::span<const Start> examples = {};
};

/// A value or a gradient that is not finite, at a point where the function is defined.
struct NonFinite {
    Origin origin;
    /// The first operation is generated, as the derivative of one whose own value is finite.
    bool isInDerivative = false;
    /// The outputs, or else the inputs whose gradients, it spoils; and what the first of them becomes.
    std::vector<std::string> spoiled = {};
    double outcome = 0;
    bool spoilsValue = false;
    /// What that output is in double precision, if it is finite there.
    std::optional<double> trueValue = {};
    /// Our own rules give no finite numbers there either.
    bool isInOwnBuild = false;
    /// The function has only a forward derivative.
    bool isForward = false;
    std::string point = {};
    std::optional<Call> call = {};
};

/// `own` has been differentiated, and its code is of no use afterwards. There is one finding for each first operation.
std::vector<NonFinite> hunt(ir::Module& own, const Lowering& lowerAgain, const Hunt& plan);

}  // namespace slanglens::gradcheck
