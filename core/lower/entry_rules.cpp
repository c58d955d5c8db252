#include "lower/entry_rules.h"

#include <algorithm>
#include <cctype>

#include "base/diagnostics/stages.h"
#include "base/diagnostics/target_rules.h"
#include "base/semantic_name.h"

namespace slanglens::lower {
namespace {

/// In lower case, and without its index.
std::string plainName(std::string_view semantic) {
    std::string name(withoutIndex(semantic));
    std::ranges::transform(name, name.begin(),
                           [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
    return name;
}

bool isMissingInWgsl(std::string_view semantic) {
    static constexpr std::string_view missing[] = {
        "sv_clipdistance",        "sv_culldistance", "sv_innercoverage",          "sv_pointcoord",
        "sv_pointsize",           "sv_primitiveid",  "sv_rendertargetarrayindex", "sv_startinstancelocation",
        "sv_startvertexlocation", "sv_viewid",       "sv_viewportarrayindex",     "sv_depthgreaterequal",
        "sv_depthlessequal",      "sv_stencilref"};
    return std::ranges::find(missing, plainName(semantic)) != std::end(missing);
}

void checkLocations(Context& context, const ir::Type* structure) {
    const auto isPlaced = [](const ir::Field& field) {
        return ir::findAnnotation(field.annotations, "vk::location") != nullptr ||
               ir::findAnnotation(field.annotations, "location") != nullptr;
    };
    const auto needsPlace = [&](const ir::Field& field) {
        const ir::Annotation* semantic = ir::findAnnotation(field.annotations, "semantic");
        const std::string name = semantic != nullptr ? plainName(semantic->arguments[0].text.text()) : "";
        return !isPlaced(field) && !ir::holdsOpaque(field.type) && (!name.starts_with("sv_") || name == "sv_target");
    };
    const auto placed = std::ranges::find_if(structure->fields, isPlaced);
    const auto unplaced = std::ranges::find_if(structure->fields, needsPlace);
    if (placed != structure->fields.end() && unplaced != structure->fields.end())
        context.diagnostics.report(unplaced->range, diag::mixedLocations, placed->name, unplaced->name);
}

/// As in slangc, a type's fault is shown at the entry point, and a semantic's at the struct that has the field.
void checkVarying(Context& context, const ir::Type* type, const ir::Annotations* annotations, SourceRange entry,
                  SourceRange owner) {
    const ir::Annotation* semantic = annotations != nullptr ? ir::findAnnotation(*annotations, "semantic") : nullptr;
    const Target target = context.request.target;
    if (target == Target::Wgsl && semantic != nullptr && isMissingInWgsl(semantic->arguments[0].text.text()))
        context.diagnostics.report(owner, diag::systemValueNotInWgsl, semantic->arguments[0].text);
    while (type->is(ir::TypeKind::Array)) type = type->element;
    if (target == Target::Spirv && type->is(ir::TypeKind::Vector) && type->scalar == ScalarKind::Bool)
        context.diagnostics.report(entry, diag::boolVectorVaries);
    if (target != Target::Hlsl) checkLocations(context, type);
    for (const ir::Field& field : type->fields)
        checkVarying(context, field.type, &field.annotations, entry, type->range);
}

void checkTopology(Context& context, const sema::Decl* decl, const ir::Function* entry) {
    const syntax::Attribute* written = decl->attribute("outputtopology");
    const ir::Annotation* topology = entry->annotation("outputtopology");
    if (written == nullptr || topology == nullptr || topology->arguments.empty()) return;
    const Name name = topology->arguments[0].text;
    const bool hasPoints = context.request.target != Target::Hlsl;
    if (name == "triangle" || name == "line" || (hasPoints && name == "point")) return;
    context.diagnostics.report(written->range, diag::badMeshTopology,
                               hasPoints ? R"("point", "line" or "triangle")" : R"("line" or "triangle")", name);
}

}  // namespace

void checkEntryPoint(Context& context, const sema::Decl* decl, const ir::Function* entry) {
    if (entry->stage == Stage::Mesh) checkTopology(context, decl, entry);
    if (entry->stage != Stage::Vertex && entry->stage != Stage::Fragment) return;
    for (const ir::Inst* parameter : entry->parameters) {
        if (parameter->annotation("uniform") != nullptr) continue;
        const ir::Type* type = parameter->direction == ir::Direction::In ? parameter->type : parameter->type->element;
        checkVarying(context, type, parameter->annotations, parameter->range, parameter->range);
    }
    checkVarying(context, entry->result, &entry->resultAnnotations, entry->range, entry->range);
}

}  // namespace slanglens::lower
