// What HLSL says of an entry point, and of the values that pass between stages.
#include <algorithm>
#include <array>

#include "base/letters.h"
#include "base/system_value.h"
#include "emit/hlsl/hlsl.h"
#include "ir/printer.h"
#include "layout/program_layout.h"
#include "legalize/emulation.h"
#include "legalize/ports.h"

namespace slanglens::emit {

using namespace ir;

namespace {

bool hasSemantic(const Annotations* annotations) { return findAnnotation(annotations, SemanticKind::Named) != nullptr; }

Annotation semanticNamed(std::string_view name) { return {SemanticKind::Named, {{.text = Name(name)}}}; }

/// Stages are linked by semantics, so a value without one is known by its name.
std::string semanticFor(Name name) { return "VALUE_" + NameScope().claim(name.text()) + "_"; }

/// What each vertex or primitive of a patch, a stream or a mesh output holds; otherwise the type's innermost element.
const Type* varyingPart(const Type* type) {
    type = layout::innermostElement(type);
    return type->is(TypeKind::Opaque) && type->element != nullptr ? type->element : type;
}

void nameFields(HlslStageTypes& types, const Type* type) {
    for (const Field& field : type->fields) {
        if (hasSemantic(&field.annotations)) continue;
        const Type* part = layout::innermostElement(field.type);
        if (part->is(TypeKind::Struct)) {
            nameFields(types, part);
        } else {
            types.suffixes[&field] = " : " + semanticFor(field.name);
        }
    }
}

void nameVaryings(Module& module, HlslStageTypes& types, Function* function) {
    for (Inst* parameter : function->parameters) {
        const Type* type = legalize::valueTypeOf(parameter);
        if (hasSemantic(parameter->annotations) || type->is(OpaqueKind::OutputIndices) ||
            parameter->has(Modifier::Payload))
            continue;
        nameFields(types, varyingPart(type));
        if (varyingPart(type)->isNumeric()) module.annotate(parameter, semanticNamed(semanticFor(parameter->name)));
    }
    if (hasSemantic(&function->resultAnnotations)) return;
    nameFields(types, function->result);
    if (function->result->isNumeric())
        function->resultAnnotations.push_back(
            semanticNamed(function->stage == Stage::Fragment ? "SV_Target" : "RESULT"));
}

/// The part of an input that has the semantic, or null.
Inst* findInput(Builder& builder, Inst* value, const Annotations* annotations, SystemValue wanted) {
    if (hasSemantic(annotations))
        return findSystemValue(argumentText(findAnnotation(*annotations, SemanticKind::Named))) == wanted ? value
                                                                                                          : nullptr;
    for (size_t index = 0; index < value->type->fields.size(); ++index) {
        if (Inst* found =
                findInput(builder, builder.field(value, index), &value->type->fields[index].annotations, wanted))
            return found;
    }
    return nullptr;
}

/// A parameter that has fewer components than are wanted is declared with all of them.
Inst* inputOf(Builder& builder, Function* entry, Name semantic, const Type* type) {
    Module& module = builder.module();
    for (Inst* parameter : entry->parameters) {
        Inst* found = findInput(builder, parameter, parameter->annotations, findSystemValue(semantic.text()));
        if (found == nullptr) continue;
        if (found != parameter || found->type->count >= type->count) return legalize::reshape(builder, found, type);
        legalize::removeParameters(entry, [&](const Inst* other) { return other == parameter; });
        Inst* whole = inputOf(builder, entry, semantic, type);
        Inst* part = legalize::reshape(builder, whole, parameter->type);
        part->name = parameter->name;
        parameter->replaceWith(part);
        return whole;
    }
    Inst* added = module.addParameter(entry, Name(semantic.text().substr(std::string_view("SV_").size())), type);
    module.annotate(added, semanticNamed(semantic.text()));
    return added;
}

}  // namespace

std::string hlslEntryAttributes(Dialect& dialect, const Function* entry) {
    using enum AttributeKind;
    static constexpr std::array kept{MaxVertexCount, Instance,          Domain,
                                     Partitioning,   OutputTopology,    OutputControlPoints,
                                     MaxTessFactor,  EarlyDepthStencil, WaveSize};
    const Stage stage = entry->stage.value_or(Stage::Compute);
    std::string text = fmt::format("[shader(\"{}\")]\n", stage == Stage::Fragment ? "pixel" : stageName(stage));
    if (stage == Stage::Compute || stage == Stage::Mesh || stage == Stage::Amplification)
        text += fmt::format("[numthreads({})]\n", join(groupSize(dialect.output, entry, false)));
    for (const Annotation& annotation : entry->annotations) {
        if (std::ranges::none_of(kept, [&](AttributeKind kind) { return annotation.kind == kind; })) continue;
        std::vector<std::string> arguments;
        for (const Annotation::Argument& argument : annotation.arguments)
            arguments.push_back(argument.text.empty() ? argument.value.toString() : quoteString(argument.text.text()));
        text += arguments.empty() ? fmt::format("[{}]\n", annotation.kind.spelling())
                                  : fmt::format("[{}({})]\n", annotation.kind.spelling(), join(arguments));
    }
    if (entry->patchConstants != nullptr)
        text += fmt::format("[patchconstantfunc(\"{}\")]\n", dialect.functionName(entry->patchConstants));
    return text;
}

HlslStageTypes describeHlslStages(Module& module) {
    HlslStageTypes types;
    for (Function* root : module.roots) {
        if (!root->stage || layout::isRayTracing(*root->stage)) continue;
        nameVaryings(module, types, root);
        if (root->patchConstants != nullptr) nameVaryings(module, types, root->patchConstants);
    }
    describeHlslPayloads(module, types);
    return types;
}

void passSystemValues(Module& module) {
    HashMap<Name, Inst*> globals;
    legalize::rewriteInsts(module, [&](Builder& builder, const Inst* inst) -> Inst* {
        if (inst->op != Op::SystemValue) return nullptr;
        Inst*& global = globals[inst->name];
        if (global == nullptr)
            global = module.addGlobal(Name(lowerCase(inst->name.text())), inst->type, AddressSpace::Private);
        return builder.load(global);
    });
    for (Function* root : module.roots) {
        if (root->stage != Stage::Compute && root->stage != Stage::Mesh && root->stage != Stage::Amplification)
            continue;
        Builder builder = legalize::atStartOf(module, root);
        for (Inst* global : module.globals) {
            const auto found =
                std::find_if(globals.begin(), globals.end(), [&](const auto& row) { return row.second == global; });
            if (found != globals.end())
                builder.store(global, inputOf(builder, root, found->first, global->type->element));
        }
    }
}

}  // namespace slanglens::emit
