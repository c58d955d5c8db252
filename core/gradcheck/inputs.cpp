#include "gradcheck/inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <set>
#include <span>
#include <tuple>

#include "autodiff/differentials.h"
#include "base/diagnostic.h"
#include "gradcheck/wrappers.h"
#include "interp/shapes.h"
#include "layout/type_layout.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

constexpr size_t smallLength = 64;
constexpr size_t largeLength = 1024;

/// Lowering makes an interface value a tag, and a field for each type that it may hold.
bool isTag(const Type* owner, const Field& field) {
    return owner->is(KnownType::InterfaceValue) && &field == owner->fields.data();
}

/// The leaves are those of the field.
void giveRoles(const Type* owner, const Field& field, std::span<Leaf> leaves) {
    const auto give = [&](Role role, double value) {
        for (Leaf& leaf : leaves) std::tie(leaf.role, leaf.value) = std::pair(role, value);
    };
    if (isTag(owner, field)) return give(Role::Tag, 0);
    // The value of an empty `Optional` is no input, and has no derivative to compare.
    if (owner->is(KnownType::Optional) && &field == &owner->fields.back())
        return give(owner->differential != nullptr ? Role::Fixed : Role::Size, 1);
    switch (tensorPartOf(owner, field)) {
    case TensorPart::Extents: return give(Role::Size, tensorExtent);
    case TensorPart::Dimensions: return give(Role::Size, 2);
    case TensorPart::Offset: return give(Role::Fixed, 0);
    case TensorPart::Strides:
        give(Role::Stride, 0);
        for (size_t i = 0; i < leaves.size(); ++i) leaves[i].value = static_cast<double>(i);
        return;
    case TensorPart::None: return;
    }
}

void addLeaves(Module& module, const Type* type, const std::string& name, int derivative, std::vector<Leaf>& leaves) {
    const Type* differential = derivative >= 0 ? module.differentialOf(type) : nullptr;
    const auto sizeOf = [&](const Type* part) { return static_cast<int>(leavesOf(module, part, "", false).size()); };
    if (type->is(TypeKind::Scalar)) {
        leaves.push_back({name, type->scalar, differential != nullptr ? derivative : -1});
    } else if (type->is(TypeKind::Pointer) || type->is(OpaqueKind::DescriptorHandle)) {
        leaves.push_back({name, ScalarKind::UIntPtr, -1, Role::Fixed});
    } else if (type->is(OpaqueKind::Atomic)) {
        addLeaves(module, type->element, name, -1, leaves);
    } else if (isSequence(type)) {
        const size_t first = leaves.size();
        const int step = differential != nullptr ? sizeOf(differential->element) : 0;
        for (uint32_t i = 0; i < interp::lengthOf(type); ++i) {
            const bool isComponent = type->is(TypeKind::Vector) && type->count <= 4 && !name.ends_with(']');
            addLeaves(module, type->element, isComponent ? name + '.' + "xyzw"[i] : fmt::format("{}[{}]", name, i),
                      differential != nullptr ? derivative + static_cast<int>(i) * step : -1, leaves);
        }
        if (type->is(TypeKind::Vector)) leaves[first].vectorLength = type->count;
    }
    for (const Field& field : type->fields) {
        int start = differential != nullptr && field.derivative >= 0 ? derivative : -1;
        for (int i = 0; start >= 0 && i < field.derivative; ++i) start += sizeOf(differential->part(i));
        const size_t first = leaves.size();
        addLeaves(module, field.type, fmt::format("{}.{}", name, field.name), start, leaves);
        giveRoles(type, field, std::span(leaves).subspan(first));
    }
}

double strideOf(double dimension, Room room) {
    // Code indexes past the extents where it knows a tensor's shape, most often in the second dimension.
    constexpr std::array<double, 5> wideStrides{1, 4, 72, 288, 864};
    const auto index = static_cast<size_t>(dimension);
    return room == Room::Large && index < wideStrides.size() ? wideStrides[index] : std::pow(tensorExtent, dimension);
}

double drawIn(std::mt19937_64& random, Range range, bool isWhole, int round) {
    if (isWhole) return std::min(range.high, std::floor(drawBetween(random, range.low, range.high + 1)));
    // Over several powers of ten, even draws would all be in the last.
    const bool isWide = range.low > 0 && range.high > 100 * range.low && round % 2 == 1;
    const double value = isWide ? std::exp(drawBetween(random, std::log(range.low), std::log(range.high)))
                                : drawBetween(random, range.low, range.high);
    return std::clamp<double>(static_cast<float>(value), range.low, range.high);
}

}  // namespace

bool isSequence(const Type* type) {
    return type->is(TypeKind::Vector) || type->is(TypeKind::Matrix) || type->is(TypeKind::Array) ||
           type->is(OpaqueKind::CoopVec);
}

std::vector<Leaf> leavesOf(Module& module, const Type* type, const std::string& name, bool isDifferentiable) {
    std::vector<Leaf> leaves;
    addLeaves(module, type, name, isDifferentiable && !autodiff::isPointerLike(type) ? 0 : -1, leaves);
    return leaves;
}

Inputs::Inputs(Module& module, Function* function, Room room, const Statements& statements, const Given* given)
    : result(leavesOf(module, function->result, "the result", function->isResultDifferentiable)),
      module_(module),
      function_(function),
      room_(room) {
    findComparedConstants(function);
    for (const Inst* parameter : function->parameters) {
        const Type* type = autodiff::valueTypeOf(parameter);
        const std::string name = parameter->name.str();
        parameters.push_back(leavesOf(module, type, name, parameter->isDifferentiable));
        findMemory(type, name);
        if (parameter->isDifferentiable && autodiff::isPointerLike(type))
            findMemory(module.differentialOf(type), name + ".d");
    }
    for (const Inst* global : module.globals) {
        if (global->type->space != AddressSpace::Uniform || global->operandCount() > 0) continue;
        const Type* type = global->type->element;
        const bool isGroup = type->is(OpaqueKind::ConstantBuffer) || type->is(OpaqueKind::ParameterBlock);
        const std::string name = global->name.str();
        Memory uniform{leavesOf(module, isGroup ? type->element : type, name, false), 1, false, true};
        if (usedGlobals_.contains(global)) uniform.readAs = isGroup ? type->element : type;
        if (uniform.size() > 0) memory[name] = std::move(uniform);
        findMemory(type, name);
        for (auto each = memory.lower_bound(name); each != memory.end() && each->first.starts_with(name); ++each) {
            const char next = each->first.c_str()[name.size()];
            if (next == '\0' || next == '.' || next == '[') each->second.isRead = usedGlobals_.contains(global);
        }
    }
    for (const Statement& statement : statements) state(statement);
    if (given != nullptr) take(*given);
}

void Inputs::findMemory(const Type* type, const std::string& name, const Type* owner) {
    const bool holdsBytes = layout::isByteAddressBuffer(type);
    if (holdsBytes || layout::isStructuredBuffer(type) || type->is(TypeKind::Pointer)) {
        hasPointers_ |= type->is(TypeKind::Pointer);
        Memory buffer{
            leavesOf(module_, holdsBytes ? module_.floatType() : boundElementOf(module_, type, owner), "", false),
            room_ == Room::Small ? smallLength : largeLength, holdsBytes};
        if (buffer.size() > 0) memory[name] = std::move(buffer);
    } else if (type->is(OpaqueKind::ConstantBuffer) || type->is(OpaqueKind::ParameterBlock)) {
        findMemory(type->element, name);
    } else if (type->is(TypeKind::Array) && !type->element->isNumeric()) {
        for (uint32_t i = 0; i < interp::lengthOf(type); ++i) findMemory(type->element, fmt::format("{}[{}]", name, i));
    }
    if (isTensor(type)) tensors.push_back(name);
    if (isTensorLayout(type)) layouts.push_back(name);
    for (const GradientBuffer& pair : gradientBuffersOf(type))
        tensorGradients.push_back({name + pair.values, name + pair.gradients, pair.isOnlyRead});
    for (const Field& field : type->fields)
        findMemory(field.type, fmt::format("{}{}{}", name, name.empty() ? "" : ".", field.name), type);
}

void Inputs::findComparedConstants(Function* function) {
    std::set<int64_t> found;
    for (const Function* reached : reachableFunctions({&function, 1})) {
        for (const Inst* inst : allInsts(reached->body)) {
            for (const Region* region : inst->regions) found.insert(region->labels.begin(), region->labels.end());
            for (const Inst* operand : inst->operands()) {
                if (operand->op == Op::Global) usedGlobals_.insert(operand);
            }
            const bool isOrder =
                isOrdering(inst->op) || inst->op == Op::Min || inst->op == Op::Max || inst->op == Op::Clamp;
            for (const Inst* operand : isOrder ? inst->operands() : Insts()) {
                const double size =
                    operand->op == Op::Constant && operand->type->hasFloats() ? std::abs(operand->value.real()) : 0;
                // Beyond these it guards against zero or overflow, where a rule may well differ.
                if (size >= 0.01 && size <= 100) thresholds_.push_back(operand->value.real());
            }
            if (inst->op != Op::Equal && inst->op != Op::NotEqual) continue;
            if (const std::optional<int64_t> value = constantInteger(inst->operand(1))) found.insert(*value);
        }
    }
    for (const int64_t value : found) {
        if (value > 0 && value < static_cast<int64_t>(smallLength)) compared_.push_back(static_cast<double>(value));
    }
}

double Inputs::drawLeaf(std::mt19937_64& random, const Leaf& leaf, int round, Integers integers) const {
    if (leaf.range) return drawIn(random, *leaf.range, !isFloat(leaf.kind), round);
    constexpr std::array<std::pair<double, double>, 5> ranges{{{0.1, 0.9}, {-2.5, 2.5}, {1.1, 4}, {-1, 1}, {-12, 12}}};
    auto [low, high] = ranges[round % ranges.size()];
    if (round % 3 == 2 && !thresholds_.empty() && isFloat(leaf.kind) && random() % 4 != 0) {
        const double threshold = thresholds_[random() % thresholds_.size()];
        low = 0.6 * threshold;
        high = 1.4 * threshold;
    }
    // Values that `float` holds exactly lose nothing in a byte address buffer.
    if (isFloat(leaf.kind)) return std::round(4096 * drawBetween(random, low, high)) / 4096;
    if (leaf.role == Role::Stride) return strideOf(leaf.value, room_);
    if (leaf.role == Role::Size || leaf.role == Role::Fixed) return leaf.value;
    if (leaf.kind == ScalarKind::Bool) return static_cast<double>(random() % 2);
    // An interface value's tag must be one of those that its dispatch tests for.
    const bool isTag = leaf.role == Role::Tag;
    if (isTag && (compared_.empty() || round % 2 == 0)) return static_cast<double>(1 + random() % (1 + round % 3));
    if (isTag || (integers == Integers::Compared && !compared_.empty() && random() % 2 == 0))
        return compared_[random() % compared_.size()];
    if (integers == Integers::Zero || integers == Integers::Counting) return integers == Integers::Zero ? 0 : 1;
    return static_cast<double>(integers == Integers::Positive ? 1 + random() % 2 : random() % 3);
}

Point Inputs::draw(std::mt19937_64& random, int round, Integers integers) const {
    Point point;
    for (const std::vector<Leaf>& leaves : parameters) {
        Numbers& numbers = point.arguments.emplace_back();
        for (const Leaf& leaf : leaves) numbers.push_back(drawLeaf(random, leaf, round, integers));
    }
    for (const auto& [name, shape] : memory) {
        Numbers& numbers = point.memory[name] = shape.given;
        for (size_t i = numbers.size(); i < shape.size(); ++i) {
            const Leaf& leaf = shape.element[i % shape.element.size()];
            const bool counts = integers == Integers::Counting && !shape.isUniform && isFreeInteger(leaf);
            numbers.push_back(counts ? static_cast<double>(i % smallLength) : drawLeaf(random, leaf, round, integers));
        }
    }
    normalize(point);
    return point;
}

void Inputs::addFarElement(Point& point, const std::string& name, uint64_t index, std::mt19937_64& random, int round,
                           Integers integers) const {
    point.farIndices[name].push_back(index);
    for (const Leaf& leaf : memory.at(name).element)
        point.memory[name].push_back(drawLeaf(random, leaf, round, integers));
}

uint64_t Inputs::addressOf(const Point& point, const std::string& name, size_t position) const {
    const Memory& shape = memory.at(name);
    const size_t width = shape.element.size();
    if (position < shape.size()) return position;
    return point.farIndices.at(name)[position / width - shape.length] * width + position % width;
}

std::string Inputs::describe(const std::string& name, uint64_t address) const {
    const std::vector<Leaf>& element = memory.at(name).element;
    return fmt::format("{}[{}]{}", shownName(name), address / element.size(), element[address % element.size()].name);
}

bool Inputs::hasPointersOrStrides() const {
    const auto hasStride = [](const std::vector<Leaf>& leaves) {
        return std::ranges::any_of(leaves,
                                   [](const Leaf& leaf) { return leaf.role == Role::Stride && leaf.value > 0; });
    };
    return hasPointers_ || std::any_of(parameters.begin(), parameters.end(), hasStride) ||
           std::any_of(memory.begin(), memory.end(), [&](const auto& each) { return hasStride(each.second.element); });
}

std::vector<const Leaf*> Inputs::given() const {
    std::vector<const Leaf*> leaves;
    for (size_t i = 0; i < parameters.size(); ++i) {
        if (function_->parameters[i]->direction == Direction::Out) continue;
        for (const Leaf& leaf : parameters[i]) leaves.push_back(&leaf);
    }
    return leaves;
}

void Inputs::assign(Point& point, const Numbers& numbers) const {
    auto next = numbers.begin();
    for (size_t i = 0; i < parameters.size(); ++i) {
        if (function_->parameters[i]->direction == Direction::Out) continue;
        for (double& number : point.arguments[i]) number = *next++;
    }
}

bool Inputs::isTensorPair(const std::string& values, const std::string& gradients) const {
    return std::ranges::any_of(tensorGradients, [&](const GradientBuffer& pair) {
        return pair.values == values && pair.gradients == gradients;
    });
}

std::string Inputs::shownName(const std::string& buffer) const {
    const size_t dot = buffer.rfind('.');
    const bool isData = std::find(tensors.begin(), tensors.end(), buffer.substr(0, dot)) != tensors.end();
    return isData ? buffer.substr(0, dot) : buffer;
}

std::vector<Numbers> Point::zeroTangents() const {
    std::vector<Numbers> zeros;
    zeros.reserve(arguments.size());
    for (const Numbers& argument : arguments) zeros.emplace_back(argument.size());
    return zeros;
}

bool isFreeInteger(const Leaf& leaf) {
    return !isFloat(leaf.kind) && leaf.kind != ScalarKind::Bool && leaf.role == Role::Free && !leaf.range;
}

double drawBetween(std::mt19937_64& random, double low, double high) {
    return low + (high - low) * std::ldexp(static_cast<double>(random() >> 11U), -53);
}

Numbers numbersIn(const std::string& text) {
    Numbers numbers;
    for (const char* at = text.c_str(); *at != '\0';) {
        const char* start = at;
        if (std::isalpha(static_cast<unsigned char>(*at)) != 0 || *at == '_') {
            while (std::isalnum(static_cast<unsigned char>(*at)) != 0 || *at == '_') ++at;
            const std::string_view word(start, static_cast<size_t>(at - start));
            if (word == "true" || word == "false") numbers.push_back(word == "true" ? 1 : 0);
            continue;
        }
        char* end = nullptr;
        const double number = std::isspace(static_cast<unsigned char>(*at)) != 0 ? 0 : std::strtod(start, &end);
        if (end != nullptr && end != start) numbers.push_back(number);
        at = end != nullptr && end != start ? end : at + 1;
    }
    return numbers;
}

}  // namespace slanglens::gradcheck
