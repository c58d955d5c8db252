// The JSON of a whole program: its global parameters and its entry points.
#include "layout/reflection.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "base/semantic_name.h"
#include "base/string_hash.h"
#include "base/system_value.h"
#include "base/target_info.h"
#include "layout/reflect_types.h"

namespace slanglens::layout {
namespace {

using ir::Inst;
using ir::Type;
using ir::TypeKind;

struct Semantic {
    std::string name;
    uint32_t index = 0;
};

std::optional<Semantic> semanticOf(const ir::Annotations* annotations) {
    const ir::Annotation* written = ir::findAnnotation(annotations, SemanticKind::Named);
    if (written == nullptr || written->arguments.empty()) return std::nullopt;
    const std::string_view text = written->arguments[0].text.text();
    Semantic semantic{std::string(withoutIndex(text))};
    std::from_chars(text.data() + semantic.name.size(), text.data() + text.size(), semantic.index);
    for (char& letter : semantic.name) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    return semantic;
}

uint32_t blendSourceOf(const ir::Annotations* annotations) {
    const ir::Annotation* index = ir::findAnnotation(annotations, AttributeKind::Index);
    return index != nullptr ? static_cast<uint32_t>(index->arguments.at(0).value.integer()) : 0;
}

/// The inputs or the outputs of an entry point. As in slangc, a field's index counts from the start of its struct.
class VaryingReflector {
public:
    VaryingReflector(Stage stage, const ir::Module& module, std::string_view kind)
        : stage_(stage), module_(module), kind_(kind) {}

    /// An `inout` parameter has the binding of its input already.
    JsonObject variable(Name name, const Type* type, const ir::Annotations* annotations, uint32_t outerStart = 0,
                        std::vector<JsonObject> bindings = {}) {
        // The semantic of a struct passes to its fields, in place of their own.
        const std::optional<Semantic> semantic = inherited_ ? inherited_ : semanticOf(annotations);
        const bool passesOn = semantic && !inherited_;
        if (passesOn) inherited_ = semantic;
        const SystemValue system = semantic ? findSystemSemantic(semantic->name) : SystemValue::None;
        const bool isTarget = system == SystemValue::Target;
        const bool isSystem = semantic && hasSystemPrefix(semantic->name) && !isTarget;
        const ir::Annotation* location = ir::findAnnotation(annotations, AttributeKind::Location);
        if (isTarget) next_ = semantic->index;
        if (location != nullptr) next_ = static_cast<uint32_t>(location->arguments.at(0).value.integer());
        const uint32_t start = next_;
        const JsonObject described = describe(type, isSystem);
        if (inherited_) inherited_->index = semantic->index + (next_ - start);
        if (passesOn) inherited_.reset();
        const bool isOfSample = system == SystemValue::SampleIndex || system == SystemValue::VulkanSamplePosition;
        hasSampleRate_ = hasSampleRate_ || isOfSample || ir::findAnnotation(annotations, Modifier::Sample) != nullptr;

        JsonObject json;
        if (!name.empty()) json.text("name", name.text());
        addUserAttributes(json, annotations);
        if (next_ > start) {
            JsonObject& binding = bindings.emplace_back();
            binding.text("kind", kind_);
            if (const uint32_t source = blendSourceOf(annotations); source != 0) binding.number("space", source);
            binding.number("index", start - std::min(start, outerStart));
            if (next_ - start > 1) binding.number("count", next_ - start);
            addBindings(json.text("stage", stageName(stage_)), bindings);
        }
        lastBindings_ = std::move(bindings);
        if (semantic) json.text("semanticName", semantic->name);
        if (semantic && semantic->index != 0) json.number("semanticIndex", semantic->index);
        return json.object("type", described);
    }

    const std::vector<JsonObject>& lastBindings() const { return lastBindings_; }
    /// Whether a variable so far has a value for each sample.
    bool hasSampleRate() const { return hasSampleRate_; }

private:
    JsonObject describe(const Type* type, bool isSystem) {
        const uint32_t start = next_;
        JsonObject json = describeShape(type);
        if (type->is(TypeKind::Struct)) {
            std::vector<JsonObject> fields;
            for (const ir::Field& field : type->fields)
                fields.push_back(variable(field.name, field.type, &field.annotations, start));
            json.objects("fields", fields);
        } else if (!type->isNumeric() && !type->is(TypeKind::Pointer) && type->element != nullptr) {
            const bool isBuiltIn = type->is(ir::OpaqueKind::OutputIndices) && !infoOf(module_.target).bindsRegisters();
            json.object("elementType", describe(type->element, isSystem || isBuiltIn));
            if (type->is(TypeKind::Array)) next_ = start + (next_ - start) * type->count;
        } else if (!isSystem) {
            const uint32_t lines = module_.matrixLayout == MatrixLayout::ColumnMajor ? type->columns : type->count;
            next_ += type->is(TypeKind::Matrix) ? lines : 1;
        }
        std::vector<JsonObject> sizes;
        if (next_ > start) sizes.emplace_back().text("kind", kind_).number("value", next_ - start);
        return json.objects("sizes", sizes);
    }

    Stage stage_;
    const ir::Module& module_;
    std::string_view kind_;
    uint32_t next_ = 0;
    /// Inside a variable that has a semantic: that of its next part.
    std::optional<Semantic> inherited_;
    std::vector<JsonObject> lastBindings_;
    bool hasSampleRate_ = false;
};

JsonObject scopeJson(const TypeReflector& reflector, const Scope& scope, const std::vector<JsonObject>& parameters) {
    JsonObject json;
    const bool isPointer = reflector.holdsResourcesInMemory();
    json.text("kind", scope.buffer || isPointer ? "constantBuffer" : "none");
    if (isPointer) {
        json.object("binding", TypeReflector::pointerBinding());
    } else if (scope.buffer && scope.entryPoint != nullptr) {
        // slangc counts an entry point's slots from its first, and so never says where that is.
        JsonObject binding = TypeReflector::binding({scope.buffer->slot});
        json.object("binding", binding.number("absoluteIndex", scope.buffer->index));
    } else if (scope.buffer) {
        json.object("binding", TypeReflector::binding(*scope.buffer));
    }
    return json.objects("parameters", parameters);
}

HashSet<const Inst*> globalsUsedBy(ir::Function* entryPoint) {
    std::vector<ir::Function*> roots{entryPoint};
    if (entryPoint->patchConstants != nullptr) roots.push_back(entryPoint->patchConstants);
    HashSet<const Inst*> used;
    for (const ir::Function* function : ir::reachableFunctions(roots)) {
        if (function->body == nullptr) continue;
        for (const Inst* inst : ir::allInsts(function->body)) {
            for (const Inst* operand : inst->operands()) {
                if (operand->op == ir::Op::Global) used.insert(operand);
            }
        }
    }
    return used;
}

/// A host binds a slot, so a parameter counts as used when another at its slot is.
bool isUsed(const Parameter& parameter, const std::vector<const Parameter*>& used) {
    return std::ranges::any_of(used, [&](const Parameter* other) {
        if (other->bindings.empty() || parameter.bindings.empty()) return false;
        const Binding& left = other->bindings[0];
        const Binding& right = parameter.bindings[0];
        return left.slot == right.slot && left.index == right.index && left.space == right.space;
    });
}

/// So that a host can turn a hash from `getStringHash` back into its text.
void addHashedStrings(JsonObject& json, std::span<const Name> strings) {
    JsonObject hashes;
    HashSet<Name> seen;
    for (const Name text : strings) {
        if (seen.insert(text).second) hashes.signedNumber(text.text(), stringHash(text.text()));
    }
    if (!seen.empty()) json.object("hashedStrings", hashes);
}

bool isMeshOutput(const Type* type) {
    return type->is(ir::OpaqueKind::OutputVertices) || type->is(ir::OpaqueKind::OutputIndices) ||
           type->is(ir::OpaqueKind::OutputPrimitives);
}

/// slangc counts an entry point's slots from its first. That may be the one of its buffer, or the next.
std::vector<Parameter> relativeToScope(const Scope& scope, bool countsBuffer) {
    std::vector<Parameter> parameters = scope.parameters;
    std::array<std::optional<uint32_t>, slotCount> starts;
    if (scope.buffer) starts.at(static_cast<size_t>(scope.buffer->slot)) = scope.buffer->index + (countsBuffer ? 0 : 1);
    if (scope.isScattered) return parameters;
    for (Parameter& parameter : parameters) {
        for (Binding& binding : parameter.bindings) {
            std::optional<uint32_t>& start = starts.at(static_cast<size_t>(binding.slot));
            if (!start) start = binding.index;
            binding.index -= std::min(binding.index, *start);
        }
    }
    return parameters;
}

JsonObject entryPointJson(TypeReflector& reflector, const Scope& scope, const Scope& globals,
                          const ir::Module& module) {
    ir::Function* function = scope.entryPoint;
    const Stage stage = *function->stage;

    VaryingReflector inputs(stage, module, isRayTracing(stage) ? "hitAttributes" : "varyingInput");
    VaryingReflector outputs(stage, module,
                             stage == Stage::Callable ? "callablePayload"
                             : isRayTracing(stage)    ? "rayPayload"
                                                      : "varyingOutput");
    const std::vector<Parameter> uniforms = relativeToScope(scope, true);
    const std::vector<Parameter> inScope = relativeToScope(scope, false);
    size_t uniform = 0;
    std::vector<JsonObject> parameters;
    std::vector<JsonObject> scopeParameters;
    for (const Inst* parameter : function->parameters) {
        if (uniform < uniforms.size() && uniforms[uniform].declaration == parameter) {
            parameters.push_back(reflector.variable(uniforms[uniform]));
            scopeParameters.push_back(reflector.variable(inScope[uniform++]));
            continue;
        }
        if (parameter->direction == ir::Direction::In) {
            VaryingReflector& side = isMeshOutput(parameter->type) ? outputs : inputs;
            parameters.push_back(side.variable(parameter->name, parameter->type, parameter->annotations));
        } else {
            const Type* type = parameter->type->element;
            const bool isInput =
                parameter->direction == ir::Direction::InOut && !isRayTracing(stage) && !type->is(TypeKind::Opaque);
            if (isInput) inputs.variable(parameter->name, type, parameter->annotations);
            parameters.push_back(outputs.variable(parameter->name, type, parameter->annotations, 0,
                                                  isInput ? inputs.lastBindings() : std::vector<JsonObject>()));
        }
        scopeParameters.push_back(parameters.back());
    }
    JsonObject json;
    json.text("name", function->name.text()).text("stage", stageName(*function->stage));
    json.object("scope", scopeJson(reflector, scope, scopeParameters)).objects("parameters", parameters);
    if (stage == Stage::Fragment && inputs.hasSampleRate()) json.flag("usesAnySampleRateInput");
    if (!function->result->is(TypeKind::Void))
        json.object("result", outputs.variable({}, function->result, &function->resultAnnotations));
    const ir::Annotation* threads = function->annotation(AttributeKind::NumThreads);
    if (threads != nullptr || stage == Stage::Compute) {
        std::vector<uint64_t> sizes(3, 1);
        for (size_t axis = 0; threads != nullptr && axis < std::min(sizes.size(), threads->arguments.size()); ++axis) {
            sizes[axis] = static_cast<uint64_t>(threads->arguments[axis].value.integer());
        }
        json.numbers("threadGroupSize", sizes);
    }
    addUserAttributes(json, &function->annotations);
    const HashSet<const Inst*> reached = globalsUsedBy(function);
    std::vector<const Parameter*> used;
    for (const Parameter& global : globals.parameters) {
        if (reached.contains(global.declaration)) used.push_back(&global);
    }
    std::vector<JsonObject> bindings;
    for (const Parameter& global : globals.parameters) {
        JsonObject& entry = bindings.emplace_back().text("name", global.name.text());
        addBindings(entry,
                    TypeReflector::bindings(global, reached.contains(global.declaration) || isUsed(global, used)));
        addFormat(entry, global);
    }
    return json.objects("bindings", bindings);
}

}  // namespace

std::string reflectionJson(ir::Module& module, const Options& options, std::span<const Name> strings,
                           Diagnostics& diagnostics) {
    const ProgramLayout layout = layoutProgram(module, options, diagnostics);
    TypeReflector reflector(module, options);
    std::vector<JsonObject> parameters;
    for (const Parameter& parameter : layout.globals.parameters) parameters.push_back(reflector.variable(parameter));
    std::vector<JsonObject> entryPoints;
    for (const Scope& scope : layout.entryPoints)
        entryPoints.push_back(entryPointJson(reflector, scope, layout.globals, module));
    JsonObject json;
    json.text("version", "1.1")
        .objects("parameters", parameters)
        .object("globalScope", scopeJson(reflector, layout.globals, parameters));
    addHashedStrings(json.objects("entryPoints", entryPoints), strings);
    return json.number("bindlessSpaceIndex", layout.bindlessSpace).str();
}

}  // namespace slanglens::layout
