// Points where trouble lives: zeros, ties, parallel vectors, the code's own bounds, and large and tiny values.
#pragma once

#include <span>

#include "gradcheck/inputs.h"

namespace slanglens::gradcheck {

/// Unless a range or a bound in the code says otherwise, no input that is not zero goes beyond these. Nearly any
/// formula overflows somewhere.
inline constexpr double tiniestInput = 1e-8;
inline constexpr double largestInput = 1e4;

void roundToTypes(const Inputs& inputs, Point& point);
/// Also keeps each float within its range, and gives unit vectors their length.
void settle(const Inputs& inputs, Point& point);
/// Rounds each float that is not given to a multiple of `step`. Roots are then often exact, on any device.
void snap(const Inputs& inputs, Point& point, double step);

class Suspects {
public:
    /// A change to some inputs.
    struct Move {
        enum class Kind : uint8_t {
            Fill,  ///< each float gets the value
            Axis,  ///< the component `other` does, and the rest are zero
            Copy,  ///< it becomes the part `other` times the value
        };
        Kind kind = Kind::Fill;
        /// One past the last part means all of them.
        size_t part = 0;
        double value = 0;
        size_t other = 0;
    };

    Suspects(const Inputs& inputs, std::span<const double> bounds);

    /// Zeros, ones, ties, and what overflows an exponential. The first few change all inputs at once.
    std::vector<Move> plain;
    /// The bounds, and the tiniest and largest values.
    std::vector<Move> extreme;
    static constexpr size_t movesOfAll = 4;

    /// It needs `settle` afterwards.
    void apply(const Move& move, Point& point) const;

    /// A whole parameter comes after its own parts.
    size_t partCount() const { return parts_.size(); }
    /// Gives a part the values that it has in `base`. False when it had them.
    bool restore(size_t index, const Point& base, Point& point) const;

private:
    /// A scalar, a vector or all of a parameter or a uniform; in a buffer, that of every element.
    struct Part {
        size_t parameter = 0;
        std::string memory;
        const std::vector<Leaf>* leaves = nullptr;
        size_t first = 0;
        size_t count = 0;
        bool isVector = false;

        template <typename AnyPoint>
        auto& numbersIn(AnyPoint& point) const {
            return memory.empty() ? point.arguments[parameter] : point.memory.at(memory);
        }
    };

    void addParts(const std::vector<Leaf>& leaves, size_t parameter, const std::string& memory);
    void addMoves(size_t index, std::span<const double> bounds);
    void applyTo(const Part& part, const Move& move, Point& point) const;

    const Inputs& inputs_;
    std::vector<Part> parts_;
};

}  // namespace slanglens::gradcheck
