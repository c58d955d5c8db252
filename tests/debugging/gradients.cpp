#include <cmath>
#include <cstring>

#include "tests/debugging/subject.h"

namespace slanglens::debugging {

using namespace debug;

namespace {

constexpr double tolerance = 1e-6;

bool isNear(double left, double right, double within) {
    return std::abs(left - right) <= within * std::max({1.0, std::abs(left), std::abs(right)});
}

/// Those with a gradient, each named by its whole path.
void addScalars(Recording& recording, const Value& value, std::vector<Value>& scalars) {
    if (!value.derivative) return;
    if (value.kind == Value::Kind::Scalar) scalars.push_back(value);
    for (Value& part : recording.parts(value)) {
        part.name = value.name + "." + part.name;
        addScalars(recording, part, scalars);
    }
}

/// A run that is the same up to a value's moment has it in the same place, so it can be set again.
double resultWith(Recording& recording, const Value& scalar, double number) {
    recording.set(scalar, std::array{Scalar::ofReal(ScalarKind::Double, number)});
    recording.extend(UINT32_MAX);
    double result = 0;
    std::memcpy(&result, recording.bindingsAt(recording.size()).buffers.at("result").bytes.data(), sizeof(result));
    return result;
}

/// Shortens the step until a central difference agrees, or until two agree with each other instead. False when neither
/// happens, as at a kink.
bool compareWithDifferences(Recording& recording, const Value& scalar, double gradient, const std::string& place) {
    const double at = recording.scalars(scalar).at(0).real();
    const double here = resultWith(recording, scalar, at);
    std::optional<double> previous;
    for (const double step : {0x1p-18, 0x1p-21, 0x1p-24, 0x1p-27}) {
        const double below = resultWith(recording, scalar, at - step);
        const double above = resultWith(recording, scalar, at + step);
        const double central = (above - below) / (2 * step);
        if (isNear(central, gradient, tolerance)) return true;
        const bool isSmooth = isNear((above - here) / step, (here - below) / step, 1e-2);
        if (isSmooth && previous && isNear(central, *previous, tolerance / 4))
            throw Disagreement(fmt::format("at {}, {} has the gradient {} and differences give {}", place, scalar.name,
                                           gradient, central));
        previous = central;
    }
    return false;
}

}  // namespace

void checkGradients(Subject& subject, size_t samples, Tally& tally) {
    const std::unique_ptr<Recording> recording = subject.record(subject.groups);
    recording->extend(UINT32_MAX);
    std::vector<Position> stops;
    for (Position position = 0; position < recording->size(); ++position) {
        const Stop stop = recording->stop(position);
        // The outermost only hands on the result, which it has noted by then.
        if (stop.sweep == Sweep::Backward && stop.kind != Stop::Kind::Event && stop.depth > 2)
            stops.push_back(position);
    }
    if (stops.empty()) throw Disagreement("it has no backward sweep");
    for (size_t sample = 0; sample < samples; ++sample) {
        const Position position = stops[subject.random() % stops.size()];
        subject.restart(*recording, subject.groups);
        recording->extend(position + 1);
        std::vector<Value> scalars;
        for (const Value& local : recording->locals(position, 0, 0)) addScalars(*recording, local, scalars);
        const auto gradientOf = [&](const Value& scalar) {
            return recording->scalars(recording->derivativeOf(scalar).value()).at(0).real();
        };
        // Most gradients are zero at any one stop, so every other sample takes one that is not.
        if (sample % 2 == 0) std::erase_if(scalars, [&](const Value& scalar) { return gradientOf(scalar) == 0; });
        if (scalars.empty()) continue;
        const Value& scalar = scalars[subject.random() % scalars.size()];
        const double gradient = gradientOf(scalar);
        const bool agrees =
            compareWithDifferences(*recording, scalar, gradient, subject.placeOf(recording->stop(position).range));
        ++tally[!agrees         ? "gradients where differences do not settle"
                : gradient == 0 ? "zero gradients that agree with differences"
                                : "other gradients that agree with differences"];
    }
}

}  // namespace slanglens::debugging
