// Flattens varying values, and gives each leaf a location or a system value.
#include "legalize/ports.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "base/diagnostics/common.h"
#include "base/diagnostics/legalize.h"
#include "base/diagnostics/varyings.h"
#include "base/semantic_name.h"
#include "base/target_info.h"

namespace slanglens::legalize {
namespace {

using ir::AddressSpace;
using ir::Builder;
using ir::Inst;
using ir::Type;
using ir::TypeKind;

/// The parts of a value do not inherit these.
bool isOwnPlace(const ir::Annotation& annotation) {
    return annotation.kind == SemanticKind::Named || annotation.kind == AttributeKind::Location;
}

/// Only the innermost of these holds.
bool isInterpolationMode(const ir::Annotation& annotation) {
    using enum Modifier;
    constexpr std::array modes{Linear, NoInterpolation, NoPerspective, Centroid, Sample, PerVertex};
    return std::ranges::any_of(modes, [&](Modifier mode) { return annotation.kind == mode; });
}

constexpr uint32_t scalarLimit = 65'536;

/// Not an integer, which nested arrays could overflow.
double scalarsAtAnyDepth(const Type* type) {
    if (type->is(TypeKind::Array))
        return type->count == ir::unsized ? 1 : type->count * scalarsAtAnyDepth(type->element);
    double count = type->is(TypeKind::Struct) ? 0 : std::max<double>(type->partCount(), 1);
    for (const ir::Field& field : type->fields) count += scalarsAtAnyDepth(field.type);
    return count;
}

/// Between a matrix and the array of its rows or columns, either way.
Inst* relined(Builder& builder, Inst* value, const Type* type, bool isByColumn) {
    std::vector<Inst*> lines;
    for (uint32_t line = 0; line < type->count; ++line) {
        if (!isByColumn) {
            lines.push_back(builder.part(value, line));
            continue;
        }
        std::vector<Inst*> scalars;
        for (uint32_t across = 0; across < value->type->count; ++across)
            scalars.push_back(builder.part(builder.part(value, across), line));
        lines.push_back(builder.construct(type->element, scalars));
    }
    return builder.construct(type, lines);
}

uint32_t scalarCount(const Type* type) {
    return type->is(TypeKind::Scalar) ? 1 : type->count * scalarCount(type->element);
}

void appendScalars(Builder& builder, Inst* value, std::vector<Inst*>& scalars) {
    if (value->type->is(TypeKind::Scalar)) return scalars.push_back(value);
    for (uint32_t index = 0; index < value->type->count; ++index)
        appendScalars(builder, builder.part(value, index), scalars);
}

Inst* fromScalars(Builder& builder, const Type* type, const std::vector<Inst*>& scalars, size_t& next) {
    if (type->is(TypeKind::Scalar)) {
        return next < scalars.size() ? builder.convert(scalars[next++], type->scalar) : builder.module().zero(type);
    }
    std::vector<Inst*> parts;
    for (uint32_t index = 0; index < type->count; ++index)
        parts.push_back(fromScalars(builder, type->element, scalars, next));
    return builder.construct(type, parts);
}

bool isHandleOrPointer(const Type* type) {
    return type->is(TypeKind::Pointer) || type->is(ir::OpaqueKind::DescriptorHandle);
}

/// Only numbers pass between stages.
const Type* passedType(ir::Module& module, const Type* type) {
    if (type->is(TypeKind::Pointer)) return module.scalarType(ScalarKind::UInt64);
    if (type->is(TypeKind::Opaque)) return module.vectorType(ScalarKind::UInt32, 2);
    if (type->is(TypeKind::Array)) return module.arrayType(passedType(module, type->element), type->count);
    return type->isNumeric() && type->scalar == ScalarKind::Bool ? module.withScalar(type, ScalarKind::UInt32) : type;
}

bool isPerVertex(SystemValue system) {
    return system == SystemValue::None || system == SystemValue::Position || system == SystemValue::PointSize ||
           system == SystemValue::ClipDistance || system == SystemValue::CullDistance;
}

bool isGivenToEveryStage(SystemValue system) {
    return system == SystemValue::ViewID || system == SystemValue::DeviceIndex ||
           system == SystemValue::WaveLaneIndex || system == SystemValue::WaveLaneCount;
}

Inst* addressOf(Builder& builder, const Port& leaf, Inst* copy) {
    return leaf.copies != 0 ? builder.elementAddress(leaf.global, copy) : leaf.global;
}

}  // namespace

Inst* reshape(Builder& builder, Inst* value, const Type* type) {
    if (value->type == type) return value;
    if (isHandleOrPointer(type) || isHandleOrPointer(value->type)) return builder.emit(ir::Op::Convert, type, {value});
    if (type->isNumeric() && value->type->isNumeric() &&
        builder.module().withScalar(value->type, type->scalar) == type) {
        return builder.convert(value, type->scalar);
    }
    std::vector<Inst*> scalars;
    appendScalars(builder, value, scalars);
    size_t next = 0;
    return fromScalars(builder, type, scalars, next);
}

Inst* signsOfInversion(Builder& builder) {
    ir::Module& module = builder.module();
    Inst* one = module.number(module.floatType(), 1);
    return builder.construct(module.vectorType(ScalarKind::Float, 4), {one, module.number(one->type, -1), one, one});
}

Inst* SystemGlobals::get(const Varying& varying, AddressSpace space, uint32_t copies, uint32_t length, bool isApart) {
    const SystemValueInfo& row = infoOf(varying.system);
    const Type* type = module_.vectorType(row.scalar, row.components);
    if (row.length != 0) type = module_.arrayType(type, row.length > 0 ? static_cast<uint32_t>(row.length) : length);
    if (copies != 0) type = module_.arrayType(type, copies);
    Inst*& global = globals_[{varying.system, space, type, isApart}];
    if (global == nullptr) {
        global = module_.addGlobal(Name(row.name), type, space);
        setVarying(module_, global, varying);
    }
    return global;
}

Inst* SystemGlobals::read(Builder& builder, SystemValue system) {
    if (system == SystemValue::VertexID || system == SystemValue::InstanceID) {
        const bool isVertex = system == SystemValue::VertexID;
        Inst* index = read(builder, isVertex ? SystemValue::VulkanVertexID : SystemValue::VulkanInstanceID);
        if (!options_.subtractBaseIndices) return index;
        return builder.subtract(
            index, read(builder, isVertex ? SystemValue::StartVertexLocation : SystemValue::StartInstanceLocation));
    }
    return builder.load(get({system}, AddressSpace::Input, 0, 1));
}

Port* PortSet::add(Port pattern) { return roots_.emplace_back(flatten(std::move(pattern), nullptr)); }

Port* PortSet::flatten(Port pattern, Semantic* outer) {
    Port& port = ports_.emplace_back(std::move(pattern));
    Semantic own;
    const ir::Annotation* written = ir::findAnnotation(port.annotations, SemanticKind::Named);
    const std::string_view text =
        written != nullptr && !written->arguments.empty() ? written->arguments[0].text.text() : "";
    // A system value keeps its meaning inside a struct that has a semantic of its own.
    if (!text.empty() && (outer == nullptr || findSystemValue(text) != SystemValue::None)) {
        own.name = withoutIndex(text);
        std::from_chars(text.data() + own.name.size(), text.data() + text.size(), own.index);
        outer = &own;
    }
    ir::Annotations inherited = port.annotations;
    std::erase_if(inherited, isOwnPlace);

    const Type* type = port.type;
    if (scalarsAtAnyDepth(type) > scalarLimit) {
        diagnostics_.report(port.range, diag::limitExceeded, "the number of scalars in a stage's input or output",
                            scalarLimit);
        return &port;
    }
    const bool isSystem = outer != nullptr && findSystemValue(outer->name) != SystemValue::None;
    if (type->is(TypeKind::Matrix) && !isSystem) {
        flattenMatrix(port, outer);
        return &port;
    }
    const Type* innermost = layout::innermostElement(type);
    const bool splitsNumbers = !isSystem && (options_.splitArrays || innermost->is(TypeKind::Matrix));
    const bool splits =
        type->is(TypeKind::Struct) || (type->is(TypeKind::Array) && (!innermost->isNumeric() || splitsNumbers));
    if (splits && type->count != ir::unsized) {
        for (uint32_t index = 0; index < type->partCount(); ++index) {
            Port part{type->part(index), {},         port.name + std::to_string(index), port.range, {},
                      port.varying,      port.copies};
            if (type->is(TypeKind::Struct)) {
                const ir::Field& field = type->fields[index];
                part.name = port.name + "_" + field.name.str();
                part.range = field.range;
                part.annotations = field.annotations;
            }
            const bool hasOwnMode = std::ranges::any_of(part.annotations, isInterpolationMode);
            std::ranges::copy_if(inherited, std::back_inserter(part.annotations), [&](const ir::Annotation& outside) {
                return !hasOwnMode || !isInterpolationMode(outside);
            });
            port.parts.push_back(flatten(std::move(part), outer));
        }
        return &port;
    }
    if ((!layout::innermostElement(type)->isNumeric() && !isHandleOrPointer(type)) || type->count == ir::unsized) {
        diagnostics_.report(port.range, diag::badVaryingType, ir::toString(type));
        return &port;
    }
    classify(port, outer != nullptr ? *outer : own);
    if (outer != nullptr) outer->index += locationCount(type);
    port.takesLocations = port.varying.system == SystemValue::None;
    leaves_.push_back(&port);
    return &port;
}

// As in slangc, the module's order says how many locations a matrix takes, and its own what each of them holds. In
// slangc's GLSL that is always a row.
void PortSet::flattenMatrix(Port& matrix, Semantic* outer) {
    const Type* type = matrix.type;
    const auto has = [&](Modifier order) { return ir::findAnnotation(matrix.annotations, order) != nullptr; };
    const bool countsColumns = module_.matrixLayout == MatrixLayout::ColumnMajor;
    const Type* columns = module_.arrayType(module_.vectorType(type->scalar, type->count), type->columns);
    const bool isByColumn = !infoOf(module_.target).has(TargetInfo::variesMatricesByRow) &&
                            (has(Modifier::ColumnMajor) || (countsColumns && !has(Modifier::RowMajor)));
    Port lines = matrix;
    lines.type = isByColumn ? columns : module_.arrayType(type->element, type->count);
    std::erase_if(lines.annotations, isOwnPlace);
    const uint32_t used = locationCount(lines.type);
    const uint32_t spare = std::max(locationCount(countsColumns ? columns : type), used) - used;
    matrix.isByColumn = isByColumn;
    matrix.parts.push_back(flatten(std::move(lines), outer));
    leaves_.back()->spareLocations = spare;
    if (outer != nullptr) outer->index += spare;
}

void PortSet::classify(Port& leaf, const Semantic& semantic) {
    leaf.semanticName = semantic.name;
    leaf.semanticIndex = semantic.index;
    if (leaf.varying.system == SystemValue::None) leaf.varying.system = findSystemValue(semantic.name);
    const bool isInput = space_ == AddressSpace::Input;
    const bool isAttribute = stage_ == Stage::Vertex && isInput;
    // Only a vertex shader is given these. Later stages get them from it, as any other value.
    const bool isIndex = leaf.varying.system == SystemValue::VertexID || leaf.varying.system == SystemValue::InstanceID;
    if (isAttribute ? isPerVertex(leaf.varying.system) : isIndex) {
        leaf.varying.system = SystemValue::None;
    } else if (findSystemSemantic(semantic.name) == SystemValue::Target) {
        leaf.isTarget = true;
    } else if (leaf.varying.system == SystemValue::None && hasSystemPrefix(semantic.name)) {
        diagnostics_.report(leaf.range, diag::unknownSystemValue, semantic.name);
    }
    if (isInput && !isPerVertex(leaf.varying.system)) leaf.copies = 0;
    leaf.varying.isArrayed = leaf.copies != 0;
    leaf.varying.isInterpolated = stage_ != (isInput ? Stage::Vertex : Stage::Fragment);
}

void PortSet::declareSystemValue(Port& leaf) {
    const SystemValueInfo& row = infoOf(leaf.varying.system);
    uint32_t length = 0;
    if (row.length < 0) {
        for (const Port* other : leaves_) {
            if (other->varying.system != leaf.varying.system) continue;
            length += scalarCount(other->type);
            if (other->semanticIndex < leaf.semanticIndex) leaf.firstElement += scalarCount(other->type);
        }
    } else if (row.length > 1) {
        leaf.firstElement = leaf.semanticIndex;
    }
    if (row.length > 0 && leaf.firstElement + scalarCount(leaf.type) > static_cast<uint32_t>(row.length)) {
        diagnostics_.report(leaf.range, diag::badSystemValueType, row.name, ir::toString(leaf.type),
                            fmt::format("{}[{}]", scalarName(row.scalar), row.length));
    }
    const bool isComputed =
        leaf.varying.system == SystemValue::VertexID || leaf.varying.system == SystemValue::InstanceID;
    if (isComputed && space_ == AddressSpace::Input) return;
    const bool isLinear = leaf.varying.system == SystemValue::Barycentrics &&
                          ir::findAnnotation(leaf.annotations, Modifier::NoPerspective) != nullptr;
    // A fragment shader's integer must be flat, and a vertex shader's must not.
    const bool isInBoth = stage_ == Stage::Vertex && isGivenToEveryStage(leaf.varying.system);
    const bool hasFragmentShader =
        std::ranges::any_of(module_.roots, [](const ir::Function* root) { return root->stage == Stage::Fragment; });
    leaf.global =
        systemGlobals_.get(leaf.varying, space_, leaf.copies, length, isLinear || (isInBoth && hasFragmentShader));
    leaf.global->range = leaf.range;
    copyAnnotations(module_, leaf.global, &leaf.annotations);
}

void PortSet::declare() {
    assignLocations(roots_);
    if (stage_ == Stage::Fragment && space_ == AddressSpace::Output) {
        const auto moved = placeTargets(leaves_);
        if (moved && infoOf(module_.target).uses(TargetInfo::Api::Vulkan))
            diagnostics_.report(moved->first->range, diag::targetsOutOfOrder, moved->first->varying.location,
                                moved->second);
    }
    for (Port* leaf : leaves_) {
        if (leaf->varying.system != SystemValue::None) {
            declareSystemValue(*leaf);
            continue;
        }
        const Type* type = passedType(module_, leaf->type);
        if (leaf->copies != 0) type = module_.arrayType(type, leaf->copies);
        leaf->global = module_.addGlobal(Name(leaf->name), type, space_);
        leaf->global->range = leaf->range;
        copyAnnotations(module_, leaf->global, &leaf->annotations);
        setVarying(module_, leaf->global, leaf->varying);
        if (leaf->semanticName.empty()) continue;
        module_.annotate(leaf->global,
                         {ir::Mark::FlatSemantic,
                          {{Scalar::ofInteger(ScalarKind::UInt32, leaf->semanticIndex), Name(leaf->semanticName)}}});
    }
}

bool PortSet::isInverted(const Port& port) const {
    return options_.invertY && space_ == AddressSpace::Output && port.varying.system == SystemValue::Position &&
           stage_ != Stage::Hull;
}

Inst* PortSet::read(Builder& builder, const Port& port, Inst* copy) {
    if (port.type->is(TypeKind::Matrix) && !port.parts.empty())
        return relined(builder, read(builder, *port.parts[0], copy), port.type, port.isByColumn);
    if (!port.parts.empty()) {
        std::vector<Inst*> parts;
        for (const Port* part : port.parts) parts.push_back(read(builder, *part, copy));
        return builder.construct(port.type, parts);
    }
    if (port.global == nullptr) {
        if (port.varying.system == SystemValue::None) return module_.zero(port.type);
        return reshape(builder, systemGlobals_.read(builder, port.varying.system), port.type);
    }
    Inst* address = addressOf(builder, port, copy);
    if (infoOf(port.varying.system).length == 0) {
        Inst* value = builder.load(address);
        if (isInverted(port)) value = builder.multiply(value, signsOfInversion(builder));
        if (options_.reciprocalW && port.varying.system == SystemValue::Position && stage_ == Stage::Fragment) {
            Inst* w = builder.divide(module_.number(module_.floatType(), 1), builder.part(value, 3));
            value = builder.construct(value->type,
                                      {builder.part(value, 0), builder.part(value, 1), builder.part(value, 2), w});
        }
        return reshape(builder, value, port.type);
    }
    std::vector<Inst*> scalars;
    for (uint32_t index = 0; index < scalarCount(port.type); ++index) {
        scalars.push_back(builder.load(builder.partAddress(address, port.firstElement + index)));
    }
    size_t next = 0;
    return fromScalars(builder, port.type, scalars, next);
}

void PortSet::write(Builder& builder, const Port& port, Inst* value, Inst* copy) {
    if (port.type->is(TypeKind::Matrix) && !port.parts.empty())
        return write(builder, *port.parts[0], relined(builder, value, port.parts[0]->type, port.isByColumn), copy);
    for (size_t index = 0; index < port.parts.size(); ++index)
        write(builder, *port.parts[index], builder.part(value, index), copy);
    if (port.global == nullptr) return;
    Inst* address = addressOf(builder, port, copy);
    if (infoOf(port.varying.system).length == 0) {
        value = reshape(builder, value, address->type->element);
        if (isInverted(port)) value = builder.multiply(value, signsOfInversion(builder));
        builder.store(address, value);
        return;
    }
    std::vector<Inst*> scalars;
    appendScalars(builder, value, scalars);
    for (size_t index = 0; index < scalars.size(); ++index) {
        builder.store(builder.partAddress(address, port.firstElement + index),
                      builder.convert(scalars[index], infoOf(port.varying.system).scalar));
    }
}

}  // namespace slanglens::legalize
