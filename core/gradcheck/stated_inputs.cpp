// Applies the statements of comments, and the values that the user gave, to a function's inputs.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "gradcheck/given.h"
#include "gradcheck/inputs.h"

namespace slanglens::gradcheck {

namespace {

/// What follows the subject in the name of one of its parts. A method's statements may leave out `this`.
std::optional<std::string_view> restOf(std::string_view name, std::string_view subject) {
    if (name.starts_with("this.") && subject != "this" && !subject.starts_with("this.")) name.remove_prefix(5);
    if (subject.empty() || !name.starts_with(subject)) return {};
    name.remove_prefix(subject.size());
    return name.empty() || name[0] == '.' || name[0] == '[' ? std::optional(name) : std::nullopt;
}

}  // namespace

void Inputs::take(const Given& given) {
    for (const Given::Part& part : given.parts) {
        std::vector<Leaf>& leaves = part.uniform ? memory.at(*part.uniform).element : parameters[part.parameter];
        for (size_t i = 0; i < part.numbers.size(); ++i) {
            Leaf& leaf = leaves.at(part.first + i);
            if (leaf.role != Role::Fixed) leaf.range = Range{part.numbers[i], part.numbers[i]};
        }
    }
    for (const auto& [name, numbers] : given.buffers) {
        Memory& buffer = memory.at(name);
        buffer.given = numbers;
        buffer.length = numbers.size() / buffer.element.size();
    }
}

bool Inputs::stateRange(const Statement& statement) {
    bool isFound = false;
    const auto apply = [&](std::vector<Leaf>& leaves, const std::string& owner) {
        for (Leaf& leaf : leaves) {
            const std::string name = owner + leaf.name;
            const std::optional<std::string_view> rest = restOf(name, statement.subject);
            // A range for a tensor is one for its elements, and not for its shape.
            if (!rest || (leaf.role != Role::Free && rest->find('.') != std::string_view::npos)) continue;
            const Range range = statement.range;
            leaf.range = isFloat(leaf.kind) ? range : Range{std::ceil(range.low), std::floor(range.high)};
            if (leaf.range->low > leaf.range->high) leaf.range.reset();
            isFound |= leaf.range.has_value();
        }
    };
    for (std::vector<Leaf>& leaves : parameters) apply(leaves, "");
    for (auto& [name, shape] : memory) apply(shape.element, shape.isUniform ? "" : name);
    return isFound;
}

bool Inputs::stateUnit(const Statement& statement) {
    const size_t before = units.size();
    const auto apply = [&](const std::vector<Leaf>& leaves, size_t parameter, const std::string& uniform) {
        // Each vector in an array or a struct is one.
        for (size_t i = 0; i < leaves.size(); ++i) {
            const Leaf& leaf = leaves[i];
            if (leaf.vectorLength > 0 && isFloat(leaf.kind) &&
                restOf(leaf.name, statement.subject).value_or("").size() > 1)
                units.push_back({parameter, uniform, i, leaf.vectorLength});
        }
    };
    for (size_t i = 0; i < parameters.size(); ++i) apply(parameters[i], i, "");
    for (const auto& [name, shape] : memory) {
        if (shape.isUniform) apply(shape.element, 0, name);
    }
    return units.size() > before;
}

bool Inputs::stateGradient(const Statement& statement) {
    const auto bufferIn = [&](const std::string& subject) {
        std::vector<std::string> found;
        for (const auto& [name, shape] : memory) {
            if (!shape.isUniform && restOf(name, subject)) found.push_back(name);
        }
        return found.size() == 1 ? found[0] : "";
    };
    const GradientBuffer pair{bufferIn(statement.subject), bufferIn(statement.holder)};
    if (pair.values.empty() || pair.gradients.empty()) return false;
    statedGradients.push_back(pair);
    return true;
}

bool Inputs::state(const Statement& statement) {
    switch (statement.kind) {
    case Statement::Kind::InRange: return stateRange(statement);
    case Statement::Kind::Unit: return stateUnit(statement);
    case Statement::Kind::Gradient: return stateGradient(statement);
    case Statement::Kind::Thread:
        return std::ranges::any_of(function_->parameters, [&](const ir::Inst* parameter) {
            return parameter->name == statement.subject && parameter->type->isNumeric() &&
                   isInteger(parameter->type->scalar);
        });
    case Statement::Kind::Threads:
    case Statement::Kind::Intended:
    case Statement::Kind::Overwrites: break;
    }
    return true;
}

void Inputs::normalize(Point& point) const {
    for (const Unit& unit : units) {
        Numbers& numbers = unit.uniform.empty() ? point.arguments[unit.parameter] : point.memory.at(unit.uniform);
        const std::span vector = std::span(numbers).subspan(unit.first, unit.count);
        double length = 0;
        for (const double number : vector) length = std::hypot(length, number);
        for (double& number : vector) number = length > 0 ? number / length : 1 / std::sqrt(vector.size());
    }
}

void Inputs::project(const Point& point, std::vector<Numbers>& derivatives) const {
    for (const Unit& unit : units) {
        if (!unit.uniform.empty()) continue;
        const std::span normal = std::span(point.arguments[unit.parameter]).subspan(unit.first, unit.count);
        const std::span vector = std::span(derivatives[unit.parameter]).subspan(unit.first, unit.count);
        double along = 0;
        for (size_t i = 0; i < unit.count; ++i) along += normal[i] * vector[i];
        for (size_t i = 0; i < unit.count; ++i) vector[i] -= along * normal[i];
    }
}

}  // namespace slanglens::gradcheck
