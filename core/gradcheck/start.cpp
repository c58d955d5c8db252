#include "gradcheck/start.h"

#include <algorithm>
#include <cmath>

#include "gradcheck/pursuit.h"

namespace slanglens::gradcheck {

void moveTo(const Start& start, const Inputs& inputs, Point& point) {
    inputs.assign(point, start.at);
    for (const Given::Part& part : start.given.parts) {
        if (part.uniform)
            std::ranges::copy(part.numbers,
                              point.memory.at(*part.uniform).begin() + static_cast<ptrdiff_t>(part.first));
    }
    for (const auto& [name, numbers] : start.given.buffers) {
        const Memory& shape = inputs.memory.at(name);
        Numbers& own = point.memory.at(name);
        for (size_t index = shape.length; index < numbers.size() / shape.element.size(); ++index)
            point.farIndices[name].push_back(index);
        own.resize(std::max(own.size(), numbers.size()));
        std::ranges::copy(numbers, own.begin());
    }
}

void moveNearby(const Inputs& inputs, Point& point, std::mt19937_64& random) {
    for (size_t parameter = 0; parameter < point.arguments.size(); ++parameter) {
        for (size_t i = 0; i < point.arguments[parameter].size(); ++i) {
            const Coordinate coordinate{&point.arguments[parameter][i], &inputs.parameters[parameter][i]};
            const double size = *coordinate.number != 0 ? std::abs(*coordinate.number) : 0.5;
            const double step = drawBetween(random, 0.01, 0.1) * size * (random() % 2 == 0 ? 1 : -1);
            if (isFloat(coordinate.leaf->kind)) coordinate.set(*coordinate.number + step);
        }
    }
    inputs.normalize(point);
}

}  // namespace slanglens::gradcheck
