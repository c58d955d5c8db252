// One output of a function along one input, with its derivative and with differences.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/views.h"

namespace slanglens::gradcheck {

struct PlotOptions {
    /// Scalars, such as `ray.origin.x`. Empty for the first that has a derivative.
    std::string input;
    std::string output;
    double from = -2;
    double to = 2;
    /// The values of other inputs. Those that are not given are seeded.
    std::map<std::string, double> held;
};

struct Plot {
    struct Input {
        std::string name;
        double value = 0;
        bool hasDerivative = false;
    };
    /// Outside the function's domain there are no numbers.
    struct Sample {
        double x = 0;
        std::optional<double> value;
        std::optional<double> derivative;
    };
    struct Difference {
        double x = 0;
        double slope = 0;
        bool agrees = true;
    };

    std::string function;
    /// The derivative is that of reverse mode, unless the function has only forward mode.
    bool isBackward = true;
    std::vector<Input> inputs;
    std::vector<std::string> outputs;
    std::string input;
    std::string output;
    std::vector<Sample> samples;
    std::vector<Difference> differences;
    /// The buffers to which the derivative sends gradients, which a plot does not compare.
    std::vector<std::string> unchecked;
    /// Why there is nothing to draw, when the source has no error.
    std::string obstacle;
};

Plot plot(workspace::Workspace& workspace, const pipeline::Selection& selection, const PlotOptions& options,
          Diagnostics& diagnostics);

}  // namespace slanglens::gradcheck
