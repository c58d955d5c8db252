#include "server/run/device_layout.h"

namespace slanglens::server {
namespace {

using Kind = interp::Input::Kind;
using ir::OpaqueKind;
using ir::TypeKind;
using layout::Parameter;

/// How many elements an array of resources has when its type does not say.
constexpr uint32_t unsizedLength = 16;

bool holdsPointer(const ir::Type* type) {
    type = layout::innermostElement(type);
    return type->is(TypeKind::Pointer) ||
           std::ranges::any_of(type->fields, [](const ir::Field& field) { return holdsPointer(field.type); });
}

interp::Input inputOf(const Parameter& parameter) {
    return {.type = parameter.type,
            .element = parameter.plain,
            .rules = parameter.rules,
            .matrices = parameter.matrices,
            .annotations = parameter.annotations,
            .range = parameter.range};
}

const ir::Type* wordType() {
    static const ir::Type type{.kind = TypeKind::Scalar, .scalar = ScalarKind::UInt32};
    return &type;
}

}  // namespace

DeviceLayout::Site DeviceLayout::Site::field(Name field, uint64_t at) const {
    return {name.empty() ? field.str() : name + "." + field.str(), block, offset + at};
}

DeviceLayout::Site DeviceLayout::Site::element(uint32_t index, uint64_t stride) const {
    return {fmt::format("{}[{}]", name, index), block, offset + index * stride};
}

DeviceLayout::DeviceLayout(const layout::ProgramLayout& program) {
    addScope(program.globals);
    for (const layout::Scope& scope : program.entryPoints) addScope(scope);
}

void DeviceLayout::addScope(const layout::Scope& scope) {
    Site site;
    if (scope.buffer) site.block = addBlock(*scope.buffer);
    for (const Parameter& parameter : scope.parameters) add(parameter, site.field(parameter.name, parameter.offset));
}

size_t DeviceLayout::addBlock(const layout::Binding& binding) {
    if (binding.slot == layout::Slot::PushConstant)
        pushBlock = blocks.size();
    else
        descriptors[{binding.space, binding.index}].push_back({Descriptor::Source::Block, blocks.size()});
    blocks.push_back(0);
    return blocks.size() - 1;
}

void DeviceLayout::add(const Parameter& parameter, const Site& site) {
    if (const layout::Binding* id = parameter.binding(layout::Slot::SpecializationConstant)) {
        constants[id->index] = inputs.size();
        inputs.emplace_back(ShaderInput{inputOf(parameter)}).name = site.name;
    } else if (parameter.buffer || layout::isParameterGroup(parameter.type)) {
        add(parameter.parts.at(0), {site.name, parameter.buffer ? addBlock(*parameter.buffer) : 0});
    } else if (layout::isResource(parameter.type)) {
        addResource(parameter, site.name);
    } else if (parameter.plain != nullptr) {
        addPlain(inputOf(parameter), site, parameter.parts.empty());
    }
    if (parameter.buffer || parameter.parts.empty() || layout::isResource(parameter.type)) return;
    if (!parameter.type->is(TypeKind::Array)) {
        for (const Parameter& part : parameter.parts) add(part, site.field(part.name, part.offset));
        return;
    }
    const uint64_t stride =
        parameter.plain != nullptr ? layout::layoutOf(parameter.plain, parameter.rules, parameter.matrices).stride : 0;
    const uint32_t count = parameter.type->count == ir::unsized ? unsizedLength : parameter.type->count;
    for (uint32_t index = 0; index < count; ++index) add(parameter.parts[0], site.element(index, stride));
}

void DeviceLayout::addResource(const Parameter& parameter, const std::string& name) {
    const ir::Type* type = parameter.type;
    interp::Input input = inputOf(parameter);
    input.name = name;
    input.element = layout::isByteAddressBuffer(type) ? wordType() : type->element;
    input.isWritable = layout::isWritable(type);
    if (layout::isStructuredBuffer(type) || layout::isByteAddressBuffer(type)) {
        input.kind = Kind::Buffer;
        input.rules = layout::rulesFor(type, Target::Spirv);
    } else if (type->is(OpaqueKind::Texture)) {
        input.kind = Kind::Texture;
    } else if (type->is(OpaqueKind::SamplerState) || type->is(OpaqueKind::SamplerComparisonState)) {
        input.kind = Kind::Sampler;
    } else {
        return;
    }
    auto source = Descriptor::Source::Input;
    for (const layout::Binding& binding : parameter.bindings) {
        descriptors[{binding.space, binding.index}].push_back({source, inputs.size()});
        source = Descriptor::Source::CounterOfInput;
    }
    inputs.push_back({input});
}

void DeviceLayout::addPlain(interp::Input input, const Site& site, bool withParts) {
    const ir::Type* type = input.element;
    const layout::TypeLayout shape = layout::layoutOf(type, input.rules, input.matrices);
    blocks[site.block] = std::max(blocks[site.block], (site.offset + shape.size + 15) / 16 * 16);
    input.name = site.name;
    data.push_back({inputs.size(), site.block, site.offset});
    inputs.push_back({input});
    if (type->is(TypeKind::Pointer)) {
        ShaderInput& target = inputs.back();
        target.kind = Kind::Buffer;
        target.element = type->element->is(TypeKind::Void) ? wordType() : type->element;
        target.rules = layout::rulesFor(type, Target::Spirv);
        target.isWritable = true;
    }
    for (size_t index = 0; withParts && index < type->fields.size(); ++index) {
        const ir::Field& field = type->fields[index];
        interp::Input part = input;
        part.type = part.element = field.type;
        part.matrices = layout::matricesOf(field, input.matrices);
        part.annotations = &field.annotations;
        addPlain(part, site.field(field.name, shape.offsets[index]), true);
    }
    if (!withParts || !type->is(TypeKind::Array) || !holdsPointer(type)) return;
    input.type = input.element = type->element;
    for (uint32_t index = 0; index < type->count; ++index) addPlain(input, site.element(index, shape.stride), true);
}

}  // namespace slanglens::server
