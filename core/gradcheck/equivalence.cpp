#include "gradcheck/equivalence.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

#include "gradcheck/runner.h"

namespace slanglens::gradcheck {

namespace {

constexpr size_t pointsWanted = 5;
constexpr int pointsTried = 15;

/// Printing keeps only the letters and digits of a name for sure, and says `self` for `this`.
std::string printedForm(std::string name) {
    if (name.starts_with("this.")) name.replace(0, 4, "self");
    std::erase_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; });
    return name;
}

bool isSame(const Numbers& left, const Numbers& right) {
    // Constants are folded in single precision, and not always the same ones.
    constexpr double tolerance = 1e-4;
    double largest = 1e-3;
    for (const double number : left) largest = std::isfinite(number) ? std::max(largest, std::abs(number)) : largest;
    return std::equal(left.begin(), left.end(), right.begin(), right.end(), [&](double a, double b) {
        return a == b || !std::isfinite(a) || std::abs(a - b) <= tolerance * largest;
    });
}

class RootComparer {
public:
    RootComparer(ir::Module& original, ir::Module& copy)
        : original_(original),
          inputs_(original, original.roots.front(), Room::Large),
          copyInputs_(copy, copy.roots.front(), Room::Large),
          runner_(original, {original.roots.front()}, inputs_),
          copyRunner_(copy, {copy.roots.front()}, copyInputs_) {
        for (const auto& [name, shape] : inputs_.memory) {
            for (const auto& [other, otherShape] : copyInputs_.memory) {
                if (printedForm(name) == printedForm(other)) copyNames_[name] = other;
            }
        }
    }

    Equivalence run() {
        Equivalence result;
        std::mt19937_64 random(1);
        for (int round = 0; round < pointsTried && result.points < pointsWanted && runner_.endlessRuns == 0; ++round) {
            const Point point = inputs_.draw(random, round, static_cast<Integers>(round % 4));
            const std::optional<State> wanted = runner_.values(point);
            result.problem = wanted ? differenceAt(point, *wanted) : runner_.problem;
            result.differs = wanted && !result.problem.empty();
            if (result.differs) return result;
            result.points += wanted ? 1 : 0;
        }
        if (result.points > 0) result.problem.clear();
        return result;
    }

private:
    /// The primal's parameters that hold buffers are the derivative's, so the names are the same.
    std::set<std::string> writtenByPrimal(const Point& point) {
        if (original_.roots.size() < 2) return {};
        ir::Function* primal = original_.roots[1];
        const Inputs inputs(original_, primal, Room::Large);
        std::mt19937_64 random(1);
        Point own = inputs.draw(random, 0);
        for (size_t i = 0, next = 0; i < own.arguments.size(); ++i) {
            const ir::Inst* parameter = primal->parameters[i];
            if (parameter->direction != ir::Direction::Out)
                std::copy_n(point.arguments[next].begin(), own.arguments[i].size(), own.arguments[i].begin());
            next += parameter->direction != ir::Direction::Out || parameter->isDifferentiable ? 1 : 0;
        }
        for (auto& [name, numbers] : own.memory)
            numbers = point.memory.contains(name) ? point.memory.at(name) : numbers;
        std::set<std::string> written;
        const State after = Runner(original_, {primal}, inputs).values(own).value_or(State());
        for (const auto& [name, numbers] : after.memory) {
            if (numbers != own.memory.at(name)) written.insert(name);
        }
        return written;
    }

    std::string differenceAt(const Point& point, const State& wanted) {
        Point same{point.arguments, {}};
        for (const auto& [name, other] : copyNames_) same.memory[other] = point.memory.at(name);
        if (copyInputs_.parameters.size() != point.arguments.size()) return "its parameters";
        const std::optional<State> found = copyRunner_.values(same);
        if (!found) return copyRunner_.problem;
        if (!isSame(wanted.result, found->result)) return "the result";
        const ir::Function* root = original_.roots.front();
        for (size_t i = 0; i < wanted.arguments.size(); ++i) {
            if (root->parameters[i]->direction != ir::Direction::In &&
                !isSame(wanted.arguments[i], found->arguments[i]))
                return "'" + root->parameters[i]->name.str() + "'";
        }
        for (const auto& [name, numbers] : wanted.memory) {
            const auto other = copyNames_.find(name);
            const bool isKept = other != copyNames_.end() && found->memory.contains(other->second);
            if (isSame(numbers, isKept ? found->memory.at(other->second) : point.memory.at(name))) continue;
            if (root->derivation == ir::Derivation::Forward || !writtenByPrimal(point).contains(name))
                return "'" + name + "'";
        }
        return {};
    }

    ir::Module& original_;
    Inputs inputs_;
    Inputs copyInputs_;
    Runner runner_;
    Runner copyRunner_;
    std::map<std::string, std::string> copyNames_;
};

}  // namespace

Equivalence compareRoots(ir::Module& original, ir::Module& copy) { return RootComparer(original, copy).run(); }

}  // namespace slanglens::gradcheck
