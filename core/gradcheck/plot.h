// One output of a function along one input, with its derivative and with differences.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gradcheck/gradcheck.h"

namespace slanglens::gradcheck {

struct PlotOptions {
    /// Scalars, such as `ray.origin.x` or `weights[3]`. Empty for the first that has a derivative.
    std::string input;
    std::string output;
    /// From -2 to 2 unless given, or around the example.
    std::optional<double> from;
    std::optional<double> to;
    /// The values of other inputs. Those that are not given are the example's, or else seeded.
    std::map<std::string, double> held;
    /// Among those that can be run. With none, or past the last, all values are seeded.
    std::optional<size_t> example = 0;
    ExampleBinder bindExample = {};
};

struct Plot {
    struct Input {
        std::string name;
        double value = 0;
        bool hasDerivative = false;
        /// Of a buffer.
        bool isElement = false;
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
    double from = -2;
    double to = 2;
    /// As they are written, and the one that it starts from.
    std::vector<std::string> examples;
    std::optional<size_t> example;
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
