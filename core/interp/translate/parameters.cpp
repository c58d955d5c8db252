#include "interp/translate/parameters.h"

#include <algorithm>
#include <utility>

#include "base/diagnostics/common.h"
#include "interp/tensors.h"
#include "interp/trap.h"

namespace slanglens::interp {

using namespace ir;

namespace {

bool has(const Annotations* annotations, AnnotationKind kind) { return findAnnotation(annotations, kind) != nullptr; }

bool holdsAddress(const Type* type) {
    type = layout::innermostElement(type);
    return type->is(TypeKind::Pointer) || type->is(OpaqueKind::DescriptorHandle) ||
           std::ranges::any_of(type->fields, [](const Field& field) { return holdsAddress(field.type); });
}

}  // namespace

const Type* valueTypeOf(const Inst* inst) {
    return inst->op == Op::Parameter && inst->direction == Direction::In ? inst->type : inst->type->element;
}

std::string joinNames(const std::string& outer, Name inner) {
    return fmt::format("{}{}{}", outer, outer.empty() || inner.empty() ? "" : ".", inner);
}

uint32_t Parameters::add(const Inst* parameter, std::vector<Cell> initial) {
    const Annotations* annotations = parameter->annotations;
    // An entry point's uniforms are push constants.
    const bool isPushed = parameter->op == Op::Parameter || has(annotations, AttributeKind::PushConstant);
    return addBlock({.name = parameter->name.str(),
                     .type = valueTypeOf(parameter),
                     .rules = isPushed ? layout::Rules::Std430 : layout::Rules::Std140,
                     .matrices = has(annotations, Modifier::RowMajor)      ? MatrixLayout::RowMajor
                                 : has(annotations, Modifier::ColumnMajor) ? MatrixLayout::ColumnMajor
                                                                           : module_.matrixLayout,
                     .annotations = annotations,
                     .range = parameter->range},
                    std::move(initial));
}

uint32_t Parameters::addAttribute(const std::string& name, const Type* type, const Annotations* annotations,
                                  SourceRange range) {
    return addBuffer({name, {}, type, type, layout::Rules::Scalar, module_.matrixLayout, false, annotations, range},
                     Input::Kind::Attribute);
}

uint32_t Parameters::addResource(Resource::Kind kind, Input input, const Placement& placement) {
    const bool hasElements = kind != Resource::Kind::Texture && kind != Resource::Kind::Sampler;
    const uint64_t stride = hasElements ? shapes_.strideOf(input.element, placement) : 0;
    if (code_.resources.size() == mostResources) trap(diag::limitExceeded, "the number of resources", mostResources);
    code_.resources.push_back({kind, std::move(input), placement, stride});
    return static_cast<uint32_t>(code_.resources.size() - 1);
}

uint32_t Parameters::addBlock(Input input, std::vector<Cell> initial) {
    input.element = input.type;
    const uint32_t block = addResource(Resource::Kind::Block, input);
    initial.resize(shapes_.leafCount(input.type));
    code_.resources[block].image = std::move(initial);
    firstTensor_ = 0;
    addParts(input, {block, 0});
    return block;
}

uint32_t Parameters::addBuffer(Input input, Input::Kind kind) {
    input.kind = kind;
    code_.inputs.push_back(input);
    const bool holdsBytes = layout::isByteAddressBuffer(input.type);
    return addResource(Resource::Kind::Buffer, input,
                       holdsBytes ? inBytes(input.rules, input.matrices) : shapes_.heldAs(input.rules, input.matrices));
}

uint32_t Parameters::addOpaque(Input input) {
    const Type* type = input.type;
    input.element = layout::isByteAddressBuffer(type) ? module_.uintType() : type->element;
    input.isWritable = layout::isWritable(type);
    if (type->is(OpaqueKind::Texture) || type->is(OpaqueKind::SamplerState) ||
        type->is(OpaqueKind::SamplerComparisonState)) {
        input.kind = type->is(OpaqueKind::Texture) ? Input::Kind::Texture : Input::Kind::Sampler;
        code_.inputs.push_back(input);
        return addResource(type->is(OpaqueKind::Texture) ? Resource::Kind::Texture : Resource::Kind::Sampler, input);
    }
    if (!layout::isParameterGroup(type) && !layout::isStructuredBuffer(type) && !layout::isByteAddressBuffer(type))
        return 0;
    input.rules = layout::rulesFor(type, Target::Interpreter);
    if (layout::isParameterGroup(type)) {
        if (input.rules == layout::Rules::Std140 && has(input.annotations, AttributeKind::PushConstant))
            input.rules = layout::Rules::Std430;
        input.type = type->element;
        return addBlock(input);
    }
    const uint32_t buffer = addBuffer(input, Input::Kind::Buffer);
    if (layout::isStructuredBuffer(type) && input.isWritable) {
        const uint32_t counter = addResource(Resource::Kind::Counter,
                                             {.name = input.name + "_counter",
                                              .type = module_.intType(),
                                              .element = module_.intType(),
                                              .isWritable = true},
                                             inBytes(layout::Rules::Scalar, input.matrices));
        code_.resources[buffer].counter = counter;
    }
    return buffer;
}

Input Parameters::partOf(const Input& whole, size_t index) const {
    Input part = whole;
    part.type = part.element = whole.type->part(index);
    if (!whole.type->is(TypeKind::Struct)) {
        part.name = fmt::format("{}[{}]", whole.name, index);
        return part;
    }
    const Field& field = whole.type->fields[index];
    part.name = joinNames(whole.name, field.name);
    part.matrices = layout::matricesOf(field, whole.matrices);
    part.annotations = &field.annotations;
    part.range = field.range;
    return part;
}

void Parameters::addParts(const Input& input, Site site) {
    const Type* type = input.type;
    const auto put = [&](Cell value) { code_.resources[site.block].image[site.cell] = value; };
    // A call gets pointers and descriptors as plain numbers.
    const bool bindsAddresses = !code_.isCall();
    if (type->is(TypeKind::Opaque) && holdsOpaque(type) && !type->is(OpaqueKind::CoopVec)) return put(addOpaque(input));
    if (bindsAddresses && findSystemValue(semanticIn(input.annotations)) != SystemValue::None) return;
    if (bindsAddresses && type->is(TypeKind::Pointer)) {
        Input target = input;
        target.element = type->element->is(TypeKind::Void) ? module_.scalarType(ScalarKind::UInt8) : type->element;
        target.rules = layout::Rules::Scalar;
        target.isWritable = true;
        return put(Cell{addBuffer(target, Input::Kind::Buffer)} << handleShift);
    }
    if (bindsAddresses && type->is(OpaqueKind::DescriptorHandle)) {
        Input target = input;
        target.type = type->element;
        return put(directDescriptor | addOpaque(target));
    }
    if (bindsAddresses && tensorFieldsOf(type) != nullptr) return addTensor(input, site);
    // `DiffTensorView.diff` only wraps its tensor, which takes its name.
    if (bindsAddresses && type->fields.size() == 1 && firstTensor_ != 0 && tensorFieldsOf(type->part(0)) != nullptr) {
        Input inner = partOf(input, 0);
        inner.name = input.name;
        return addTensor(inner, site);
    }
    const auto isNumber = [](const Leaf& leaf) { return leaf.role == Leaf::Role::Number; };
    if (std::ranges::any_of(shapes_.leavesOf(layout::innermostElement(type)), isNumber)) {
        code_.uniforms.push_back({code_.inputs.size(), site.block, site.cell});
        code_.inputs.push_back(input);
        code_.inputs.back().kind = Input::Kind::Uniform;
    }
    const bool isStruct = type->is(TypeKind::Struct);
    if (!isStruct && !(type->is(TypeKind::Array) && (holdsOpaque(type) || holdsAddress(type)))) return;
    const uint32_t outer = std::exchange(firstTensor_, 0);
    for (size_t index = 0; index < (isStruct ? type->fields.size() : lengthOf(type)); ++index)
        addParts(partOf(input, index), {site.block, site.cell + shapes_.firstLeafOf(type, index)});
    firstTensor_ = outer;
}

void Parameters::addTensor(const Input& input, Site site) {
    const Type* type = input.type;
    const TensorFields& fields = *tensorFieldsOf(type);
    const auto cellOfField = [&](std::string_view name) {
        const auto field = std::ranges::find_if(type->fields, [&](const Field& each) { return each.name == name; });
        return site.cell + shapes_.firstLeafOf(type, static_cast<size_t>(field - type->fields.begin()));
    };
    const Type* data = fieldType(type, fields.data);
    const bool isDescriptor = data->is(OpaqueKind::DescriptorHandle);
    if (isDescriptor) data = data->element;
    const bool isPointer = data->is(TypeKind::Pointer);
    if (!isPointer && !layout::isStructuredBuffer(data)) return;
    // A view's strides count bytes, and SlangPy's elements.
    const bool isView = fieldType(type, fields.dimensions) != nullptr;
    Input target = input;
    target.element = type->tensorElement != nullptr ? type->tensorElement : data->element;
    target.rules = layout::rulesFor(data, Target::Interpreter);
    target.isWritable = isPointer || layout::isWritable(data);
    const uint32_t buffer = addBuffer(target, Input::Kind::Tensor);
    const Resource& resource = code_.resources[buffer];
    code_.resources[site.block].image[cellOfField(fields.data)] = isPointer      ? Cell{buffer} << handleShift
                                                                  : isDescriptor ? directDescriptor | buffer
                                                                                 : buffer;
    const uint64_t byteStride = shapes_.strideOf(module_.scalarType(ScalarKind::UInt8), resource.placement);
    code_.tensors.push_back({buffer, site.block, cellOfField(fields.extents), cellOfField(fields.strides),
                             isView ? std::optional(cellOfField(fields.dimensions)) : std::nullopt,
                             std::min(fieldType(type, fields.extents)->count, fieldType(type, fields.strides)->count),
                             isView ? resource.stride / byteStride : 1, firstTensor_});
    if (firstTensor_ == 0) firstTensor_ = buffer;
}

}  // namespace slanglens::interp
