#include "gradcheck/plot.h"

#include <algorithm>
#include <cmath>

#include "autodiff/differentiate.h"
#include "gradcheck/buffer_elements.h"
#include "gradcheck/example_check.h"
#include "gradcheck/functions.h"
#include "gradcheck/stops.h"

namespace slanglens::gradcheck {

namespace {

constexpr int intervals = 200;
constexpr int intervalsPerDifference = 8;
/// An array can have thousands of scalars.
constexpr size_t mostListed = 256;

std::optional<double> ifFinite(double number) { return std::isfinite(number) ? std::optional(number) : std::nullopt; }

class Plotter {
public:
    Plotter(ir::Module& module, const Subject& subject, const Statements& statements, const std::vector<Stop>& stops,
            const Start* start, Plot& plot)
        : subject_(subject),
          plot_(plot),
          inputs_(module, subject.primal, Room::Small, statements, subject.given),
          runner_(module, subject, inputs_),
          random_(1),
          point_(inputs_.draw(random_, 0, Integers::Positive)),
          loss_(runner_, inputs_, subject.primal, random_) {
        if (start != nullptr) inputs_.assign(point_, start->at);
        // The curve follows the input, and so a unit vector must be free to leave its sphere.
        inputs_.units.clear();
        for (const Stop& stop : stops) {
            if (stop.isExplicit) loss_.replay.held.insert(stop.holds.begin(), stop.holds.end());
        }
    }

    void run(const PlotOptions& options) {
        chooseOutput(inputs_.result, loss_.weights.result, options);
        for (size_t i = 0; i < inputs_.parameters.size(); ++i) {
            chooseOutput(inputs_.parameters[i], loss_.weights.arguments[i], options);
            if (subject_.primal->parameters[i]->direction != ir::Direction::Out) chooseInput(i, options);
        }
        chooseElement(options);
        if (plot_.input.empty() || plot_.output.empty()) {
            const std::string& name = plot_.input.empty() ? options.input : options.output;
            plot_.obstacle = fmt::format("it has no {}{} with a derivative", plot_.input.empty() ? "input" : "output",
                                         name.empty() ? "" : " '" + name + "'");
            return;
        }
        chooseRange(options);
        if (!plot_.obstacle.empty()) return;
        for (int step = 0; step <= intervals && runner_.endlessRuns == 0; ++step)
            addSample(std::lerp(plot_.from, plot_.to, static_cast<double>(step) / intervals), step);
        if (runner_.stoppedRuns == runner_.runs) plot_.obstacle = "it cannot be run: " + runner_.problem;
    }

private:
    /// The loss becomes that one output.
    void chooseOutput(const std::vector<Leaf>& leaves, Numbers& weights, const PlotOptions& options) {
        for (size_t i = 0; i < leaves.size(); ++i) {
            if (weights[i] == 0) continue;
            if (plot_.outputs.size() < mostListed) plot_.outputs.push_back(leaves[i].name);
            const bool isChosen = plot_.output.empty() && (options.output.empty() || options.output == leaves[i].name);
            weights[i] = isChosen ? 1 : 0;
            if (isChosen) plot_.output = leaves[i].name;
        }
    }

    void chooseInput(size_t parameter, const PlotOptions& options) {
        for (size_t i = 0; i < inputs_.parameters[parameter].size(); ++i) {
            const Leaf& leaf = inputs_.parameters[parameter][i];
            double& value = point_.arguments[parameter][i];
            const auto held = options.held.find(leaf.name);
            value = held != options.held.end() ? held->second : tidied(value);
            if (plot_.inputs.size() < mostListed) plot_.inputs.push_back({leaf.name, value, leaf.derivative >= 0});
            if (leaf.derivative < 0 || !plot_.input.empty() || (!options.input.empty() && options.input != leaf.name))
                continue;
            plot_.input = leaf.name;
            parameter_ = parameter;
            index_ = i;
        }
    }

    /// A seeded value is rounded, and one of an example loses the digits that its `float` never had.
    double tidied(double value) const {
        if (!plot_.example) return std::round(value * 100) / 100;
        const bool isSingle = std::isfinite(value) && static_cast<float>(value) == value;
        return isSingle ? std::strtod(Scalar::ofReal(ScalarKind::Float, value).toString().c_str(), nullptr) : value;
    }

    void chooseElement(const PlotOptions& options) {
        for (const BufferElement& element : findElements(runner_, inputs_, subject_, loss_, point_, mostListed)) {
            const std::string name = inputs_.describe(element.source, element.position);
            double& value = point_.memory.at(element.source)[element.position];
            const auto held = options.held.find(name);
            if (held != options.held.end()) value = held->second;
            plot_.inputs.push_back({name, tidied(value), true, true});
            if (!plot_.input.empty() || (!options.input.empty() && options.input != name)) continue;
            plot_.input = name;
            element_ = element;
        }
    }

    double& input() {
        return element_ ? point_.memory.at(element_->source)[element_->position] : point_.arguments[parameter_][index_];
    }

    void chooseRange(const PlotOptions& options) {
        const double middle = plot_.example ? tidied(input()) : 0;
        const bool isUsual = middle == 0 || (std::abs(middle) >= 0.01 && std::abs(middle) < 2);
        plot_.from = options.from.value_or(isUsual ? -2 : std::min(2 * middle, 0.0));
        plot_.to = options.to.value_or(isUsual ? 2 : std::max(2 * middle, 0.0));
        if (!(plot_.from < plot_.to) || !std::isfinite(plot_.to - plot_.from))
            plot_.obstacle = "the range must go from a smaller number to a larger one";
    }

    void noteBuffers(const State& after) {
        std::optional<State> values;
        for (const auto& [name, numbers] : after.memory) {
            const std::string shown = inputs_.shownName(name);
            if ((element_ && name == element_->holder) || numbers == point_.memory.at(name) ||
                std::ranges::count(plot_.unchecked, shown) > 0)
                continue;
            if (!values) values = runner_.values(point_);
            if (values && (!values->memory.contains(name) || numbers != values->memory.at(name)))
                plot_.unchecked.push_back(shown);
        }
    }

    std::optional<double> derivative() {
        if (subject_.backward != nullptr) {
            const std::optional<State> gradient = runner_.backward(point_, loss_.weights);
            if (gradient) noteBuffers(*gradient);
            if (!gradient) return {};
            return ifFinite(element_ ? element_->gradientIn(*gradient, inputs_)
                                     : gradient->arguments[parameter_][index_]);
        }
        std::vector<Numbers> tangents = point_.zeroTangents();
        tangents[parameter_][index_] = 1;
        const auto run = runner_.forward(point_, tangents);
        return run ? ifFinite(loss_.of(run->second)) : std::nullopt;
    }

    void addSample(double x, int step) {
        input() = x;
        Plot::Sample& sample = plot_.samples.emplace_back(Plot::Sample{x, loss_.start(point_), {}});
        if (!sample.value) return;
        sample.derivative = derivative();
        // Between the round numbers, where kinks tend to be.
        if (step % intervalsPerDifference != intervalsPerDifference / 2 + 1) return;
        const std::optional<Slope> slope = loss_.slope(point_, input(), *sample.value);
        if (!slope) return;
        const double scale = element_ ? element_->scale : 0;
        plot_.differences.push_back(
            {x, slope->value, sample.derivative && agreesAtScale(*slope, *sample.derivative, scale)});
    }

    Subject subject_;
    Plot& plot_;
    Inputs inputs_;
    Runner runner_;
    std::mt19937_64 random_;
    Point point_;
    Loss loss_;
    size_t parameter_ = 0;
    size_t index_ = 0;
    /// In place of those two.
    std::optional<BufferElement> element_;
};

}  // namespace

Plot plot(workspace::Workspace& workspace, const pipeline::Selection& selection, const PlotOptions& options,
          Diagnostics& diagnostics) {
    Plot result;
    std::unique_ptr<ir::Module> module = lowerDerivative(workspace, selection, diagnostics);
    if (module == nullptr) return result;
    // A check reports the comments that are wrong.
    Diagnostics ignored;
    FileExamples examples(workspace, selection, options.bindExample);
    std::vector<ExamplePoint> points = options.example
                                           ? examples.pointsOf(module->roots.front()->primal->range, ignored)
                                           : std::vector<ExamplePoint>();
    // The first call of each.
    points.erase(std::ranges::unique(points, {}, &ExamplePoint::range).begin(), points.end());
    for (const ExamplePoint& point : points) result.examples.push_back(point.text);
    std::optional<Start> start;
    if (const size_t index = options.example.value_or(0); index < points.size()) {
        std::unique_ptr<ir::Module> own = lowerDerivativeAt(examples.compiler(), points[index], ignored);
        start = own != nullptr ? startOf(points[index], *own, own->roots.front()->primal) : std::nullopt;
        if (start) std::tie(module, result.example) = std::pair(std::move(own), index);
    }
    ir::Function* derivative = module->roots.front();
    Subject subject{derivative->primal};
    result.function = subject.primal->name.str();
    result.isBackward = derivative->derivation == ir::Derivation::Backward;
    (result.isBackward ? subject.backward : subject.forward) = derivative;
    module->roots.push_back(subject.primal);
    subject.given = start ? &start->given : nullptr;
    const Statements statements = statementsAbove(workspace.sources(), subject.primal->range, ignored);
    const bool isWritten = (result.isBackward ? subject.primal->backwardRule : subject.primal->forwardRule) != nullptr;
    const MarkedFunction marked = markStops(*module, subject.primal, derivative->derivation);
    if (!isWritten) subject.primal = marked.function;
    if (autodiff::differentiate(*module, diagnostics))
        Plotter(*module, subject, statements, marked.stops, start ? &*start : nullptr, result).run(options);
    return result;
}

}  // namespace slanglens::gradcheck
