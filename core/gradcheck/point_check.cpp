#include "gradcheck/point_check.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "gradcheck/point_call.h"
#include "gradcheck/point_text.h"
#include "gradcheck/tangents.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

/// Of one parameter. A larger one is sampled, and moved as a whole too.
constexpr size_t mostScalars = 24;

class PointCheck {
public:
    PointCheck(const PointSetting& setting, Point& point, Loss loss, std::mt19937_64 random)
        : setting_(setting),
          subject_(setting.subject),
          inputs_(setting.inputs),
          runner_(setting.runner),
          point_(point),
          loss_(std::move(loss)),
          random_(random) {}

    PointResult run() {
        if (subject_.backward != nullptr)
            result_.roles = findBufferRoles(runner_, inputs_, loss_, point_, subject_.isWrittenRule);
        loss_.replay.held = setting_.held;
        loss_.replay.recordsBranches = setting_.isSteered || setting_.isStated;
        result_.weights = loss_.weights;
        if (const std::optional<double> here = loss_.start(point_)) {
            here_ = *here;
            compare();
        } else {
            result_.obstacle = "its value is not finite";
        }
        return std::move(result_);
    }

private:
    void compare() {
        if (result_.roles.hasUnweightedOutput && !loss_.hasWeights()) {
            result_.obstacle = "its only output is a buffer, and no other buffer clearly holds that one's gradient";
            return;
        }
        if (subject_.backward != nullptr) gradient_ = runner_.backward(point_, loss_.weights);
        if (gradient_) inputs_.project(point_, gradient_->arguments);
        if (subject_.forward != nullptr) resting_ = checkForwardValues();
        for (size_t i = 0; i < point_.arguments.size() && (gradient_ || resting_); ++i) compareParameter(i);
        if (!gradient_ && resting_ && !setting_.isSteered && result_.leftOut.empty()) compareTogether();
        if (resting_.value_or(0) != 0) {
            if (const auto along = slopeAlongTangents(runner_, inputs_, loss_, point_))
                expect("the tangents of '" + inputs_.shownName(along->first) + "'", *resting_, along->second);
        }
        if (!gradient_) return;
        BufferGradients buffers(inputs_, result_.roles, setting_.encodings, loss_, point_, here_, random_);
        if (const std::optional<Mismatch> mismatch = buffers.check(*gradient_, setting_.expected)) note(*mismatch);
        result_.buffers = std::move(buffers.findings);
        result_.count += result_.buffers.count;
        result_.hasGradient |= !result_.buffers.pairings.empty();
        if (setting_.mustAdd && !result_.mismatch) checkAdding();
    }

    void compareParameter(size_t parameter) {
        if (subject_.primal->parameters[parameter]->direction == Direction::Out) return;
        const std::vector<Leaf>& leaves = inputs_.parameters[parameter];
        std::vector<size_t> indices;
        for (size_t i = 0; i < leaves.size(); ++i) {
            if (leaves[i].derivative >= 0) indices.push_back(i);
        }
        for (size_t i = 0; i < std::min(indices.size(), mostScalars); ++i) {
            if (indices.size() > mostScalars) std::swap(indices[i], indices[i + random_() % (indices.size() - i)]);
            Numbers direction(leaves.size());
            direction[indices[i]] = 1;
            compareAlong(parameter, direction, "'" + leaves[indices[i]].name + "'",
                         loss_.slope(point_, point_.arguments[parameter][indices[i]], here_));
        }
        if (indices.size() <= mostScalars) return;
        Numbers direction(leaves.size());
        for (const size_t index : indices)
            direction[index] = drawBetween(random_, 0.5, 1) * (random_() % 2 == 0 ? 1 : -1);
        const auto valueAt = [&](double offset) {
            Point moved = point_;
            for (const size_t index : indices) moved.arguments[parameter][index] += offset * direction[index];
            return loss_.at(moved);
        };
        compareAlong(parameter, direction,
                     "a step in all of '" + subject_.primal->parameters[parameter]->name.str() + "'",
                     loss_.slopeAlong(valueAt, 1, here_));
    }

    /// A forward rule must be linear in its tangents, which one positive tangent at a time cannot show.
    void compareTogether() {
        std::vector<Numbers> tangents = point_.zeroTangents();
        double unit = 1;
        for (const size_t parameter : result_.compared) {
            for (size_t i = 0; i < tangents[parameter].size(); ++i) {
                if (inputs_.parameters[parameter][i].derivative < 0) continue;
                tangents[parameter][i] = drawBetween(random_, 0.5, 1.5) * (random_() % 2 == 0 ? 1 : -1);
                unit = std::min(unit, std::max(std::abs(point_.arguments[parameter][i]), 0x1p-6));
            }
        }
        const auto valueAt = [&](double offset) {
            Point moved = point_;
            for (const size_t parameter : result_.compared) {
                for (size_t i = 0; i < tangents[parameter].size(); ++i)
                    moved.arguments[parameter][i] += offset * tangents[parameter][i];
            }
            return loss_.at(moved);
        };
        std::optional<Slope> slope = result_.compared.empty() ? std::nullopt : loss_.slopeAlong(valueAt, unit, here_);
        inputs_.project(point_, tangents);
        const auto run = slope ? runner_.forward(point_, tangents) : std::nullopt;
        if (!run) return;
        // The terms may cancel, and their errors need not.
        slope->tolerance += 1.5 * tolerances_;
        const double found = loss_.of(run->second) - *resting_;
        if (!slope->agreesWith(found)) note({Mismatch::Kind::Slope, "a step in all inputs", found, slope->value});
    }

    std::optional<double> derivativeAlong(size_t parameter, const Numbers& direction) {
        if (gradient_) {
            double sum = 0;
            for (size_t i = 0; i < direction.size(); ++i)
                sum += direction[i] != 0 ? direction[i] * gradient_->arguments[parameter][i] : 0;
            return sum;
        }
        // Not 1, which would hide a rule that ignores its tangent.
        constexpr double size = 0.75;
        std::vector<Numbers> tangents = point_.zeroTangents();
        for (size_t i = 0; i < direction.size(); ++i) tangents[parameter][i] = size * direction[i];
        inputs_.project(point_, tangents);
        const auto run = runner_.forward(point_, tangents);
        return run ? std::optional((loss_.of(run->second) - *resting_) / size) : std::nullopt;
    }

    void compareAlong(size_t parameter, const Numbers& direction, const std::string& what,
                      const std::optional<Slope>& slope) {
        const std::optional<double> found = derivativeAlong(parameter, direction);
        if (found && slope && (!slope->isOnEdge || slope->agreesWith(*found))) {
            result_.compared.insert(parameter);
            tolerances_ += slope->tolerance;
            // A number of a large parameter may be compared only once.
            if (direction.size() <= mostScalars && (slope->confirms(*found) || slope->hintsAt(*found)))
                result_.isConfirmed[what] = slope->confirms(*found);
            return expect(what, *found, *slope);
        }
        if (found != 0) result_.leftOut.insert(parameter);
        result_.obstacle = "it has a kink or an edge of its domain there";
    }

    /// Gives the loss's tangent when no argument has one, which is not zero if a rule reads tangents from a buffer.
    std::optional<double> checkForwardValues() {
        const std::optional<State> values = runner_.values(point_);
        const auto run = runner_.forward(point_, point_.zeroTangents());
        if (!values || !run) return {};
        const auto check = [&](const std::vector<Leaf>& leaves, const Numbers& weights, const Numbers& wanted,
                               const Numbers& found) {
            for (size_t i = 0; i < leaves.size(); ++i) {
                if (weights[i] != 0 && !Slope{wanted[i], 1e-3 * std::abs(wanted[i]) + 1e-6}.agreesWith(found[i]))
                    note({Mismatch::Kind::Value, leaves[i].name, found[i], wanted[i]});
            }
        };
        check(inputs_.result, loss_.weights.result, values->result, run->first.result);
        for (size_t i = 0; i < inputs_.parameters.size(); ++i)
            check(inputs_.parameters[i], loss_.weights.arguments[i], values->arguments[i], run->first.arguments[i]);
        return loss_.of(run->second);
    }

    /// Runs the rule again on gradients that are not zero, as a second use of the same element would find them.
    void checkAdding() {
        constexpr float earlier = 0.5;
        for (const Pairing& pairing : result_.buffers.pairings) {
            const auto written = result_.roles.gradients.find(pairing.holder);
            if (written == result_.roles.gradients.end()) continue;
            const Memory& shape = inputs_.memory.at(pairing.holder);
            Point used = point_;
            for (const size_t at : written->second)
                used.memory.at(pairing.holder)[at] =
                    shape.isFloatAt(at) ? earlier : double{std::bit_cast<uint32_t>(earlier)};
            const std::optional<State> after = runner_.backward(used, loss_.weights);
            for (const size_t at : after ? written->second : Positions()) {
                const double gradient = gradient_->memory.at(pairing.holder)[at];
                // Beside a large number the earlier one would be lost anyway.
                if (gradient == 0 || (shape.isFloatAt(at) && std::abs(gradient) > 1e6) ||
                    after->memory.at(pairing.holder)[at] != gradient)
                    continue;
                return note({Mismatch::Kind::Overwrite,
                             inputs_.describe(pairing.holder, inputs_.addressOf(point_, pairing.holder, at))});
            }
        }
    }

    void expect(const std::string& what, double found, const Slope& slope) {
        ++result_.count;
        result_.hasGradient |= slope.confirms(found);
        if (!slope.agreesWith(found)) note({Mismatch::Kind::Slope, what, found, slope.value});
    }

    void note(Mismatch mismatch) {
        if (result_.mismatch) return;
        if (mismatch.kind == Mismatch::Kind::Slope) {
            // Adding zero turns -0 into 0.
            mismatch.found = mismatch.found / loss_.scale() + 0.0;
            mismatch.expected = mismatch.expected / loss_.scale() + 0.0;
        }
        mismatch.point = describePoint(inputs_, point_);
        mismatch.call = callAt(inputs_, point_);
        result_.mismatch = std::move(mismatch);
    }

    const PointSetting& setting_;
    const Subject& subject_;
    const Inputs& inputs_;
    Runner& runner_;
    Point& point_;
    Loss loss_;
    std::mt19937_64 random_;
    double here_ = 0;
    /// The sum of those of the arguments' slopes.
    double tolerances_ = 0;
    /// Of the backward derivative, or else of the forward one.
    std::optional<State> gradient_;
    std::optional<double> resting_;
    PointResult result_;
};

}  // namespace

PointResult checkPoint(const PointSetting& setting, Point& point, Loss loss, std::mt19937_64 random) {
    return PointCheck(setting, point, std::move(loss), random).run();
}

}  // namespace slanglens::gradcheck
