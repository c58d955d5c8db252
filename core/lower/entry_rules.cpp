#include "lower/entry_rules.h"

#include <algorithm>
#include <array>

#include "base/diagnostics/stages.h"
#include "base/diagnostics/target_rules.h"
#include "base/system_value.h"
#include "base/target_info.h"

namespace slanglens::lower {
namespace {

bool isMissingInWgsl(std::string_view semantic) {
    using enum SystemValue;
    static constexpr std::array missing{
        ClipDistance,       CullDistance,           InnerCoverage,         PointCoord,          PointSize,
        PrimitiveID,        RenderTargetArrayIndex, StartInstanceLocation, StartVertexLocation, ViewID,
        ViewportArrayIndex, DepthGreaterEqual,      DepthLessEqual,        StencilRef};
    return std::ranges::find(missing, findSystemSemantic(semantic)) != missing.end();
}

void checkLocations(Context& context, const ir::Type* structure) {
    const auto isPlaced = [](const ir::Field& field) { return field.has(AttributeKind::Location); };
    const auto needsPlace = [&](const ir::Field& field) {
        const ir::Annotation* semantic = ir::findAnnotation(field.annotations, SemanticKind::Named);
        const std::string_view name = semantic != nullptr ? semantic->arguments[0].text.text() : "";
        return !isPlaced(field) && !ir::holdsOpaque(field.type) &&
               (!hasSystemPrefix(name) || findSystemSemantic(name) == SystemValue::Target);
    };
    const auto placed = std::ranges::find_if(structure->fields, isPlaced);
    const auto unplaced = std::ranges::find_if(structure->fields, needsPlace);
    if (placed != structure->fields.end() && unplaced != structure->fields.end())
        context.diagnostics.report(unplaced->range, diag::mixedLocations, placed->name, unplaced->name);
}

/// As in slangc, a type's fault is shown at the entry point, and a semantic's at the struct that has the field.
void checkVarying(Context& context, const ir::Type* type, const ir::Annotations* annotations, SourceRange entry,
                  SourceRange owner) {
    const ir::Annotation* semantic = ir::findAnnotation(annotations, SemanticKind::Named);
    const Target target = context.request.target;
    if (infoOf(target).uses(TargetInfo::Api::WebGpu) && semantic != nullptr &&
        isMissingInWgsl(semantic->arguments[0].text.text()))
        context.diagnostics.report(owner, diag::systemValueNotInWgsl, semantic->arguments[0].text);
    while (type->is(ir::TypeKind::Array)) type = type->element;
    if (infoOf(target).has(TargetInfo::refusesBoolVaryings) && type->is(ir::TypeKind::Vector) &&
        type->scalar == ScalarKind::Bool)
        context.diagnostics.report(entry, diag::boolVectorVaries);
    if (!infoOf(target).uses(TargetInfo::Api::Direct3D)) checkLocations(context, type);
    for (const ir::Field& field : type->fields)
        checkVarying(context, field.type, &field.annotations, entry, type->range);
}

void checkTopology(Context& context, const sema::Decl* decl, const ir::Function* entry) {
    const syntax::Attribute* written = decl->attribute(AttributeKind::OutputTopology);
    const ir::Annotation* topology = entry->annotation(AttributeKind::OutputTopology);
    if (written == nullptr || topology == nullptr || topology->arguments.empty()) return;
    const Name name = topology->arguments[0].text;
    const bool hasPoints = !infoOf(context.request.target).uses(TargetInfo::Api::Direct3D);
    if (name == "triangle" || name == "line" || (hasPoints && name == "point")) return;
    context.diagnostics.report(written->range, diag::badMeshTopology,
                               hasPoints ? R"("point", "line" or "triangle")" : R"("line" or "triangle")", name);
}

}  // namespace

void checkEntryPoint(Context& context, const sema::Decl* decl, const ir::Function* entry) {
    if (entry->stage == Stage::Mesh) checkTopology(context, decl, entry);
    if (entry->stage != Stage::Vertex && entry->stage != Stage::Fragment) return;
    for (const ir::Inst* parameter : entry->parameters) {
        if (parameter->has(Modifier::Uniform)) continue;
        const ir::Type* type = parameter->direction == ir::Direction::In ? parameter->type : parameter->type->element;
        checkVarying(context, type, parameter->annotations, parameter->range, parameter->range);
    }
    checkVarying(context, entry->result, &entry->resultAnnotations, entry->range, entry->range);
}

}  // namespace slanglens::lower
