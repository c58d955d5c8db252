// A point as a call in Slang.
#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "autodiff/differentials.h"
#include "base/diagnostic.h"
#include "gradcheck/point_text.h"
#include "interp/shapes.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

/// Past this nobody would read it.
constexpr size_t mostNumbers = 256;

std::string literalOf(ScalarKind kind, double number) {
    if (kind == ScalarKind::Bool) return number != 0 ? "true" : "false";
    const std::string digits = isFloat(kind) ? Scalar::ofReal(kind, number).toString() : fmt::format("{:.0f}", number);
    switch (kind) {
    case ScalarKind::Float:
    case ScalarKind::Int32: return digits;
    case ScalarKind::UInt32: return digits + "u";
    case ScalarKind::Half: return digits + "h";
    case ScalarKind::Double: return digits + "l";
    default: return fmt::format("{}({})", scalarName(kind), digits);
    }
}

bool isWritable(const Type* type) {
    if (type->is(TypeKind::Array)) return type->count != unsized && isWritable(type->element);
    if (!type->is(TypeKind::Struct)) return type->isNumeric();
    return type->is(KnownType::None) && std::ranges::all_of(type->fields, isWritable, &Field::type);
}

/// Takes the value's scalars off `numbers`.
std::string valueOf(const Type* type, std::span<const double>& numbers) {
    if (type->is(TypeKind::Scalar)) {
        const double number = numbers.front();
        numbers = numbers.subspan(1);
        return literalOf(type->scalar, number);
    }
    std::string parts;
    for (uint32_t i = 0; i < type->partCount(); ++i) parts += (i > 0 ? ", " : "") + valueOf(type->part(i), numbers);
    return type->is(TypeKind::Array) ? "{" + parts + "}" : fmt::format("{}({})", toString(type), parts);
}

/// Where the last part of a name such as `Layer<a.B>.eval<4>` starts.
size_t lastPartOf(std::string_view name) {
    size_t start = 0;
    int depth = 0;
    for (size_t i = 0; i < name.size() && !name.substr(start).starts_with("operator"); ++i) {
        depth += name[i] == '<' ? 1 : name[i] == '>' ? -1 : 0;
        if (name[i] == '.' && depth == 0) start = i + 1;
    }
    return start;
}

std::string spelt(std::string_view name, const std::string& self, const std::string& arguments) {
    const size_t start = lastPartOf(name);
    const std::string_view last = name.substr(start);
    const std::string_view owner = name.substr(0, start > 0 ? start - 1 : 0);
    if (last.starts_with("operator")) return "";
    if (last.starts_with("__init")) return fmt::format("{}({})", owner, arguments);
    if (self.empty()) return fmt::format("{}({})", name, arguments);
    const std::string_view outer = owner.substr(lastPartOf(owner));
    if (last == "get" && outer == "__subscript") return fmt::format("{}[{}]", self, arguments);
    // A method may be called `get` too, and then its owner is the type.
    if (last == "get" && !self.starts_with(owner)) return fmt::format("{}.{}", self, outer);
    return fmt::format("{}.{}({})", self, last, arguments);
}

}  // namespace

CallText callAt(const Inputs& inputs, const Point& point) {
    std::string self;
    std::string arguments;
    std::string variables;
    for (size_t i = 0; i < point.arguments.size(); ++i) {
        const Inst* parameter = inputs.function()->parameters[i];
        std::span<const double> numbers = point.arguments[i];
        const Type* type = autodiff::valueTypeOf(parameter);
        const bool isIn = parameter->direction == Direction::In;
        if (!isWritable(type) || numbers.size() > mostNumbers || (!isIn && parameter->name == "this")) return {};
        const std::string value = isIn ? valueOf(type, numbers) : parameter->name.str();
        if (!isIn && parameter->direction != Direction::Out)
            variables += fmt::format("{} {} = {}", variables.empty() ? " where" : ",", value, valueOf(type, numbers));
        if (parameter->name == "this")
            self = value;
        else
            arguments += (arguments.empty() ? "" : ", ") + value;
    }
    CallText call{spelt(inputs.function()->name.text(), self, arguments), {}};
    if (call.expression.empty()) return {};
    call.expression += variables;
    for (const auto& [name, shape] : inputs.memory) {
        if (shape.isRead && !shape.isUniform) return {};
        if (shape.readAs == nullptr) continue;
        if (shape.size() > mostNumbers) return {};
        for (size_t i = 0; i < shape.size(); ++i) {
            const Leaf& leaf = shape.element[i];
            call.uniforms.push_back(fmt::format("{}={}", leaf.name, point.memory.at(name)[i]));
        }
    }
    return call;
}

}  // namespace slanglens::gradcheck
