#include "gradcheck/hunt/builds.h"

#include <algorithm>
#include <cmath>

#include "gradcheck/far_elements.h"
#include "gradcheck/hunt/rounding.h"
#include "gradcheck/pursuit.h"
#include "gradcheck/wrappers.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

constexpr size_t mostTraces = 24;
constexpr int mostHalvings = 120;
constexpr uint64_t simplifyingSteps = 100'000;
/// Where a function gives more than this, the search has left all sensible inputs behind.
constexpr double hugeValue = 1e15;

/// With room for the factor by which two formulas for one gradient may differ on the way.
bool fits(double number, ScalarKind kind, double room = 1) {
    return std::isfinite(Scalar::ofReal(kind, number * room).real());
}

/// Bytes may hold integers, whose bits are often those of a NaN. Arithmetic gives only these.
bool isComputedNonFinite(double word) {
    const uint32_t bits = static_cast<uint32_t>(static_cast<int32_t>(word)) & 0x7FFFFFFFU;
    return bits == 0x7F800000U || bits == 0x7FC00000U;
}

Numbers onesFor(const std::vector<Leaf>& leaves, bool isWanted) {
    Numbers ones;
    for (const Leaf& leaf : leaves) ones.push_back(isWanted && leaf.derivative >= 0 ? 1 : 0);
    return ones;
}

void scaleFloats(const Inputs& inputs, Point& point, const std::function<double(size_t)>& factorFor) {
    size_t index = 0;
    for (const Coordinate& coordinate : coordinatesOf(inputs, point)) {
        if (isFloat(coordinate.leaf->kind)) *coordinate.number *= factorFor(index++);
    }
}

}  // namespace

Builds::Builds(Module& own, Module& shipped, const Inputs& inputs, const Hunt& plan, EdgeWatch& watch)
    : ownModule_(own),
      shippedModule_(shipped),
      inputs_(inputs),
      plan_(plan),
      watch_(watch),
      isForward_(own.roots.front()->derivation == Derivation::Forward),
      ones_{{}, onesFor(inputs.result, true), {}},
      shipped_(shipped, subjectOf(shipped.roots.front()->primal, shipped.roots.front()), inputs) {
    for (size_t i = 0; i < inputs.parameters.size(); ++i) {
        const Direction direction = inputs.function()->parameters[i]->direction;
        ones_.arguments.push_back(
            onesFor(inputs.parameters[i], direction != (isForward_ ? Direction::Out : Direction::In)));
    }
}

Subject Builds::subjectOf(Function* primal, Function* derivative) const {
    Subject subject{.primal = primal, .given = plan_.given};
    (isForward_ ? subject.forward : subject.backward) = derivative;
    // A written rule may count on what its function left in memory.
    subject.isPrimalFirst = plan_.isPrimalFirst && derivative->derivation == Derivation::Backward;
    if (const Group group = groupOf(primal, plan_.statements); !group.isGuessed) subject.group = group;
    return subject;
}

Runner& Builds::exact() {
    Function* derivative = ownModule_.roots.front();
    return exact_ ? *exact_ : exact_.emplace(ownModule_, subjectOf(derivative->primal, derivative), inputs_);
}

std::optional<State> Builds::derivativeAt(Runner& runner, const Point& point) const {
    if (!isForward_) return runner.backward(point, ones_);
    std::optional<std::pair<State, State>> both = runner.forward(point, ones_.arguments);
    return both ? std::optional(std::move(both->second)) : std::nullopt;
}

std::vector<Builds::Spoiled> Builds::spoiledIn(const State& state, const std::vector<Spoiled>* wanted) const {
    std::vector<Spoiled> found;
    const auto add = [&](const Leaf& leaf, double number, const auto& nameOf) {
        if (!isFloat(leaf.kind) || (wanted == nullptr && std::isfinite(number))) return;
        std::string name = nameOf();
        if (wanted == nullptr || std::ranges::count(*wanted, name, &Spoiled::name) > 0)
            found.push_back({std::move(name), number, leaf.kind});
    };
    const auto addAll = [&](const std::vector<Leaf>& leaves, const Numbers& numbers) {
        for (size_t i = 0; i < numbers.size() && i < leaves.size(); ++i)
            add(leaves[i], numbers[i], [&] { return leaves[i].name; });
    };
    addAll(inputs_.result, state.result);
    for (size_t i = 0; i < state.arguments.size(); ++i) addAll(inputs_.parameters[i], state.arguments[i]);
    for (const auto& [name, numbers] : state.memory) {
        const Memory& shape = inputs_.memory.at(name);
        const size_t before = found.size();
        const auto tensor = std::ranges::find(inputs_.tensorGradients, name, &GradientBuffer::gradients);
        const std::string& owner = tensor != inputs_.tensorGradients.end() ? tensor->values : name;
        for (size_t i = 0; i < numbers.size() && found.size() == before; ++i) {
            if (wanted == nullptr && shape.holdsBytes && !isComputedNonFinite(state.words.at(name)[i])) continue;
            add(shape.element[i % shape.element.size()], numbers[i], [&] { return inputs_.describe(owner, i); });
        }
    }
    return found;
}

bool Builds::observe(const Point& point, bool withDerivative) {
    watch_.clear();
    shipped_.observer = &watch_;
    const bool hasRun = (withDerivative ? derivativeAt(shipped_, point) : shipped_.values(point)).has_value();
    shipped_.observer = nullptr;
    return hasRun;
}

void Builds::complete(Point& point, std::mt19937_64& random, int round, Integers integers) {
    if (std::ranges::all_of(inputs_.memory, [](const auto& each) { return each.second.isUniform; })) return;
    Function* derivative = shippedModule_.roots.front();
    addFarElements(shipped_, subjectOf(derivative->primal, derivative), point, ones_,
                   [&](const std::string& name, uint64_t index) {
                       inputs_.addFarElement(point, name, index, random, round, integers);
                   });
}

/// Double precision must give one, in a search one that the type can hold, and nearly the same beside the point: at a
/// pole that only rounding lets it miss, the value is undefined.
std::optional<double> Builds::trueValueOf(const Point& point, const std::vector<Spoiled>& outputs) {
    std::vector<Spoiled> usual;
    for (const double nudge : {0.0, 0x1p-20, -0x1p-20}) {
        Point near = point;
        scaleFloats(inputs_, near, [&](size_t i) { return 1 + nudge * static_cast<double>(1 + i * 5 % 7); });
        if (nudge != 0) inputs_.normalize(near);
        const std::optional<State> values = exact().values(near);
        if (!values || !spoiledIn(*values).empty()) return {};
        const std::vector<Spoiled> now = spoiledIn(*values, &outputs);
        if (nudge == 0) usual = now;
        for (size_t i = 0; i < now.size() && i < usual.size(); ++i) {
            const double slack = 0.01 * std::max(1.0, std::abs(usual[i].number));
            if ((!plan_.at && !fits(now[i].number, now[i].kind)) || std::abs(now[i].number - usual[i].number) > slack)
                return {};
        }
    }
    return usual.empty() ? std::nullopt : std::optional(usual.front().number);
}

/// Where even double precision overflows, the nearest smaller point that it can do tells an overflow from a pole.
bool Builds::overflowsInDoubleToo(const Point& point) {
    Point smaller = point;
    for (int count = 0; count < mostHalvings; ++count) {
        const std::optional<State> values = exact().values(smaller);
        if (!values) return false;
        if (spoiledIn(*values).empty()) {
            const std::optional<State> shipped = count > 0 ? shipped_.values(smaller) : std::nullopt;
            return shipped && trueValueOf(smaller, spoiledIn(*shipped)).has_value();
        }
        scaleFloats(inputs_, smaller, [](size_t) { return 0.5; });
    }
    return false;
}

bool Builds::isTrulyTooLarge(const Point& point, const std::vector<Spoiled>& gradients) {
    constexpr double room = 4;
    const std::optional<State> truth = derivativeAt(exact(), point);
    return truth && std::ranges::any_of(spoiledIn(*truth, &gradients), [](const Spoiled& each) {
               return std::isfinite(each.number) && !fits(each.number, each.kind, room);
           });
}

std::optional<NonFinite> Builds::trace(const Point& point, const Fault& fault) {
    const auto& [spoiled, isValue, trueValue] = fault;
    ++traces_;
    if (!flat_) {
        Function* derivative = shippedModule_.roots.front();
        flatPrimal_ = flattened(shippedModule_, derivative->primal);
        Subject subject = subjectOf(flatPrimal_, derivative);
        Function*& whole = isForward_ ? subject.forward : subject.backward;
        if (std::exchange(subject.isPrimalFirst, false)) whole = withPrimalFirst(shippedModule_, subject.primal, whole);
        whole = flattened(shippedModule_, whole);
        flat_.emplace(shippedModule_, subject, inputs_);
    }
    OriginTracker inPrimal;
    OriginTracker inDerivative;
    flat_->observer = &inPrimal;
    flat_->values(point);
    flat_->observer = &inDerivative;
    if (!isValue) derivativeAt(*flat_, point);
    flat_->observer = nullptr;
    std::optional<Origin> origin = (isValue ? inPrimal : inDerivative).firstToSpoil();
    if (!origin) return {};
    std::optional<Origin> earlier = inPrimal.madeAt(origin->range);
    if (earlier) earlier->path = origin->path;
    const bool isGenerated =
        !earlier && std::ranges::count(instsOfBody(flatPrimal_->body), origin->range, &Inst::range) > 0;
    return NonFinite{earlier.value_or(*origin), isGenerated, namesOf(spoiled),
                     spoiled.front().number,    isValue,     trueValue};
}

/// A parameter stands for all of its scalars.
std::vector<std::string> Builds::namesOf(const std::vector<Spoiled>& spoiled) const {
    std::vector<std::string> names;
    names.reserve(spoiled.size());
    for (const Spoiled& each : spoiled) names.push_back(each.name);
    for (size_t i = 0; i < inputs_.parameters.size(); ++i) {
        std::vector<std::string> own;
        for (const Leaf& leaf : inputs_.parameters[i]) {
            if (leaf.derivative >= 0) own.push_back(leaf.name);
        }
        const auto all = std::ranges::search(names, own);
        if (!all.empty())
            names.insert(names.erase(all.begin(), all.end()), inputs_.function()->parameters[i]->name.str());
    }
    return names;
}

bool Builds::isFault(const Point& point, Fault& fault) {
    if (fault.spoiled.empty()) return false;
    if (!fault.isValue) return plan_.at || !isTrulyTooLarge(point, fault.spoiled);
    fault.trueValue = trueValueOf(point, fault.spoiled);
    if (plan_.at) return fault.trueValue || overflowsInDoubleToo(point);
    return fault.trueValue && std::abs(*fault.trueValue) <= hugeValue;
}

std::optional<Builds::Fault> Builds::faultAt(const Point& point, const std::function<bool()>& wantsDerivative) {
    const std::optional<State> values = shipped_.values(point);
    if (!values) return {};
    Fault fault{spoiledIn(*values)};
    fault.isValue = !fault.spoiled.empty();
    const bool isHuge = std::ranges::any_of(values->result, [](double each) { return std::abs(each) > hugeValue; });
    if (fault.isValue || (isHuge && !plan_.at) || !wantsDerivative()) return fault;
    if (const std::optional<State> gradients = derivativeAt(shipped_, point)) fault.spoiled = spoiledIn(*gradients);
    return fault;
}

bool Builds::examine(const Point& point) {
    const auto isKnown = [&] { return traces_ >= mostTraces || explained_.contains(watch_.signature()); };
    watch_.clear();
    shipped_.observer = &watch_;
    std::optional<Fault> fault = faultAt(point, [&] {
        if (!watch_.watchesRules()) shipped_.observer = nullptr;
        return watch_.watchesRules() || !isKnown();
    });
    shipped_.observer = nullptr;
    if (fault && !isKnown() && isFault(point, *fault)) {
        std::optional<NonFinite> finding = trace(point, *fault);
        if (watch_.signature() != 0) explained_.insert(watch_.signature());
        const auto isSame = [&](const auto& other) { return other.first.origin.range == finding->origin.range; };
        if (finding && std::ranges::none_of(found_, isSame)) found_.emplace_back(std::move(*finding), point);
    }
    return fault && !fault->isValue;
}

void Builds::simplify(const Point& base, const Suspects& suspects) {
    for (auto& [finding, point] : found_) {
        if (point.farIndices != base.farIndices) continue;
        const uint64_t limit = steps() + simplifyingSteps;
        Point plainest = point;
        std::optional<Fault> last;
        for (size_t part = suspects.partCount(); part-- > 0 && steps() < limit;) {
            Point plainer = plainest;
            if (!suspects.restore(part, base, plainer)) continue;
            settle(inputs_, plainer);
            std::optional<Fault> fault = faultAt(plainer, [] { return true; });
            if (fault && fault->isValue == finding.spoilsValue && isFault(plainer, *fault))
                std::tie(plainest, last) = std::pair(std::move(plainer), std::move(fault));
        }
        std::optional<NonFinite> again = last ? trace(plainest, *last) : std::nullopt;
        if (again && again->origin.range == finding.origin.range)
            std::tie(finding, point) = std::pair(std::move(*again), std::move(plainest));
    }
}

std::vector<std::pair<NonFinite, Point>> Builds::finish() {
    if (found_.empty()) return {};
    exact_.reset();
    Function* derivative = ownModule_.roots.front();
    roundToOwnPrecision(ownModule_, std::array{derivative, derivative->primal});
    for (auto& [finding, point] : found_) {
        const std::optional<State> own = finding.spoilsValue ? exact().values(point) : derivativeAt(exact(), point);
        finding.isInOwnBuild = !own || !spoiledIn(*own).empty();
        finding.isForward = isForward_;
    }
    return std::move(found_);
}

}  // namespace slanglens::gradcheck
