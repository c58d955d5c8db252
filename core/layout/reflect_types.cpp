// Describes types with their layout, in slangc's words.
#include "layout/reflect_types.h"

#include <cmath>

#include "base/target_info.h"
#include "layout/image_format.h"

namespace slanglens::layout {
namespace {

using ir::OpaqueKind;
using ir::Type;
using ir::TypeKind;

std::string scalarTypeName(ScalarKind kind) {
    if (kind == ScalarKind::Bool) return "bool";
    const char* family = isSignedInteger(kind) ? "int" : "uint";
    return fmt::format("{}{}", isFloat(kind) ? "float" : family, bitWidth(kind));
}

/// Without generic arguments, and without the namespaces and types around it.
std::string declaredName(const Type* type) {
    if (ir::findAnnotation(type->annotations, ir::Mark::Padding) != nullptr) return declaredName(type->part(0));
    if (type->is(OpaqueKind::Atomic)) return declaredName(type->element);
    if (type->is(TypeKind::Pointer)) return "Ptr";
    if (type->is(TypeKind::Array)) return "Array";
    if (type->is(TypeKind::Vector)) return "vector";
    if (type->is(TypeKind::Matrix)) return "matrix";
    std::string name;
    int depth = 0;
    for (const char letter : ir::toString(type)) {
        depth += letter == '<' ? 1 : 0;
        if (depth == 0) name += letter;
        if (depth == 0 && letter == '.') name.clear();
        depth -= letter == '>' ? 1 : 0;
    }
    return name;
}

std::string_view opaqueKindName(const Type* type) {
    switch (type->opaque) {
    case OpaqueKind::ConstantBuffer: return "constantBuffer";
    case OpaqueKind::TextureBuffer: return "textureBuffer";
    case OpaqueKind::ParameterBlock: return "parameterBlock";
    case OpaqueKind::SamplerState:
    case OpaqueKind::SamplerComparisonState: return "samplerState";
    case OpaqueKind::PointStream:
    case OpaqueKind::LineStream:
    case OpaqueKind::TriangleStream: return "outputStream";
    default: return isDynamicResource(type) ? "DynamicResource" : isResource(type) ? "resource" : "None";
    }
}

std::string_view baseShapeOf(const Type* resource) {
    constexpr std::array shapes{"texture1D", "texture2D", "texture3D", "textureCube", "textureBuffer"};
    if (resource->is(OpaqueKind::Texture)) return shapes.at(static_cast<size_t>(ir::textureInfo(resource).shape) - 1);
    if (resource->is(OpaqueKind::SubpassInput)) return "subpassInput";
    if (isStructuredBuffer(resource)) return "structuredBuffer";
    return isByteAddressBuffer(resource) ? "byteAddressBuffer" : "accelerationStructure";
}

std::string_view accessOf(const Type* resource) {
    constexpr std::array textureAccesses{"", "readWrite", "rasterOrdered", "write", "feedback"};
    switch (resource->opaque) {
    case OpaqueKind::Texture: return textureAccesses.at(static_cast<size_t>(ir::textureInfo(resource).access));
    case OpaqueKind::AppendStructuredBuffer: return "append";
    case OpaqueKind::ConsumeStructuredBuffer: return "consume";
    case OpaqueKind::RasterizerOrderedStructuredBuffer:
    case OpaqueKind::RasterizerOrderedByteAddressBuffer: return "rasterOrdered";
    default: return isWritable(resource) ? "readWrite" : "";
    }
}

/// What a type takes in an argument buffer of Metal, as slangc counts it.
struct Arguments {
    uint64_t elements = 0;
    uint64_t pointerBytes = 0;
};

Arguments argumentsOf(const Type* type) {
    if (type->is(TypeKind::Pointer)) return {0, 8};
    if (type->is(TypeKind::Matrix)) return {type->count};
    if (type->is(OpaqueKind::DescriptorHandle)) return argumentsOf(type->element);
    if (type->is(OpaqueKind::Texture)) return {ir::textureInfo(type).isCombined ? 2U : 1U};
    if (type->is(TypeKind::Array)) {
        const Arguments each = argumentsOf(type->element);
        const uint64_t count = type->count == ir::unsized ? 1 : type->count;
        return {each.elements * count, each.pointerBytes * count};
    }
    Arguments sum{type->is(TypeKind::Struct) ? 0U : 1U};
    for (const ir::Field& field : type->fields) {
        const Arguments own = argumentsOf(field.type);
        sum = {sum.elements + own.elements, sum.pointerBytes + own.pointerBytes};
    }
    return sum;
}

std::vector<JsonObject> argumentBindings(const Type* contents) {
    const auto [elements, pointerBytes] = argumentsOf(contents);
    std::vector<JsonObject> result;
    if (elements != 0) result.emplace_back().text("kind", "metalArgumentBufferElement").number("index", 0);
    if (elements > 1) result.back().number("count", elements);
    if (pointerBytes != 0) {
        result.emplace_back().text("kind", "uniform").number("offset", 0).number("size", pointerBytes);
        result.back().number("elementStride", 0);
    }
    return result;
}

/// One for each kind of slot, however many of that kind a resource takes. An unsized array of registers is said to be
/// where its elements are, and not to take a space.
std::vector<Binding> slotsOf(const Parameter& parameter) {
    const bool isUnsized = parameter.type->count == ir::unsized && !parameter.parts.empty();
    std::vector<Binding> result;
    for (const Binding& binding : isUnsized ? parameter.parts[0].bindings : parameter.bindings) {
        if (!result.empty() && result.back().slot == binding.slot) {
            result.back().count += binding.count;
        } else {
            result.push_back(binding);
        }
    }
    return result;
}

}  // namespace

JsonObject describeShape(const Type* type) {
    JsonObject json;
    const auto scalar = [&] {
        return JsonObject().text("kind", "scalar").text("scalarType", scalarTypeName(type->scalar));
    };
    switch (type->kind) {
    case TypeKind::Scalar: return scalar();
    case TypeKind::Vector:
        return json.text("kind", "vector").number("elementCount", type->count).object("elementType", scalar());
    case TypeKind::Matrix:
        json.text("kind", "matrix").number("rowCount", type->count).number("columnCount", type->columns);
        return json.object("elementType", scalar());
    case TypeKind::Array:
        return json.text("kind", "array").number("elementCount", type->count == ir::unsized ? 0 : type->count);
    case TypeKind::Struct:
        addUserAttributes(json.text("kind", "struct").text("name", declaredName(type)), &type->annotations);
        return json;
    case TypeKind::Pointer: return json.text("kind", "pointer").text("valueType", declaredName(type->element));
    case TypeKind::Opaque:
        if (type->is(OpaqueKind::Atomic)) return describeShape(type->element);
        if (!type->is(OpaqueKind::DescriptorHandle)) return json.text("kind", opaqueKindName(type));
        json.text("kind", "vector").number("elementCount", 2);
        return json.object("elementType", JsonObject().text("kind", "scalar").text("scalarType", "uint32"));
    default: return json.text("kind", "scalar").text("scalarType", "void");
    }
}

void addBindings(JsonObject& owner, const std::vector<JsonObject>& bindings) {
    if (bindings.size() == 1) owner.object("binding", bindings[0]);
    if (bindings.size() > 1) owner.objects("bindings", bindings);
}

void addUserAttributes(JsonObject& owner, const ir::Annotations* annotations) {
    if (annotations == nullptr) return;
    std::vector<JsonObject> attributes;
    for (const ir::Annotation& annotation : *annotations) {
        if (annotation.kind != AttributeKind::Custom) continue;
        std::vector<std::string> arguments;
        for (const auto& [value, text, global] : std::span(annotation.arguments).subspan(1)) {
            if (value.kind == ScalarKind::Bool)
                arguments.push_back(jsonString(text.text()));
            else if (!isFloat(value.kind))
                arguments.push_back(std::to_string(value.integer()));
            else
                arguments.push_back(std::isfinite(value.real()) ? fmt::format("{:f}", value.real()) : "null");
        }
        attributes.emplace_back().text("name", annotation.arguments[0].text.text()).array("arguments", arguments);
    }
    if (!attributes.empty()) owner.objects("userAttribs", attributes);
}

void addFormat(JsonObject& owner, const Parameter& parameter) {
    const Type* element = innermostElement(parameter.type);
    const std::string format = element->is(OpaqueKind::Texture) ? imageFormatOf(element, parameter.annotations) : "";
    if (!format.empty()) owner.text("format", format);
}

std::string_view TypeReflector::slotName(Slot slot) {
    constexpr std::array<std::string_view, slotCount> names{
        "descriptorTableSlot",    "constantBuffer",          "shaderResource",     "unorderedAccess",
        "samplerState",           "subElementRegisterSpace", "pushConstantBuffer", "shaderRecord",
        "specializationConstant", "inputAttachmentIndex"};
    return names.at(static_cast<size_t>(slot));
}

JsonObject TypeReflector::pointerBinding() {
    return JsonObject().text("kind", "uniform").number("offset", 0).number("size", 8).number("elementStride", 0);
}

JsonObject TypeReflector::binding(const Binding& binding) {
    JsonObject json;
    json.text("kind", slotName(binding.slot));
    if (binding.space != 0) json.number("space", binding.space);
    json.number("index", binding.index);
    if (binding.count == ir::unsized) return json.text("count", "unbounded");
    return binding.count != 1 ? json.number("count", binding.count) : json;
}

std::vector<JsonObject> TypeReflector::bindings(const Parameter& parameter, std::optional<bool> isUsed) {
    std::vector<JsonObject> result;
    if (parameter.isInOuterBuffer()) {
        const TypeLayout layout = layoutOf(parameter.plain, parameter.rules, parameter.matrices);
        const bool hasStride = parameter.plain->is(TypeKind::Array) || parameter.plain->is(TypeKind::Vector) ||
                               parameter.plain->is(OpaqueKind::DescriptorHandle);
        result.emplace_back().text("kind", "uniform").number("offset", parameter.offset).number("size", layout.size);
        result.back().number("elementStride", hasStride ? layout.stride : 0);
    }
    for (const Binding& taken : slotsOf(parameter)) {
        result.push_back(binding(taken));
        if (isUsed) result.back().number("used", *isUsed ? 1 : 0);
    }
    return result;
}

Parameter TypeReflector::fromZero(const Type* type, const Parameter& like) {
    Parameter node;
    node.type = type;
    node.rules = like.rules;
    node.matrices = like.matrices;
    node.followsShifts = like.followsShifts;
    // Where the whole keeps its resources in memory, as an argument buffer does, so do its parts.
    if (like.plain != nullptr && holdsResource(like.plain)) {
        node.plain = type;
        return node;
    }
    if (type == like.type) {
        node.declaration = like.declaration;
        node.annotations = like.annotations;
    }
    Cursor cursor;
    assigner_.assign(node, cursor);
    return node;
}

JsonObject TypeReflector::variable(const Parameter& parameter) {
    JsonObject json;
    json.text("name", parameter.name.text());
    addBindings(json, bindings(parameter));
    addFormat(json, parameter);
    addUserAttributes(json, parameter.annotations);
    return json.object("type", type(fromZero(parameter.type, parameter)));
}

JsonObject TypeReflector::type(const Parameter& node) {
    // Where a resource can lie in memory, a handle is that resource.
    const bool hasPlainResources =
        assigner_.holdsResourcesInMemory() || infoOf(module_.target).uses(TargetInfo::Api::Metal);
    if (node.type->is(OpaqueKind::DescriptorHandle) && hasPlainResources &&
        !infoOf(module_.target).uses(TargetInfo::Api::Native)) {
        Parameter resource = node;
        resource.type = resource.plain = node.type->element;
        return type(resource);
    }
    const bool isGroup = isParameterGroup(node.type) || node.buffer;
    JsonObject json = isGroup && !isParameterGroup(node.type) ? JsonObject().text("kind", "constantBuffer")
                                                              : describeShape(node.type);
    if (isGroup) {
        addGroup(json, node);
    } else if (node.type->is(TypeKind::Struct)) {
        addFields(json, node);
    } else if (node.type->is(TypeKind::Array)) {
        json.object("elementType", type(fromZero(node.type->element, node)));
        if (node.plain != nullptr) json.number("uniformStride", layoutOf(node.plain, node.rules, node.matrices).stride);
    } else if (isResource(node.type) && opaqueKindName(node.type) == "resource") {
        addResource(json, node);
    }
    addSizes(json, node);
    return json;
}

void TypeReflector::addFields(JsonObject& json, const Parameter& node) {
    std::vector<JsonObject> fields;
    for (const Parameter& part : node.parts) fields.push_back(variable(part));
    if (node.parts.empty()) {
        const TypeLayout layout = layoutOf(node.type, node.rules, node.matrices);
        for (const ir::Field& field : node.type->fields) {
            Parameter part = fromZero(field.type, node);
            part.name = field.name;
            part.annotations = &field.annotations;
            part.matrices = matricesOf(field, node.matrices);
            part.offset = layout.offsets[fields.size()];
            fields.push_back(variable(part));
        }
    }
    json.objects("fields", fields);
}

void TypeReflector::addGroup(JsonObject& json, const Parameter& node) {
    Parameter element;
    if (node.parts.empty()) {
        // Its resources are in memory, as in Metal's argument buffers.
        element.type = element.plain = node.type->element;
        element.rules = rulesFor(node.type, module_.target, options_);
        element.matrices = node.matrices;
    } else {
        element = node.parts[0];
    }
    std::vector<JsonObject> own;
    if (node.buffer) own.push_back(binding(*node.buffer));
    if (node.isInOuterBuffer()) own.push_back(pointerBinding());
    if (node.type->is(OpaqueKind::ParameterBlock) && node.binding(Slot::Space) != nullptr)
        own.push_back(binding({Slot::Space}));
    JsonObject container;
    addBindings(container, own);
    JsonObject contents;
    contents.object("type", type(node.parts.empty() ? element : fromZero(element.type, element)));
    const bool isArgumentBuffer =
        infoOf(module_.target).uses(TargetInfo::Api::Metal) && node.type->is(OpaqueKind::ParameterBlock);
    addBindings(contents, isArgumentBuffer ? argumentBindings(element.type) : bindings(element));
    json.object("elementType", type(element))
        .object("containerVarLayout", container)
        .object("elementVarLayout", contents);
}

void TypeReflector::addResource(JsonObject& json, const Parameter& node) {
    const Type* resource = node.type;
    json.text("baseShape", baseShapeOf(resource));
    if (resource->is(OpaqueKind::Texture)) {
        const ir::TextureInfo info = ir::textureInfo(resource);
        if (info.isArray) json.flag("array");
        if (info.isMultisampled) json.flag("multisample");
        if (info.isCombined) json.flag("combined");
    }
    if (resource->is(OpaqueKind::SubpassInput) && resource->arguments.at(0) != 0) json.flag("multisample");
    if (!accessOf(resource).empty()) json.text("access", accessOf(resource));
    if (isStructuredBuffer(resource)) {
        Parameter memory;
        memory.rules = rulesFor(resource, module_.target, options_);
        memory.matrices = module_.matrixLayout;
        json.object("resultType", type(fromZero(resource->element, memory)));
    } else if (resource->element != nullptr) {
        json.object("resultType", describeShape(resource->element));
    }
}

void TypeReflector::addSizes(JsonObject& json, const Parameter& node) {
    std::vector<JsonObject> sizes;
    if (node.isInOuterBuffer()) {
        const TypeLayout layout = layoutOf(node.plain, node.rules, node.matrices);
        sizes.emplace_back().text("kind", "uniform").number("value", layout.size).number("alignment", layout.alignment);
    }
    for (const Binding& taken : slotsOf(node)) {
        JsonObject& size = sizes.emplace_back().text("kind", slotName(taken.slot));
        taken.count == ir::unsized ? size.text("value", "unbounded") : size.number("value", taken.count);
    }
    json.objects("sizes", sizes);
}

}  // namespace slanglens::layout
