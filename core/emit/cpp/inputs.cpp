// Rewrites what a compute entry point receives: where its thread is, and its uniform parameters.
#include <algorithm>
#include <array>
#include <iterator>

#include "base/diagnostics/text_targets.h"
#include "emit/cpp/cpp.h"
#include "emit/cuda/optix.h"
#include "layout/program_layout.h"
#include "legalize/ports.h"
#include "legalize/rewrite.h"

namespace slanglens::emit {

using namespace ir;

namespace {

constexpr std::array<std::string_view, 4> positionNames{"blockIdx", "threadIdx", "blockDim", "gridDim"};
enum Position : uint8_t { Group, Thread, GroupSize, GroupCount };

std::optional<Position> positionOf(Op op) {
    switch (op) {
    case Op::GroupInGrid: return Group;
    case Op::ThreadInGroup: return Thread;
    case Op::GroupSize: return GroupSize;
    case Op::GridSize: return GroupCount;
    default: return std::nullopt;
    }
}

class ThreadPosition {
public:
    ThreadPosition(Module& module, Diagnostics& diagnostics) : module_(module), diagnostics_(diagnostics) {}

    Inst* read(Builder& builder, size_t position) {
        Inst*& global = globals_[position];
        if (global == nullptr) {
            global = module_.addGlobal(Name(positionNames[position]), module_.vectorType(ScalarKind::UInt32, 3),
                                       AddressSpace::Input);
        }
        return builder.load(global);
    }

    Inst* input(Builder& builder, const Type* type, const Annotations* annotations) {
        if (!type->is(TypeKind::Struct)) {
            const Annotation* semantic = findAnnotation(annotations, SemanticKind::Named);
            return systemValue(builder, type, argumentText(semantic));
        }
        std::vector<Inst*> fields;
        for (const Field& field : type->fields) fields.push_back(input(builder, field.type, &field.annotations));
        return builder.construct(type, fields);
    }

    Inst* systemValue(Builder& builder, const Type* type, std::string_view semantic) {
        if (Inst* value = compute(builder, findSystemValue(semantic))) return legalize::reshape(builder, value, type);
        diagnostics_.report(builder.range, diag::notOnTextTarget,
                            fmt::format("an input with the semantic '{}'", semantic),
                            module_.target == Target::Cpp ? "C++" : "CUDA");
        return module_.zero(type);
    }

private:
    Inst* compute(Builder& builder, SystemValue system) {
        const bool hasWaves = module_.target != Target::Cpp;
        const auto wave = [&](Op op) { return hasWaves ? builder.emit(op, module_.uintType(), {}) : nullptr; };
        switch (system) {
        case SystemValue::GroupID: return read(builder, Group);
        case SystemValue::GroupThreadID: return read(builder, Thread);
        case SystemValue::GroupCount: return module_.target != Target::Cpp ? read(builder, GroupCount) : nullptr;
        case SystemValue::DispatchThreadID: {
            Inst* group = read(builder, Group);
            Inst* first = builder.multiply(group, read(builder, GroupSize));
            return builder.add(first, read(builder, Thread));
        }
        case SystemValue::GroupIndex: {
            Inst* thread = read(builder, Thread);
            Inst* size = read(builder, GroupSize);
            Inst* index = builder.part(thread, 2);
            for (const size_t axis : {1U, 0U}) {
                index = builder.multiply(index, builder.part(size, axis));
                index = builder.add(index, builder.part(thread, axis));
            }
            return index;
        }
        case SystemValue::WaveLaneIndex: return wave(Op::WaveLaneIndex);
        case SystemValue::WaveLaneCount: return wave(Op::WaveLaneCount);
        case SystemValue::WaveIndex: {
            Inst* lanes = wave(Op::WaveLaneCount);
            return hasWaves ? builder.divide(compute(builder, SystemValue::GroupIndex), lanes) : nullptr;
        }
        default: return nullptr;
        }
    }

    Module& module_;
    Diagnostics& diagnostics_;
    std::array<Inst*, positionNames.size()> globals_{};
};

/// A kernel takes each parameter apart. One with matrices is marked as memory, so that they get their layout.
void holdMatricesInMemory(Module& module, Function* entry) {
    for (Inst*& parameter : entry->parameters) {
        const Type* type = parameter->type;
        if (!legalize::holds(type, [](const Type* part) { return part->is(TypeKind::Matrix); })) continue;
        Inst* memory = module.makeInst(Op::Parameter, module.opaqueType(OpaqueKind::ConstantBuffer, type, {0}));
        memory->name = parameter->name;
        memory->immediate = parameter->immediate;
        module.annotate(memory, {Mark::ByValue, {}});
        Builder builder = legalize::atStartOf(module, entry);
        parameter->replaceWith(
            builder.load(builder.emit(Op::BufferContents, module.pointerType(type, AddressSpace::Uniform), {memory})));
        parameter = memory;
    }
}

void lowerParameters(Module& module, Function* entry, ThreadPosition& position) {
    Builder builder = legalize::atStartOf(module, entry);
    const auto isVarying = [&](const Inst* parameter) { return !layout::isUniformParameter(entry, parameter); };
    const std::vector<Inst*> parameters = entry->parameters;
    legalize::removeParameters(entry, isVarying);
    for (Inst* parameter : parameters) {
        if (!isVarying(parameter)) continue;
        builder.range = parameter->range.valid() ? parameter->range : entry->range;
        const bool isValue = parameter->direction == Direction::In;
        Inst* value = position.input(builder, legalize::valueTypeOf(parameter), parameter->annotations);
        if (value->parent != nullptr) value->name = parameter->name;
        parameter->replaceWith(isValue ? value : builder.variableWith(value, parameter->name));
    }
    if (module.target != Target::Cpp) return holdMatricesInMemory(module, entry);
    gatherUniforms(module, entry, [&](const Type* type) { return module.addParameter(entry, Name("uniforms"), type); });
}

}  // namespace

void gatherUniforms(Module& module, Function* entry, const std::function<Inst*(const Type*)>& makePointer) {
    std::vector<Inst*> uniforms;
    Type* gathered = module.makeStruct(Name(entry->name.str() + "_Uniforms"));
    gathered->range = entry->range;
    const auto isUniform = [&](const Inst* parameter) { return layout::isUniformParameter(entry, parameter); };
    std::ranges::copy_if(entry->parameters, std::back_inserter(uniforms), isUniform);
    legalize::removeParameters(entry, isUniform);
    if (uniforms.empty()) return;
    for (const Inst* parameter : uniforms) {
        Field& field = gathered->fields.emplace_back(Field{parameter->name, legalize::valueTypeOf(parameter)});
        field.range = parameter->range;
        if (parameter->annotations != nullptr) field.annotations = *parameter->annotations;
    }
    Builder builder = legalize::atStartOf(module, entry);
    Inst* pointer = makePointer(module.pointerType(gathered, AddressSpace::Device));
    if (pointer->op != Op::Parameter) builder.insert(pointer);
    for (size_t index = 0; index < uniforms.size(); ++index) {
        Inst* value = builder.load(builder.fieldAddress(pointer, index));
        value->name = uniforms[index]->name;
        uniforms[index]->replaceWith(uniforms[index]->direction == Direction::In ? value : builder.variableWith(value));
    }
}

void lowerComputeInputs(Module& module, Diagnostics& diagnostics) {
    ThreadPosition position(module, diagnostics);
    for (Function* root : module.roots) {
        if (root->stage == Stage::Compute) {
            lowerParameters(module, root, position);
        } else if (root->stage && (module.target == Target::Cpp || !layout::isRayTracing(*root->stage))) {
            diagnostics.report(root->range, diag::notOnTextTarget, fmt::format("a {} shader", stageName(*root->stage)),
                               module.target == Target::Cpp ? "C++" : "CUDA");
        }
    }
    for (const Function* function : legalize::definedFunctions(module)) {
        for (Inst* inst : allInsts(function->body)) {
            Builder builder(module, inst);
            if (inst->op == Op::SystemValue)
                inst->replaceWith(position.systemValue(builder, inst->type, inst->name.text()));
            // As plain reads, these need no statement of their own.
            if (const std::optional<Position> part = positionOf(inst->op))
                inst->replaceWith(legalize::reshape(builder, position.read(builder, *part), inst->type));
        }
    }
}

}  // namespace slanglens::emit
