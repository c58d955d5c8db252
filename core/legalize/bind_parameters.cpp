// From the parameters that the source declares to the ones that the host binds.
#include <algorithm>

#include "base/target_info.h"
#include "ir/verifier.h"
#include "legalize/resources.h"
#include "opt/passes.h"

namespace slanglens::legalize {
namespace {

using ir::AddressSpace;
using ir::Function;
using ir::Inst;
using ir::Op;

/// Differentiation is over, and a rule that stayed attached would keep code alive that no pass updates.
void forgetRules(const ir::Module& module) {
    for (Function* function : ir::reachableFunctions(module.roots)) {
        function->forwardRule = function->backwardRule = function->primalSubstitute = nullptr;
        // A root stays alive anyway, and hosts find its derivatives by its name.
        if (std::ranges::count(module.roots, function->primal) != 0) continue;
        function->primal = nullptr;
        function->derivation = ir::Derivation::None;
    }
}

/// A root's signature is about to change, so whatever calls it gets a copy.
void detachRoots(ir::Module& module) {
    HashMap<Function*, Function*> copies;
    for (Function* function : definedFunctions(module)) {
        for (Inst* inst : ir::allInsts(function->body)) {
            const bool callsRoot =
                inst->op == Op::Call && std::count(module.roots.begin(), module.roots.end(), inst->callee) != 0;
            if (!callsRoot || inst->callee->body == nullptr) continue;
            Function*& copy = copies[inst->callee];
            if (copy == nullptr) {
                copy = ir::Cloner(module).clone(inst->callee);
                copy->stage.reset();
            }
            inst->callee = copy;
        }
    }
}

/// Replaces the parameter's uses by a new Global, and gives that.
Inst* hoist(ir::Module& module, Function* function, Inst* parameter) {
    const bool isValue = parameter->direction == ir::Direction::In;
    Inst* global = module.addGlobal(parameter->name, valueTypeOf(parameter), AddressSpace::Uniform);
    global->range = parameter->range;
    global->annotations = parameter->annotations;
    ir::Builder builder = atStartOf(module, function);
    Inst* value = builder.load(global);
    parameter->replaceWith(isValue ? value : builder.variableWith(value, parameter->name));
    removeParameters(function, [&](const Inst* other) { return other == parameter; });
    return global;
}

void hoistResourcesOfFunctions(ir::Module& module, const TypePredicate& isStatic) {
    for (Function* root : module.roots) {
        if (root->stage || root->body == nullptr) continue;
        for (Inst* parameter : std::vector(root->parameters)) {
            if (holds(valueTypeOf(parameter), isStatic)) hoist(module, root, parameter);
        }
    }
}

/// For targets whose host writes all parameters into one struct.
void gatherGlobals(ir::Module& module, const layout::Scope& scope) {
    if (scope.plain == nullptr) return;
    const ir::Type* bufferType = module.opaqueType(ir::OpaqueKind::ConstantBuffer, scope.plain, {0});
    HashMap<Inst*, size_t> fields;
    for (const layout::Parameter& parameter : scope.parameters) {
        const auto field = std::ranges::find_if(scope.plain->fields, [&](const ir::Field& other) {
            return other.name == parameter.name && other.range == parameter.range;
        });
        fields.emplace(parameter.declaration, field - scope.plain->fields.begin());
    }
    std::erase_if(module.globals, [&](Inst* global) { return fields.count(global) != 0; });
    Inst* buffer = module.addGlobal(Name("globalParams"), bufferType, AddressSpace::Uniform);
    layout::addBinding(module, buffer, *scope.buffer);
    for (Function* function : definedFunctions(module)) {
        for (Inst* inst : ir::allInsts(function->body)) {
            for (size_t index = 0; index < inst->operandCount(); ++index) {
                const auto field = fields.find(inst->operand(index));
                if (field == fields.end()) continue;
                ir::Builder builder(module, inst);
                Inst* contents = builder.emit(
                    Op::BufferContents, module.pointerType(scope.plain, AddressSpace::Uniform), {builder.load(buffer)});
                inst->setOperand(index, builder.fieldAddress(contents, field->second));
            }
        }
    }
}

/// A hull shader's patch function is an entry point in all but name, so for a while it counts as a root.
class PatchFunctionsAsRoots {
public:
    explicit PatchFunctionsAsRoots(ir::Module& module) : module_(module), count_(module.roots.size()) {
        for (size_t index = 0; index < count_; ++index) {
            if (Function* patch = module.roots[index]->patchConstants) module.roots.push_back(patch);
        }
    }
    PatchFunctionsAsRoots(const PatchFunctionsAsRoots&) = delete;
    PatchFunctionsAsRoots& operator=(const PatchFunctionsAsRoots&) = delete;
    ~PatchFunctionsAsRoots() { module_.roots.resize(count_); }

private:
    ir::Module& module_;
    size_t count_;
};

}  // namespace

void bindParameters(ir::Module& module, const ParameterOptions& options, Diagnostics& diagnostics) {
    forgetRules(module);
    const TargetInfo& target = infoOf(module.target);
    if (target.holdsResourcesInMemory()) {
        gatherGlobals(module, layout::layoutProgram(module, options.layout, diagnostics).globals);
        return opt::removeUnreachable(module, true);
    }
    const TypePredicate isStatic = [&](const ir::Type* type) {
        if (type->is(ir::OpaqueKind::ParameterBlock) && target.uses(TargetInfo::Api::Metal)) return false;
        if (layout::isParameterGroup(type)) return true;
        return type->is(ir::TypeKind::Opaque) && options.isStatic && options.isStatic(type);
    };
    const TypePredicate isPassedByName = [&](const ir::Type* type) {
        const bool isUnsized = type->is(ir::TypeKind::Array) && type->count == ir::unsized;
        return isStatic(type) || (isUnsized && layout::holdsResource(type));
    };
    detachRoots(module);
    hoistResourcesOfFunctions(module, isPassedByName);
    layout::ProgramLayout layout = layout::layoutProgram(module, options.layout, diagnostics);
    for (layout::Scope& scope : layout.entryPoints) {
        for (layout::Parameter& parameter : scope.parameters) {
            parameter.declaration = hoist(module, scope.entryPoint, parameter.declaration);
        }
    }

    const PatchFunctionsAsRoots patchFunctions(module);
    const bool isVulkan = target.uses(TargetInfo::Api::Vulkan);
    if (isVulkan) lowerDescriptorHandles(module, layout.bindlessSpace);
    specializeOnResources(module, isPassedByName);
    ir::verifyIfAsked(module, "specializing on resources");
    const SecondBindings secondBindings = splitParameters(module, layout, isStatic, diagnostics);
    if (diagnostics.hasErrors()) return;
    lowerDynamicResources(module);
    lowerResourceChoices(module, isStatic, diagnostics);
    if (diagnostics.hasErrors()) return;
    if (isVulkan) lowerTypedByteAddresses(module);
    if (options.separateCounters) separateCounters(module, secondBindings, diagnostics);
    if (options.separateSamplers) separateSamplers(module, secondBindings);
    markNonUniformIndices(module);
    for (ir::Inst* global : module.globals) {
        // A dynamic resource has a type only where it is used.
        const bool hasType = !layout::isDynamicResource(layout::innermostElement(global->type->element));
        if (options.layout.keepsUnused && hasType && layout::bindingOf(global))
            module.annotate(global, {ir::Mark::Kept, {}});
    }
    opt::removeUnreachable(module, true);
}

}  // namespace slanglens::legalize
