#include "gradcheck/given.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "autodiff/differentials.h"
#include "gradcheck/inputs.h"
#include "gradcheck/wrappers.h"
#include "interp/shapes.h"

namespace slanglens::gradcheck {

using namespace ir;
using interp::Input;

namespace {

bool isBlock(const Type* type) { return type->is(OpaqueKind::ConstantBuffer) || type->is(OpaqueKind::ParameterBlock); }

/// Names the inputs as a run does.
class Lister {
public:
    explicit Lister(Module& module) : module_(module) {}

    /// `place` is where its numbers are, if they can be given.
    void add(Input input, std::optional<Given::Part> place) {
        const Type* type = input.element = input.type;
        if (isTensor(type)) return list(input, Input::Kind::Tensor);
        if (type->is(OpaqueKind::SamplerState) || type->is(OpaqueKind::SamplerComparisonState))
            return list(input, Input::Kind::Sampler);
        const bool holdsBytes = layout::isByteAddressBuffer(type);
        if (holdsBytes || layout::isStructuredBuffer(type) || type->is(TypeKind::Pointer) ||
            type->is(OpaqueKind::Texture)) {
            input.element = holdsBytes ? module_.uintType() : type->element;
            input.isWritable = layout::isWritable(type);
            if (type->is(OpaqueKind::Texture)) return list(input, Input::Kind::Texture);
            if (!holdsBytes) input.element = boundElementOf(module_, type, nullptr);
            input.rules =
                type->is(TypeKind::Pointer) ? layout::Rules::Scalar : layout::rulesFor(type, Target::Interpreter);
            if (countOf(input.element) > 0) list(input, Input::Kind::Buffer);
            return;
        }
        if (isBlock(type)) {
            input.type = type->element;
            return add(input, {});
        }
        if (place && countOf(type) > 0) list(input, Input::Kind::Uniform, *place);
        const bool hasElements = type->is(TypeKind::Array) && layout::holdsResource(type);
        for (size_t index = 0; index < (hasElements ? interp::lengthOf(type) : type->fields.size()); ++index) {
            add(partOf(input, index), place);
            if (place) place->first += countOf(type->part(index));
        }
    }

    size_t countOf(const Type* type) const { return leavesOf(module_, type, "", false).size(); }

    std::vector<Input> inputs;
    /// For each of those.
    std::vector<Given::Part> places;

private:
    void list(Input input, Input::Kind kind, const Given::Part& place = {}) {
        input.kind = kind;
        inputs.push_back(std::move(input));
        places.push_back(place);
    }

    static Input partOf(Input input, size_t index) {
        const Type* whole = input.type;
        input.type = whole->part(index);
        if (whole->is(TypeKind::Array)) {
            input.name += fmt::format("[{}]", index);
            return input;
        }
        const Field& field = whole->fields[index];
        input.name += (input.name.empty() ? "" : ".") + field.name.str();
        input.matrices = layout::matricesOf(field, input.matrices);
        input.annotations = &field.annotations;
        return input;
    }

    Module& module_;
};

void addInputs(Lister& lister, const Module& module, const Function* function, bool withArguments) {
    const auto inputFor = [&](const Inst* inst, const Type* type, layout::Rules rules) {
        return Input{.name = inst->name.str(),
                     .type = type,
                     .rules = rules,
                     .matrices = module.matrixLayout,
                     .annotations = inst->annotations};
    };
    for (const Inst* global : module.globals) {
        if (global->type->space != AddressSpace::Uniform || global->operandCount() > 0) continue;
        const Type* type = global->type->element;
        lister.add(inputFor(global, isBlock(type) ? type->element : type, layout::Rules::Std140),
                   Given::Part{global->name.str()});
    }
    for (size_t index = 0; index < function->parameters.size(); ++index) {
        const Inst* parameter = function->parameters[index];
        if (parameter->direction == Direction::Out) continue;
        lister.add(inputFor(parameter, autodiff::valueTypeOf(parameter), layout::Rules::Std430),
                   withArguments ? std::optional(Given::Part{{}, index}) : std::nullopt);
    }
}

std::optional<Numbers> numbersFor(const Input& input, const interp::Bindings& bindings) {
    const auto uniform = bindings.uniforms.find(input.name);
    const auto buffer = bindings.buffers.find(input.name);
    if (uniform == bindings.uniforms.end() && buffer == bindings.buffers.end()) return {};
    Numbers numbers;
    for (const Scalar& value :
         uniform != bindings.uniforms.end() ? uniform->second : interp::unpack(input, buffer->second.bytes)) {
        numbers.push_back(layout::isByteAddressBuffer(input.type)
                              ? std::bit_cast<float>(static_cast<uint32_t>(value.bits()))
                              : value.real());
    }
    return numbers;
}

}  // namespace

Given findGiven(Module& module, const Function* function, bool withArguments, const Supplier& supply) {
    Given given;
    if (!supply) return given;
    Lister lister(module);
    addInputs(lister, module, function, withArguments);
    supply(lister.inputs, given.bindings);
    for (size_t index = 0; index < lister.inputs.size(); ++index) {
        const Input& input = lister.inputs[index];
        std::optional<Numbers> numbers = numbersFor(input, given.bindings);
        if (numbers && input.kind == Input::Kind::Buffer) {
            const size_t width = lister.countOf(input.element);
            numbers->resize(std::max<size_t>((numbers->size() + width - 1) / width, 1) * width);
            given.buffers[input.name] = std::move(*numbers);
            given.assumptions.push_back(fmt::format("'{}' is as given, and seeded past its end", input.name));
            continue;
        }
        if (numbers) {
            numbers->resize(lister.countOf(input.element));
            given.parts.emplace_back(lister.places[index]).numbers = std::move(*numbers);
        }
        if (numbers || given.bindings.textures.contains(input.name))
            given.assumptions.push_back(fmt::format("'{}' is as given", input.name));
    }
    return given;
}

}  // namespace slanglens::gradcheck
