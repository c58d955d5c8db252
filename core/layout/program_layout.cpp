// Finds room for each parameter. Explicit bindings are reserved first; the rest take the first gap that fits, in
// the order of their declaration.
#include "layout/program_layout.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "base/diagnostics/hosts.h"
#include "base/diagnostics/legalize.h"
#include "base/target_info.h"
#include "layout/slot_usage.h"

namespace slanglens::layout {
namespace {

using ir::OpaqueKind;

/// The slots of one kind in one space that are taken.
class Ranges {
public:
    /// Gives the name of a parameter that was there already, if any.
    Name reserve(uint32_t first, uint32_t count, Name owner) {
        const Range range{first, uint64_t{first} + count, owner};
        Name earlier;
        for (const Range& other : ranges_) {
            if (other.first < range.end && range.first < other.end) earlier = other.owner;
        }
        const auto startsBefore = [](const Range& left, const Range& right) { return left.first < right.first; };
        ranges_.insert(std::upper_bound(ranges_.begin(), ranges_.end(), range, startsBefore), range);
        return earlier;
    }

    uint32_t allocate(uint32_t count, uint32_t from = 0) {
        uint64_t first = from;
        for (const Range& range : ranges_) {
            if (range.first >= first + count) break;
            first = std::max(first, range.end);
        }
        reserve(static_cast<uint32_t>(first), count, {});
        return static_cast<uint32_t>(first);
    }

private:
    struct Range {
        uint64_t first;
        uint64_t end;
        Name owner;
    };
    std::vector<Range> ranges_;
};

/// `register(t3, space1)`.
struct Register {
    char registerClass = 0;
    uint32_t index = 0;
    uint32_t space = 0;
};

uint32_t numberIn(std::string_view digits) {
    uint32_t number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number;
}

std::vector<Register> registersOf(const Parameter& parameter) {
    std::vector<Register> registers;
    if (parameter.annotations == nullptr) return registers;
    for (const ir::Annotation& annotation : *parameter.annotations) {
        if (annotation.kind != SemanticKind::Register) continue;
        Register& found = registers.emplace_back();
        for (const auto& argument : annotation.arguments) {
            const std::string_view text = argument.text.text();
            if (text.starts_with("space")) {
                found.space = numberIn(text.substr(std::string_view("space").size()));
            } else if (!text.empty()) {
                found.registerClass = static_cast<char>(text[0] | ('a' - 'A'));
                found.index = numberIn(text.substr(1));
            }
        }
    }
    return registers;
}

uint32_t integerArgument(const ir::Annotation& annotation, size_t index) {
    return index < annotation.arguments.size() ? static_cast<uint32_t>(annotation.arguments[index].value.integer()) : 0;
}

bool isOfEntryPoint(const Parameter& parameter) { return parameter.declaration->op != ir::Op::Global; }

bool takesWholeSpace(const Parameter& parameter) {
    return parameter.bindings.size() == 1 && parameter.bindings[0].slot == Slot::Space;
}

/// Whether a constant buffer that holds resources lies inside a parameter block.
bool nestsResources(const ir::Type* type, bool isInBlock) {
    type = innermostElement(type);
    if (type->is(OpaqueKind::ConstantBuffer) && isInBlock && holdsResource(type->element)) return true;
    if (isParameterGroup(type)) return nestsResources(type->element, isInBlock || type->is(OpaqueKind::ParameterBlock));
    return std::any_of(type->fields.begin(), type->fields.end(),
                       [&](const ir::Field& field) { return nestsResources(field.type, isInBlock); });
}

class Allocator {
public:
    Allocator(ir::Module& module, const Options& options, Diagnostics& diagnostics)
        : module_(module), options_(options), diagnostics_(diagnostics), assigner_(module, options) {}

    ProgramLayout run() {
        ProgramLayout layout;
        layout.globals = makeScope(nullptr);
        for (ir::Function* root : module_.roots) {
            if (root->stage) layout.entryPoints.push_back(makeScope(root));
        }
        reserveExplicit(layout.globals);
        for (Scope& scope : layout.entryPoints) reserveExplicit(scope);
        if (needsDefaultSpace_) ranges(Slot::Space, 0).reserve(0, 1, {});

        placeGlobals(layout.globals);
        for (Scope& scope : layout.entryPoints) placeEntryPoint(scope);
        if (infoOf(module_.target).uses(TargetInfo::Api::WebGpu)) bindPushConstants(layout.globals);
        layout.bindlessSpace = ranges(Slot::Space, 0).allocate(1, options_.bindlessSpace);
        return layout;
    }

private:
    Ranges& ranges(Slot slot, uint32_t space) { return ranges_[{isShifted(slot) ? Slot::Descriptor : slot, space}]; }

    Slot bufferSlotOf(const ir::Function* entryPoint) const {
        const bool isVulkan = infoOf(module_.target).uses(TargetInfo::Api::Vulkan);
        if (entryPoint == nullptr || !isVulkan) return assigner_.bufferSlot();
        return isRayTracing(*entryPoint->stage) ? Slot::ShaderRecord : Slot::PushConstant;
    }

    /// Its parameters' bindings start from zero, so they only say how much each needs.
    Scope makeScope(ir::Function* entryPoint) {
        Scope scope;
        scope.entryPoint = entryPoint;
        const Slot slot = bufferSlotOf(entryPoint);
        scope.rules =
            assigner_.rulesOfBuffer(module_.opaqueType(OpaqueKind::ConstantBuffer, module_.floatType(), {0}), slot);
        for (ir::Inst* declaration : entryPoint != nullptr ? entryPoint->parameters : module_.globals) {
            const bool isUniform = entryPoint != nullptr ? isUniformParameter(entryPoint, declaration)
                                                         : declaration->type->space == ir::AddressSpace::Uniform;
            // slangc keeps the first set free when a callable has data.
            if (entryPoint != nullptr && entryPoint->stage == Stage::Callable) needsDefaultSpace_ = true;
            if (!isUniform) continue;
            Parameter& parameter = scope.parameters.emplace_back();
            const bool isPointer = entryPoint == nullptr || declaration->direction != ir::Direction::In;
            parameter.name = declaration->name;
            parameter.type = isPointer ? declaration->type->element : declaration->type;
            parameter.range = declaration->range;
            parameter.declaration = declaration;
            parameter.annotations = declaration->annotations;
            parameter.rules = scope.rules;
            parameter.matrices = module_.matrixLayout;
            parameter.followsShifts = entryPoint == nullptr && assigner_.usesDescriptors() && !options_.shifts.empty();
            if (declaration->has(Modifier::RowMajor)) parameter.matrices = MatrixLayout::RowMajor;
            if (declaration->has(Modifier::ColumnMajor)) parameter.matrices = MatrixLayout::ColumnMajor;
            if (infoOf(module_.target).uses(TargetInfo::Api::Metal) && nestsResources(parameter.type, false))
                diagnostics_.report(parameter.range, diag::resourcesInArgumentBuffer, parameter.name);
            if (isMarkedAsShaderRecord(parameter) && !isParameterGroup(parameter.type))
                diagnostics_.report(parameter.range, diag::shaderRecordWithoutBuffer, parameter.name);
            Cursor cursor;
            assigner_.assign(parameter, cursor);
            parameter.bindings = cursor.since(Cursor());
        }
        gatherPlainData(scope);
        const bool hasBuffer = scope.plain != nullptr || (entryPoint != nullptr && assigner_.holdsResourcesInMemory());
        if (hasBuffer && slot == assigner_.bufferSlot()) needsDefaultSpace_ = true;
        return scope;
    }

    void gatherPlainData(Scope& scope) {
        std::vector<Parameter*> members;
        for (Parameter& parameter : scope.parameters) {
            if (parameter.isInOuterBuffer()) members.push_back(&parameter);
        }
        // slangc's CUDA has the unsized arrays last, though its reflection does not say so.
        if (scope.entryPoint == nullptr && infoOf(module_.target).uses(TargetInfo::Api::Cuda))
            std::ranges::stable_partition(members, [](const Parameter* p) { return p->type->count != ir::unsized; });
        std::vector<ir::Field> fields;
        for (const Parameter* member : members) {
            const Parameter& parameter = *member;
            fields.push_back({parameter.name, parameter.plain, -1, parameter.matrices, parameter.range, {}});
            // In CUDA a texture is a field too, and its format says how to convert its texels.
            if (const ir::Annotation* format = parameter.declaration->annotation(AttributeKind::ImageFormat))
                fields.back().annotations.push_back(*format);
        }
        if (fields.empty()) return;
        ir::Type* plain = module_.makeStruct(Name(scope.entryPoint != nullptr ? "EntryPointParams" : "GlobalParams"));
        plain->fields = std::move(fields);
        scope.plain = plain;
        const TypeLayout layout = layoutOf(plain, scope.rules, module_.matrixLayout);
        for (size_t index = 0; index < members.size(); ++index) members[index]->offset = layout.offsets[index];
    }

    std::optional<uint32_t> shiftOf(char registerClass, uint32_t space) const {
        std::optional<uint32_t> amount;
        for (const RegisterShift& shift : options_.shifts) {
            if (shift.registerClass == registerClass && shift.space.value_or(space) == space) amount = shift.amount;
        }
        return amount;
    }

    /// With descriptors: whether the slot is that of a class of register with a shift.
    bool isShifted(Slot slot) const { return assigner_.usesDescriptors() && registerClassOf(slot) != 0; }

    /// Where the source puts the parameter's slots of one kind.
    std::optional<Binding> explicitBinding(const Parameter& parameter, Binding wanted) const {
        const auto at = [&](uint32_t index, uint32_t space) {
            return Binding{wanted.slot, index, space, wanted.count};
        };
        const auto byAttribute = [&](AttributeKind kind) -> std::optional<Binding> {
            const ir::Annotation* annotation = parameter.annotation(kind);
            return annotation != nullptr ? std::optional(at(integerArgument(*annotation, 0), 0)) : std::nullopt;
        };
        if (wanted.slot == Slot::SpecializationConstant) return byAttribute(AttributeKind::ConstantId);
        if (wanted.slot == Slot::InputAttachment) return byAttribute(AttributeKind::InputAttachmentIndex);
        const ir::Annotation* vulkan = vulkanBindingOf(parameter);
        if (vulkan != nullptr) {
            if (wanted.slot == Slot::Descriptor) return at(integerArgument(*vulkan, 0), integerArgument(*vulkan, 1));
            if (takesWholeSpace(parameter)) return at(integerArgument(*vulkan, 1), 0);
        }
        for (const Register& named : registersOf(parameter)) {
            if (!whyIgnored(parameter, named, wanted.slot).empty()) continue;
            if (takesWholeSpace(parameter)) return at(named.space, 0);
            if (wanted.slot == Slot::Descriptor && named.registerClass != 0) return at(named.index, named.space);
            if (takesRegister(wanted.slot, named.registerClass))
                return at(named.index + shiftOf(registerClassOf(wanted.slot), named.space).value_or(0), named.space);
        }
        return std::nullopt;
    }

    const ir::Annotation* vulkanBindingOf(const Parameter& parameter) const {
        return assigner_.usesDescriptors() ? parameter.annotation(AttributeKind::Binding) : nullptr;
    }

    /// Empty when slangc heeds the register for that kind of slot.
    std::string_view whyIgnored(const Parameter& parameter, const Register& named, Slot slot) const {
        if (isOfEntryPoint(parameter)) return "it is a parameter of an entry point";
        if (slot == Slot::Space && parameter.type->is(OpaqueKind::ParameterBlock)) {
            if (!assigner_.usesDescriptors())
                return named.registerClass == 0 ? "" : "a parameter block takes only a space, as in 'register(space1)'";
            return named.registerClass != 0 && named.space != 0 ? ""
                                                                : "a parameter block's set is that of 'vk::binding'";
        }
        const bool lacksShift =
            slot == Slot::Descriptor ||
            (isShifted(slot) && !shiftOf(registerClassOf(slot), named.space) && vulkanBindingOf(parameter) == nullptr);
        return parameter.followsShifts && lacksShift ? "there are shifts, and none applies to it" : "";
    }

    void reportIgnoredBindings(const Parameter& parameter) {
        if (parameter.bindings.empty()) return;
        const Slot slot = parameter.bindings[0].slot;
        const std::vector<Register> registers = registersOf(parameter);
        if (vulkanBindingOf(parameter) != nullptr) {
            if (isShifted(slot))
                diagnostics_.report(parameter.range, diag::writtenBindingIgnored, "'vk::binding'", parameter.name,
                                    fmt::format("-fvk-{}-shift is given", registerClassOf(slot)));
        } else if (!registers.empty() && !whyIgnored(parameter, registers[0], slot).empty()) {
            diagnostics_.report(parameter.range, diag::writtenBindingIgnored, "register", parameter.name,
                                whyIgnored(parameter, registers[0], slot));
        }
    }

    /// The register of a global parameter block that names a class, as in `register(b0, space2)`. slangc keeps its
    /// space free, and gives the block the next free one too.
    std::optional<Register> classedRegisterOf(const Parameter& block) const {
        if (!takesWholeSpace(block) || !block.type->is(OpaqueKind::ParameterBlock) || isOfEntryPoint(block) ||
            vulkanBindingOf(block) != nullptr)
            return std::nullopt;
        const std::vector<Register> registers = registersOf(block);
        return !registers.empty() && registers[0].registerClass != 0 ? std::optional(registers[0]) : std::nullopt;
    }

    bool takesRegister(Slot slot, char registerClass) const {
        if (registerClass == 0) return false;
        if (slot == Slot::ConstantBuffer && infoOf(module_.target).uses(TargetInfo::Api::Metal))
            return registerClass != 's';
        return registerClass == registerClassOf(slot);
    }

    void reserveExplicit(Scope& scope) {
        if (scope.entryPoint == nullptr && scope.plain != nullptr && options_.globals) {
            ranges(assigner_.bufferSlot(), options_.globals->set).reserve(options_.globals->binding, 1, {});
            ranges(Slot::Space, 0).reserve(options_.globals->set, 1, {});
        }
        for (const Parameter& parameter : scope.parameters) {
            reportIgnoredBindings(parameter);
            if (const auto named = classedRegisterOf(parameter);
                named && !explicitBinding(parameter, parameter.bindings[0]))
                ranges(Slot::Space, 0).reserve(named->space, 1, {});
            for (const Binding& wanted : parameter.bindings) {
                const std::optional<Binding> binding = explicitBinding(parameter, wanted);
                const bool isInSpace = wanted.slot < Slot::Space;
                if (!binding) {
                    needsDefaultSpace_ = needsDefaultSpace_ || isInSpace;
                    continue;
                }
                scope.isScattered = scope.isScattered || wanted.slot <= Slot::Space;
                const Name other =
                    ranges(binding->slot, binding->space).reserve(binding->index, binding->count, parameter.name);
                if (!other.empty()) diagnostics_.report(parameter.range, diag::bindingsOverlap, parameter.name, other);
                if (isInSpace) ranges(Slot::Space, 0).reserve(binding->space, 1, {});
                if (wanted.slot == Slot::Space) checkBlockBinding(parameter);
            }
        }
    }

    void checkBlockBinding(const Parameter& block) {
        const ir::Annotation* vulkan = block.annotation(AttributeKind::Binding);
        if (vulkan == nullptr || !assigner_.usesDescriptors() || integerArgument(*vulkan, 0) == 0) return;
        diagnostics_.report(block.range, diag::blockBindingNotZero, block.name, integerArgument(*vulkan, 0));
    }

    Binding allocate(Slot slot, uint32_t count) {
        return {slot, ranges(slot, 0).allocate(count, shiftOf(registerClassOf(slot), 0).value_or(0)), 0, count};
    }

    /// `automatic` finds room for the slots that the source leaves open.
    template <typename Automatic>
    void place(Parameter& parameter, const Automatic& automatic) {
        Cursor cursor;
        for (const Binding& wanted : parameter.bindings) {
            const std::optional<Binding> binding = explicitBinding(parameter, wanted);
            cursor[wanted.slot] = binding ? *binding : automatic(wanted);
        }
        assigner_.assign(parameter, cursor);
        keepRegisterOfUnsizedArray(parameter);
    }

    /// An unsized array has a space to itself, where it may still start at any register.
    void keepRegisterOfUnsizedArray(Parameter& array) const {
        if (!array.type->is(ir::TypeKind::Array) || array.type->count != ir::unsized || array.parts.empty() ||
            assigner_.usesDescriptors() || isOfEntryPoint(array))
            return;
        for (const Register& named : registersOf(array)) {
            for (Binding& binding : array.parts[0].bindings) {
                if (takesRegister(binding.slot, named.registerClass)) binding.index = named.index;
            }
        }
    }

    void placeGlobals(Scope& scope) {
        if (scope.plain != nullptr) {
            const bool hasShift = shiftOf('b', 0) && !assigner_.holdsResourcesInMemory();
            scope.buffer = options_.globals
                               ? Binding{assigner_.bufferSlot(), options_.globals->binding, options_.globals->set}
                               : allocate(hasShift ? Slot::ConstantBuffer : assigner_.bufferSlot(), 1);
        }
        for (Parameter& parameter : scope.parameters) {
            if (classedRegisterOf(parameter) && explicitBinding(parameter, parameter.bindings[0]))
                allocate(Slot::Space, 1);
            place(parameter, [&](const Binding& wanted) { return allocate(wanted.slot, wanted.count); });
        }
    }

    /// WGSL has no push constants. They become uniform buffers that come last, so that no other binding moves.
    void bindPushConstants(Scope& scope) {
        for (Parameter& parameter : scope.parameters) {
            if (!parameter.buffer || parameter.buffer->slot != Slot::PushConstant) continue;
            parameter.buffer = allocate(Slot::Descriptor, 1);
            std::replace_if(
                parameter.bindings.begin(), parameter.bindings.end(),
                [](const Binding& binding) { return binding.slot == Slot::PushConstant; }, *parameter.buffer);
        }
    }

    /// An entry point's parameters stay together, as the fields of a struct do, unless the source binds one.
    void placeEntryPoint(Scope& scope) {
        const Slot bufferSlot = bufferSlotOf(scope.entryPoint);
        if (scope.isScattered) {
            if (scope.plain != nullptr) scope.buffer = allocate(bufferSlot, 1);
            for (Parameter& parameter : scope.parameters)
                place(parameter, [&](const Binding& wanted) { return allocate(wanted.slot, wanted.count); });
            return;
        }
        Cursor total;
        if (scope.plain != nullptr) total.take(bufferSlot);
        for (const Parameter& parameter : scope.parameters) {
            for (const Binding& wanted : parameter.bindings) {
                if (!explicitBinding(parameter, wanted)) total.take(wanted.slot, wanted.count);
            }
        }
        Cursor next;
        for (const Binding& wanted : total.since(Cursor())) next[wanted.slot] = allocate(wanted.slot, wanted.count);
        if (scope.plain != nullptr) scope.buffer = next.take(bufferSlot);
        for (Parameter& parameter : scope.parameters) {
            place(parameter, [&](const Binding& wanted) { return next.take(wanted.slot, wanted.count); });
        }
    }

    ir::Module& module_;
    const Options& options_;
    Diagnostics& diagnostics_;
    SlotAssigner assigner_;
    std::map<std::pair<Slot, uint32_t>, Ranges> ranges_;
    bool needsDefaultSpace_ = false;
};

}  // namespace

const Binding* Parameter::binding(Slot slot) const {
    const auto found = std::find_if(bindings.begin(), bindings.end(), [&](const Binding& b) { return b.slot == slot; });
    return found != bindings.end() ? &*found : nullptr;
}

ProgramLayout layoutProgram(ir::Module& module, const Options& options, Diagnostics& diagnostics) {
    return Allocator(module, options, diagnostics).run();
}

bool isUniformParameter(const ir::Function* entryPoint, const ir::Inst* parameter) {
    if (parameter->has(Modifier::Uniform)) return true;
    if (parameter->direction != ir::Direction::In) return false;
    if (holdsResource(parameter->type)) return true;
    if (parameter->type->is(ir::TypeKind::Pointer) && !parameter->has(SemanticKind::Named)) return true;
    // Nothing comes before a compute or a ray generation shader but the system.
    const auto hasSemantic = [](const auto& self, const ir::Type* type) -> bool {
        return std::any_of(type->fields.begin(), type->fields.end(), [&](const ir::Field& field) {
            return ir::findAnnotation(field.annotations, SemanticKind::Named) != nullptr || self(self, field.type);
        });
    };
    const bool isFirstStage = entryPoint->stage == Stage::Compute || entryPoint->stage == Stage::RayGeneration;
    return isFirstStage && !parameter->has(SemanticKind::Named) && !hasSemantic(hasSemantic, parameter->type);
}

bool isSpecializationConstant(const ir::Inst* global) {
    return global->op == ir::Op::Global &&
           (global->has(AttributeKind::ConstantId) || global->has(AttributeKind::SpecializationConstant));
}

}  // namespace slanglens::layout
