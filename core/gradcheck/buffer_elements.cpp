#include "gradcheck/buffer_elements.h"

#include <algorithm>

namespace slanglens::gradcheck {

double BufferElement::gradientIn(const State& after, const Inputs& inputs) const {
    return scale != 0 ? wholeNumberAt(after, inputs.memory.at(holder), holder, position) / scale
                      : after.memory.at(holder)[position];
}

std::vector<BufferElement> findElements(Runner& runner, const Inputs& inputs, const Subject& subject, Loss loss,
                                        Point& point, size_t most) {
    const auto run = [&](const Point& at) { return runner.values(at); };
    std::optional<State> values = subject.backward != nullptr && !inputs.memory.empty() ? run(point) : std::nullopt;
    if (!values) return {};
    const Probe probe(inputs, point, run, std::move(*values));
    const BufferRoles roles = findBufferRoles(runner, inputs, loss, point, subject.isWrittenRule);
    const Encodings encodings = findEncodings(subject.backward);
    std::vector<BufferElement> elements;
    for (const auto& [holder, written] : roles.gradients) {
        const std::vector<std::string> sources = partnersOf(inputs, holder, roles.inputs);
        const Memory& shape = inputs.memory.at(holder);
        // The gradient of a function that also writes a buffer has that one's share in it, which the curve lacks.
        if (sources.size() != 1 || sources[0] == holder || written.empty() || !roles.adjoints.empty() ||
            inputs.memory.at(sources[0]).element.size() != shape.element.size())
            continue;
        const bool isFixed = !shape.isFloatAt(written[0]) || (shape.holdsBytes && !encodings.scales.empty());
        if (isFixed && (encodings.scales.size() != 1 || encodings.hasUnknownScale)) continue;
        Positions read = probe.dependencies(sources[0], probe.floatsOf(sources[0]), most);
        std::erase_if(read, [&, &name = holder](size_t at) { return at >= point.memory.at(name).size(); });
        // Otherwise the gradients have a layout of their own.
        if (std::ranges::find_first_of(read, written) == read.end()) continue;
        for (const size_t at : read) elements.push_back({sources[0], at, holder, isFixed ? encodings.scales[0] : 0});
    }
    return elements;
}

}  // namespace slanglens::gradcheck
