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

/// Such as `every weights[i] = 0` or `weights[3] = 1`, for one scalar of the buffer's element.
void appendChanges(std::string& list, const Inputs& inputs, const Point& point, const std::vector<Point>& seeded,
                   const std::string& name, size_t leaf) {
    const Numbers& numbers = point.memory.at(name);
    const std::vector<Leaf>& element = inputs.memory.at(name).element;
    std::vector<size_t> changed;
    bool isEven = true;
    for (size_t i = leaf; i < numbers.size(); i += element.size()) {
        const auto isAsSeeded = [&](const Point& each) {
            return i < each.memory.at(name).size() && each.memory.at(name)[i] == numbers[i];
        };
        if (std::ranges::none_of(seeded, isAsSeeded)) changed.push_back(i);
        isEven &= numbers[i] == numbers[leaf];
    }
    if (isEven && !changed.empty())
        return append(list,
                      fmt::format("every {}[i]{} = {:.6g}", inputs.shownName(name), element[leaf].name, numbers[leaf]));
    for (const size_t i : changed)
        append(list, fmt::format("{} = {:.6g}", inputs.describe(name, inputs.addressOf(point, name, i)), numbers[i]));
}

}  // namespace

std::string describeChanges(const Inputs& inputs, const Point& point, const std::vector<Point>& seeded) {
    std::string changes;
    for (const auto& [name, shape] : inputs.memory) {
        for (size_t leaf = 0; leaf < shape.element.size() && !shape.isUniform; ++leaf)
            appendChanges(changes, inputs, point, seeded, name, leaf);
    }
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
