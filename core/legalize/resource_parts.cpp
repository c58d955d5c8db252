// Resources that the source hides: counters, the samplers of combined textures, and descriptor heaps.
#include <algorithm>
#include <map>

#include "base/diagnostics/legalize.h"
#include "base/target_info.h"
#include "ir/textures.h"
#include "legalize/resources.h"
#include "opt/passes.h"

namespace slanglens::legalize {
namespace {

using ir::AddressSpace;
using ir::Builder;
using ir::Inst;
using ir::Op;
using ir::OpaqueKind;
using ir::Type;

/// For each Global, another that is indexed in the same way.
class Companions {
public:
    Companions(ir::Module& module, std::string_view suffix) : module_(module), suffix_(suffix) {}

    Inst* load(Builder& builder, Inst* resource, const Type* type, const layout::Binding& binding) {
        Inst* global = globalBehind(resource);
        Inst* address = resource->operand(0);
        Inst*& companion = companions_[{global, type}];
        if (companion == nullptr) {
            const Type* shape = global->type->element;
            if (address != global) type = module_.arrayType(type, shape->count, shape->length);
            companion = module_.addGlobal(Name(global->name.str() + suffix_), type, AddressSpace::Uniform);
            companion->range = global->range;
            layout::addBinding(module_, companion, binding);
            copyQualifiers(
                companion, global,
                {Modifier::GloballyCoherent, Modifier::Coherent, Modifier::Volatile, ir::Mark::DescriptorHeap});
            if (layout::isDynamicResource(resource->type)) {
                copyQualifiers(companion, global,
                               {Modifier::ReadOnly, Modifier::WriteOnly, AttributeKind::ImageFormat});
                module_.annotate(companion, {ir::Mark::Bindless, {}});
            }
        }
        return builder.load(address == global ? companion : builder.elementAddress(companion, address->operand(1)));
    }

private:
    void copyQualifiers(Inst* to, const Inst* from, std::initializer_list<ir::AnnotationKind> kinds) {
        for (const ir::AnnotationKind kind : kinds) {
            if (const ir::Annotation* qualifier = from->annotation(kind)) module_.annotate(to, *qualifier);
        }
    }

    ir::Module& module_;
    std::string suffix_;
    std::map<std::pair<Inst*, const Type*>, Inst*> companions_;
};

/// A mutable heap has one binding for all that is not a sampler; the other kind has one for each type of descriptor.
uint32_t heapBinding(const Type* resource, bool isMutable) {
    if (resource->is(OpaqueKind::SamplerState) || resource->is(OpaqueKind::SamplerComparisonState)) return 0;
    if (isCombinedTexture(resource)) return 1;
    if (isMutable) return 2;
    if (!resource->is(OpaqueKind::Texture)) return layout::isParameterGroup(resource) ? 6 : 7;
    const uint32_t sampled = ir::textureInfo(resource).shape == ir::TextureShape::Buffer ? 4 : 2;
    return layout::isWritable(resource) ? sampled + 1 : sampled;
}

}  // namespace

void separateCounters(ir::Module& module, const SecondBindings& bindings, Diagnostics& diagnostics) {
    Companions counters(module, "_counter");
    const Type* counterType = module.opaqueType(OpaqueKind::RWStructuredBuffer, module.intType(), {0});
    for (ir::Function* function : definedFunctions(module)) {
        for (Inst* inst : ir::allInsts(function->body)) {
            if (inst->op != Op::BufferCounter) continue;
            const auto binding = bindings.find(globalBehind(inst->operand(0)));
            if (binding == bindings.end()) {
                diagnostics.report(inst->range, diag::bufferHasNoCounter);
                continue;
            }
            Builder builder(module, inst);
            Inst* counter = counters.load(builder, inst->operand(0), counterType, binding->second);
            inst->replaceWith(builder.emit(Op::BufferElement, inst->type, {counter, module.intConstant(0)}));
        }
    }
}

void separateSamplers(ir::Module& module, const SecondBindings& bindings) {
    Companions samplers(module, "_sampler");
    for (ir::Function* function : definedFunctions(module)) {
        for (Inst* inst : ir::allInsts(function->body)) {
            if (!takesSampler(inst->op) || !isCombinedTexture(inst->operand(0)->type)) continue;
            Inst* texture = inst->operand(0);
            const bool compares =
                ir::textureInfo(texture->type).isShadow || (inst->immediate & ir::textureCompare) != 0;
            const Type* type =
                module.opaqueType(compares ? OpaqueKind::SamplerComparisonState : OpaqueKind::SamplerState, nullptr);
            Builder builder(module, inst);
            std::vector<Inst*> operands(inst->operands().begin(), inst->operands().end());
            // One that is not a parameter comes from a descriptor handle, whose second word is the sampler's.
            const auto binding = bindings.find(globalBehind(texture));
            Inst* sampler =
                binding != bindings.end()
                    ? samplers.load(builder, texture, type, binding->second)
                    : builder.emit(Op::Convert, type, {texture->op == Op::Convert ? texture->operand(0) : texture});
            operands.insert(operands.begin() + 1, sampler);
            module.setOperands(inst, operands);
        }
    }
    TypeMap plainTextures(module, [&](const Type* type) -> const Type* {
        if (!isCombinedTexture(type)) return nullptr;
        ir::TextureInfo info = ir::textureInfo(type);
        info.isCombined = false;
        return ir::withTextureInfo(module, type, info);
    });
    plainTextures.applyToModule();
}

void lowerDynamicResources(ir::Module& module) {
    Companions views(module, "");
    const bool isVulkan = infoOf(module.target).uses(TargetInfo::Api::Vulkan);
    for (ir::Function* function : definedFunctions(module)) {
        for (Inst* inst : ir::allInsts(function->body)) {
            if (inst->op != Op::Convert) continue;
            const Type* from = inst->operand(0)->type;
            if (!layout::isDynamicResource(from) && !(isVulkan && layout::isByteAddressBuffer(from))) continue;
            const Inst* global = globalBehind(inst->operand(0));
            if (global == nullptr) continue;
            Builder builder(module, inst);
            inst->replaceWith(views.load(builder, inst->operand(0), inst->type, layout::bindingOf(global).value()));
        }
    }
}

void lowerTypedByteAddresses(ir::Module& module) {
    Companions views(module, "_typed");
    for (ir::Function* function : definedFunctions(module)) {
        for (Inst* inst : ir::allInsts(function->body)) {
            if (inst->op != Op::ByteAddress || inst->type->element == module.uintType()) continue;
            const Inst* global = globalBehind(inst->operand(0));
            if (global == nullptr) continue;
            Builder builder(module, inst);
            const Type* element = inst->type->element;
            const Type* type = module.opaqueType(OpaqueKind::RWStructuredBuffer, element, {0});
            Inst* view = views.load(builder, inst->operand(0), type, layout::bindingOf(global).value());
            const uint64_t size = layout::strideOf(element, layout::Rules::Scalar, module.matrixLayout);
            Inst* index = builder.divide(builder.convert(inst->operand(1), ScalarKind::UInt32),
                                         module.uintConstant(static_cast<int64_t>(size)));
            inst->replaceWith(builder.emit(Op::BufferElement, inst->type, {view, index}));
        }
    }
    opt::removeDeadCode(module);
}

bool isDescriptorHeap(const Inst* inst) { return inst->op == Op::Global && inst->has(ir::Mark::DescriptorHeap); }

void forgetImpliedFormats(ir::Module& module) {
    for (Inst* global : module.globals) {
        if (global->type->space == AddressSpace::Uniform) module.annotate(global, {ir::Mark::AnyFormat, {}});
    }
}

bool takesAnyFormat(const Inst* image) { return image->has(ir::Mark::Bindless) || image->has(ir::Mark::AnyFormat); }

bool hasAtomicUse(const ir::Module& module, const Inst* image) {
    return std::ranges::any_of(definedFunctions(module), [&](const ir::Function* function) {
        return std::ranges::any_of(ir::instsOfBody(function->body), [&](const Inst* inst) {
            return inst->op == Op::TexelAddress && globalBehind(inst->operand(0)) == image;
        });
    });
}

void lowerDescriptorHandles(ir::Module& module, uint32_t space) {
    std::map<std::pair<const Type*, uint32_t>, Inst*> heaps;
    for (ir::Function* function : definedFunctions(module)) {
        for (Inst* inst : ir::allInsts(function->body)) {
            // An acceleration structure's handle is its address, and needs no heap.
            if (inst->op != Op::Convert || !isResource(inst->type) ||
                inst->type->is(OpaqueKind::AccelerationStructure) ||
                !inst->operand(0)->type->is(OpaqueKind::DescriptorHandle)) {
                continue;
            }
            const uint32_t binding = heapBinding(inst->type, inst->immediate != 0);
            Inst*& heap = heaps[{inst->type, binding}];
            if (heap == nullptr) {
                heap = module.addGlobal(Name("descriptorHeap"), module.arrayType(inst->type, ir::unsized),
                                        AddressSpace::Uniform);
                layout::addBinding(module, heap, {layout::Slot::Descriptor, binding, space});
                module.annotate(heap, {ir::Mark::Bindless, {}});
                module.annotate(heap, {ir::Mark::DescriptorHeap, {}});
            }
            Builder builder(module, inst);
            Inst* words = builder.emit(Op::Convert, module.vectorType(ScalarKind::UInt32, 2), {inst->operand(0)});
            inst->replaceWith(builder.load(builder.elementAddress(heap, builder.part(words, 0))));
        }
    }
}

}  // namespace slanglens::legalize
