#include "gradcheck/tangents.h"

#include <algorithm>
#include <cmath>

#include "gradcheck/buffer_roles.h"
#include "gradcheck/point_text.h"

namespace slanglens::gradcheck {

namespace {

constexpr int pointsTried = 5;

/// Of a forward derivative whose arguments have no tangents.
Probe::Run restingTangents(Runner& runner) {
    return [&runner](const Point& point) {
        const auto run = runner.forward(point, point.zeroTangents());
        return run ? std::optional(run->second) : std::nullopt;
    };
}

}  // namespace

std::optional<std::pair<std::string, Slope>> slopeAlongTangents(Runner& runner, const Inputs& inputs, Loss& loss,
                                                                const Point& point) {
    const std::optional<double> here = loss.at(point);
    const std::optional<State> tangents = restingTangents(runner)(point);
    if (!here || !tangents) return {};
    const Probe forward(inputs, point, restingTangents(runner), *tangents);
    std::vector<std::string> read;
    std::vector<std::string> sources;
    for (const auto& [name, shape] : inputs.memory) {
        if (shape.isUniform) continue;
        if (loss.at(disturbed(point, name, forward.floatsOf(name))) != here)
            read.push_back(name);
        else if (forward.dependsOn(name))
            sources.push_back(name);
    }
    if (sources.size() != 1) return {};
    const std::vector<std::string> owners = partnersOf(inputs, sources[0], read);
    if (owners.size() != 1) return {};
    const std::string& owner = owners[0];
    const Memory& shape = inputs.memory.at(owner);
    if (shape.element.size() != inputs.memory.at(sources[0]).element.size() || shape.holdsBytes) return {};

    std::map<uint64_t, double> tangentAt;
    for (const size_t at : forward.floatsOf(sources[0]))
        tangentAt[inputs.addressOf(point, sources[0], at)] = point.memory.at(sources[0])[at];
    const auto valueAt = [&](double offset) {
        Point moved = point;
        for (const size_t at : forward.floatsOf(owner))
            moved.memory[owner][at] += offset * tangentAt[inputs.addressOf(point, owner, at)];
        return loss.at(moved);
    };
    const std::optional<Slope> slope = loss.slopeAlong(valueAt, 1, *here);
    return slope ? std::optional(std::pair(owner, *slope)) : std::nullopt;
}

Comparison compareRules(ir::Module& module, const Subject& subject, uint64_t seed) {
    const Inputs inputs(module, subject.primal);
    Runner runner(module, subject, inputs);
    std::mt19937_64 random(seed);
    Comparison result;
    for (int round = 0; round < pointsTried && !result.mismatch && runner.stoppedRuns == 0; ++round) {
        Point point = inputs.draw(random, round);
        Loss loss(runner, inputs, subject.primal, random);
        const BufferRoles roles = findBufferRoles(runner, inputs, loss, point, true);
        const std::optional<State> tangents = restingTangents(runner)(point);
        const std::optional<State> gradient = runner.backward(point, loss.weights);
        if (!tangents || !gradient || roles.gradients.size() != 1) continue;
        const auto& [name, written] = *roles.gradients.begin();
        const double expected = loss.of(*tangents);
        // A tangent that is read from memory has any size.
        const Probe forward(inputs, point, restingTangents(runner), *tangents);
        const auto isRead = [&](const auto& memory) { return forward.dependsOn(memory.first); };
        if (written.size() != 1 || !inputs.memory.at(name).isFloatAt(written[0]) || inputs.memory.at(name).holdsBytes ||
            !std::isnormal(expected) || std::any_of(inputs.memory.begin(), inputs.memory.end(), isRead))
            continue;
        ++result.count;
        result.hasGradient = true;
        const double found = gradient->memory.at(name)[written[0]];
        if (Slope{expected, 1e-3 * std::abs(expected)}.agreesWith(found)) continue;
        result.mismatch = {Mismatch::Kind::OtherRule, "'" + inputs.describe(name, written[0]) + "'",
                           found / loss.scale(), expected / loss.scale(), describePoint(inputs, point)};
    }
    return result;
}

}  // namespace slanglens::gradcheck
