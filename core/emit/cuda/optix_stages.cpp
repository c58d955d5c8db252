// Moves the parameters of ray-tracing entry points to where OptiX keeps them.
#include <array>
#include <utility>

#include "base/diagnostics/text_targets.h"
#include "emit/cuda/optix.h"
#include "emit/text/passes.h"
#include "layout/program_layout.h"
#include "layout/type_layout.h"
#include "legalize/ports.h"
#include "legalize/rewrite.h"

namespace slanglens::emit {

using namespace ir;

namespace {

constexpr size_t payloadRegisters = 32;
constexpr size_t attributeRegisters = 8;

/// It ends the program, with no return.
bool isEnding(const Inst* inst) { return inst->op == Op::EndAnyHit; }

bool isPrimitiveId(const Inst* parameter) {
    return findSystemValue(argumentText(parameter->annotation(SemanticKind::Named))) == SystemValue::PrimitiveID;
}

bool isPayload(const Function* entry, const Inst* parameter) {
    return parameter->direction != Direction::In || entry->stage == Stage::Miss;
}

size_t wordsOf(const Type* type) {
    return (layout::layoutOf(type, layout::Rules::Cuda, MatrixLayout::RowMajor).size + 3) / 4;
}

Inst* readRegisters(Builder& builder, const Type* type, std::string_view kind, size_t first) {
    if (wordsOf(type) == 0) return builder.module().zero(type);
    std::vector<std::string> words;
    for (size_t index = 0; index < wordsOf(type); ++index)
        words.push_back(fmt::format("optixGet{}_{}()", kind, first + index));
    return targetCode(builder, fmt::format("fromWords<$TR>({})", join(words)), type, {});
}

void writePayload(Builder builder, Inst* variable) {
    Module& module = builder.module();
    const size_t count = wordsOf(variable->type->element);
    if (count == 0) return;
    Inst* payload = builder.load(variable);
    if (count > payloadRegisters) {
        targetCode(builder, "*fromWords<$T0*>(optixGetPayload_0(), optixGetPayload_1()) = $0", module.voidType(),
                   {payload});
        return;
    }
    Inst* words = targetCode(builder, "bit_cast<$TR>($0)",
                             module.arrayType(module.uintType(), static_cast<uint32_t>(count)), {payload});
    words = builder.load(builder.variableWith(words, Name("words")));
    for (size_t index = 0; index < count; ++index)
        targetCode(builder, fmt::format("optixSetPayload_{}", index), module.voidType(), {builder.part(words, index)});
}

/// The shader works on a copy, which goes back wherever the program ends.
void lowerPayload(Module& module, Function* entry, Builder& builder, Inst* parameter) {
    const bool isValue = parameter->direction == Direction::In;
    const Type* type = legalize::valueTypeOf(parameter);
    Inst* value = wordsOf(type) <= payloadRegisters
                      ? readRegisters(builder, type, "Payload", 0)
                      : targetCode(builder, "*fromWords<$TR*>(optixGetPayload_0(), optixGetPayload_1())", type, {});
    if (isValue) return parameter->replaceWith(value);
    Inst* variable = builder.variableWith(value, parameter->name);
    parameter->replaceWith(variable);
    inlineCallsThatReach(module, entry, isEnding);
    for (Inst* inst : allInsts(entry->body)) {
        if (inst->op == Op::Return || isEnding(inst)) writePayload(Builder(module, inst), variable);
    }
    if (!entry->body->endsInExit()) writePayload(builder.at(entry->body), variable);
}

void lowerParameters(Module& module, Function* entry) {
    gatherUniforms(module, entry, [&](const Type* type) {
        Inst* record = module.makeInst(Op::TargetCode, type);
        record->name = Name("reinterpret_cast<$TR>(optixGetSbtDataPointer())");
        return record;
    });
    if (entry->stage == Stage::Callable) return;
    const std::vector<Inst*> parameters = std::exchange(entry->parameters, {});
    size_t attribute = 0;
    for (Inst* parameter : parameters) {
        Builder builder = legalize::atStartOf(module, entry);
        if (isPrimitiveId(parameter)) {
            Inst* index = targetCode(builder, "optixGetPrimitiveIndex()", module.uintType(), {});
            parameter->replaceWith(legalize::reshape(builder, index, parameter->type));
        } else if (isPayload(entry, parameter)) {
            lowerPayload(module, entry, builder, parameter);
        } else {
            Inst* value = readRegisters(builder, parameter->type, "Attribute", attribute);
            parameter->replaceWith(builder.load(builder.variableWith(value, parameter->name)));
            attribute += wordsOf(parameter->type);
        }
    }
}

}  // namespace

std::string_view optixPrefix(Stage stage) {
    static constexpr std::array<std::string_view, 6> prefixes{
        "__raygen__", "__intersection__", "__anyhit__", "__closesthit__", "__miss__", "__direct_callable__"};
    return layout::isRayTracing(stage)
               ? prefixes[static_cast<size_t>(stage) - static_cast<size_t>(Stage::RayGeneration)]
               : "";
}

void lowerOptixStages(Module& module, Diagnostics& diagnostics) {
    for (Function* root : module.roots) {
        if (!root->stage || !layout::isRayTracing(*root->stage)) continue;
        const auto refuse = [&](std::string_view what) {
            diagnostics.report(root->range, diag::notOnTextTarget, what, "CUDA");
        };
        size_t attributes = 0;
        size_t payloads = 0;
        for (const Inst* parameter : root->parameters) {
            if (layout::isUniformParameter(root, parameter) || root->stage == Stage::Callable) continue;
            if (isPayload(root, parameter))
                ++payloads;
            else if (!isPrimitiveId(parameter))
                attributes += wordsOf(parameter->type);
        }
        if (payloads > 1)
            refuse("a shader with several payloads");
        else if (attributes > attributeRegisters)
            refuse("a hit with more than 32 bytes of attributes");
        else
            lowerParameters(module, root);
    }
}

}  // namespace slanglens::emit
