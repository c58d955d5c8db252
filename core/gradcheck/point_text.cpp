#include "gradcheck/point_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "autodiff/differentials.h"
#include "base/diagnostic.h"
#include "interp/shapes.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

/// Of one array, and about as many of one value.
constexpr size_t mostElements = 16;
constexpr size_t mostCharacters = 400;

void append(std::string& list, const std::string& item) {
    if (item.empty() || list.ends_with("...")) return;
    list += (list.empty() ? "" : ", ") + (list.size() < mostCharacters ? item : "...");
}

std::string named(Name name, const std::string& value) {
    return value.empty() ? "" : fmt::format("{} = {}", name, value);
}

/// Takes the value's scalars off `numbers`. Buffers, pointers and tensors give no text.
std::string textOf(const Type* type, std::span<const double>& numbers) {
    if (type->is(OpaqueKind::Atomic)) return textOf(type->element, numbers);
    if (type->is(TypeKind::Scalar) || type->is(TypeKind::Pointer) || type->is(OpaqueKind::DescriptorHandle)) {
        const double number = numbers.front();
        numbers = numbers.subspan(1);
        if (!type->is(TypeKind::Scalar)) return "";
        if (type->scalar == ScalarKind::Bool) return number != 0 ? "true" : "false";
        return isFloat(type->scalar) ? fmt::format("{:.6g}", number) : fmt::format("{:.0f}", number);
    }
    std::string parts;
    for (const Field& field : type->fields) append(parts, named(field.name, textOf(field.type, numbers)));
    for (uint32_t i = 0; isSequence(type) && i < interp::lengthOf(type); ++i) {
        const std::string element = textOf(type->element, numbers);
        append(parts, i < mostElements || element.empty() ? element : "...");
    }
    if (parts.empty() || isTensor(type)) return "";
    return type->is(TypeKind::Struct) ? "{" + parts + "}" : "(" + parts + ")";
}

constexpr const char* onlyBuffers = "seeded buffer contents";

/// Such as `every weights[i] = 0` or `weights[3] = 1`.
std::vector<std::string> changesIn(const Inputs& inputs, const Point& point, const Point& seeded) {
    std::vector<std::string> changes;
    for (const auto& [name, numbers] : point.memory) {
        const Memory& shape = inputs.memory.at(name);
        const Numbers& old = seeded.memory.at(name);
        const size_t width = shape.element.size();
        for (size_t leaf = 0; leaf < width && !shape.isUniform; ++leaf) {
            std::vector<size_t> changed;
            bool isEven = true;
            for (size_t i = leaf; i < std::min(numbers.size(), old.size()); i += width) {
                if (numbers[i] != old[i]) changed.push_back(i);
                isEven &= numbers[i] == numbers[leaf];
            }
            if (isEven && !changed.empty()) {
                changes.push_back(fmt::format("every {}[i]{} = {:.6g}", inputs.shownName(name),
                                              shape.element[leaf].name, numbers[leaf]));
                continue;
            }
            for (const size_t i : changed)
                changes.push_back(
                    fmt::format("{} = {:.6g}", inputs.describe(name, inputs.addressOf(point, name, i)), numbers[i]));
        }
    }
    return changes;
}

}  // namespace

std::string describeChanges(const Inputs& inputs, const Point& point, const std::vector<Point>& seeded) {
    std::optional<std::vector<std::string>> fewest;
    for (const Point& each : seeded) {
        std::vector<std::string> changes = changesIn(inputs, point, each);
        if (!fewest || changes.size() < fewest->size()) fewest = std::move(changes);
    }
    std::string changes;
    for (const std::string& change : fewest.value_or(std::vector<std::string>())) append(changes, change);
    const std::string rest = describePoint(inputs, point);
    return changes.empty() ? rest : rest == onlyBuffers ? changes : rest + ", " + changes;
}

std::string describePoint(const Inputs& inputs, const Point& point) {
    std::string text;
    const auto add = [&](Name name, const Type* type, std::span<const double> numbers) {
        const std::string one = named(name, textOf(type, numbers));
        if (!one.empty()) text += (text.empty() ? "" : ", ") + one;
    };
    for (size_t i = 0; i < point.arguments.size(); ++i) {
        const Inst* parameter = inputs.function()->parameters[i];
        if (parameter->direction != Direction::Out)
            add(parameter->name, autodiff::valueTypeOf(parameter), point.arguments[i]);
    }
    for (const auto& [name, shape] : inputs.memory) {
        if (shape.readAs != nullptr && text.size() < mostCharacters)
            add(Name(name), shape.readAs, point.memory.at(name));
    }
    return text.empty() ? onlyBuffers : text;
}

}  // namespace slanglens::gradcheck
