// Resources that only run time settles, such as one in an interface value or `flag ? a : b`.
// Each becomes a `uint2`: which Global it is, and which element of that. A use switches over the Globals of its
// type that were ever turned into such a number.
#include <algorithm>

#include "base/diagnostics/legalize.h"
#include "base/diagnostics/target_rules.h"
#include "base/target_info.h"
#include "legalize/resources.h"
#include "opt/passes.h"

namespace slanglens::legalize {
namespace {

using ir::Builder;
using ir::Inst;
using ir::Op;
using ir::Type;

/// Whether it only moves its operands about, and never looks into them.
bool onlyMoves(const Inst* inst) {
    switch (inst->op) {
    case Op::Store:
    case Op::Construct:
    case Op::Splat:
    case Op::Select:
    case Op::Call:
    case Op::Return: return true;
    default: return false;
    }
}

/// A resource that the target makes on the spot, such as an acceleration structure from an address.
bool isComputed(const Inst* value) {
    return isResource(value->type) && (value->op == Op::Convert || value->op == Op::SpirvAsm || hasTemplate(value->op));
}

class ChoiceLowering {
public:
    ChoiceLowering(ir::Module& module, const TypePredicate& isStatic, Diagnostics& diagnostics)
        : module_(module),
          isStatic_(isStatic),
          diagnostics_(diagnostics),
          handleType_(module.vectorType(ScalarKind::UInt32, 2)) {}

    void run() {
        const std::vector<ir::Function*> functions = definedFunctions(module_);
        for (ir::Function* function : functions) {
            for (Inst* inst : ir::allInsts(function->body)) {
                if (onlyMoves(inst)) numberOperands(inst);
            }
        }
        for (ir::Function* function : functions) {
            for (Inst* inst : ir::allInsts(function->body)) {
                if (!isAddressStep(inst)) resolveOperands(inst);
            }
        }
        opt::removeDeadCode(module_);
        TypeMap handles(module_, [&](const Type* type) {
            if (isStatic_(type)) return handleType_;
            return type->is(ir::TypeKind::Opaque) ? type : nullptr;
        });
        handles.applyToModule([](const Inst* inst) {
            if (isComputed(inst)) return true;
            while (inst->op == Op::Load || inst->op == Op::ElementAddress) inst = inst->operand(0);
            return inst->op == Op::Global && inst->type->space == ir::AddressSpace::Uniform;
        });
    }

private:
    void numberOperands(Inst* inst) {
        for (size_t index = 0; index < inst->operandCount(); ++index) {
            Inst* resource = inst->operand(index);
            if (!isStatic_(resource->type)) continue;
            if (isComputed(resource))
                diagnostics_.report(inst->range, diag::resourceNotStatic, ir::toString(resource->type));
            Inst* global = globalBehind(resource);
            if (global == nullptr) continue;
            refuseChoiceInVariable(inst, resource);
            std::vector<Inst*>& candidates = candidates_[resource->type];
            const auto number = std::find(candidates.begin(), candidates.end(), global) - candidates.begin();
            if (static_cast<size_t>(number) == candidates.size()) candidates.push_back(global);
            Builder builder(module_, inst);
            Inst* address = resource->operand(0);
            Inst* element =
                address == global ? module_.uintConstant(0) : builder.convert(address->operand(1), ScalarKind::UInt32);
            inst->setOperand(index, builder.construct(handleType_, {module_.uintConstant(number), element}));
        }
    }

    /// slangc can index an array of textures or samplers, but on these targets it keeps none in a variable.
    void refuseChoiceInVariable(const Inst* user, Inst* resource) {
        if (!infoOf(module_.target).bindsDescriptors()) return;
        const Type* type = resource->type;
        if (!type->is(ir::OpaqueKind::Texture) && !type->is(ir::OpaqueKind::SamplerState) &&
            !type->is(ir::OpaqueKind::SamplerComparisonState))
            return;
        const Inst* holder = user->op == Op::Store ? user->operand(0) : user;
        if (holder->op != Op::Variable && holder->op != Op::Select) return;
        const Inst* address = resource->operand(0);
        const std::pair source(globalBehind(resource),
                               address->op == Op::ElementAddress ? address->operand(1) : nullptr);
        if (sources_.insert({holder, source}).first->second != source)
            diagnostics_.report(user->range, diag::textureChosenAtRunTime);
    }

    /// The chosen resource that the operand is, or that it points into; otherwise null.
    Inst* choiceBehind(const Inst* user, Inst* operand) const {
        if (onlyMoves(user) && !isAddressStep(operand)) return nullptr;
        while (isAddressStep(operand)) operand = operand->operand(0);
        return isStatic_(operand->type) && globalBehind(operand) == nullptr && !isComputed(operand) ? operand : nullptr;
    }

    Inst* repeatSteps(Builder& builder, Inst* operand, Inst* resource) {
        if (!isAddressStep(operand)) return resource;
        Inst* base = repeatSteps(builder, operand->operand(0), resource);
        Inst* copy = ir::Cloner(module_).clone(operand, builder);
        copy->setOperand(0, base);
        return copy;
    }

    void resolveOperands(Inst* inst) {
        for (size_t index = 0; index < inst->operandCount(); ++index) {
            if (Inst* choice = choiceBehind(inst, inst->operand(index))) return switchOn(inst, index, choice);
        }
    }

    void switchOn(Inst* inst, size_t operandIndex, Inst* choice) {
        const std::vector<Inst*> candidates = candidates_[choice->type];
        Builder builder(module_, inst);
        const auto component = [&](int64_t index) {
            return builder.emit(Op::Element, module_.uintType(), {choice, module_.intConstant(index)});
        };
        Inst* element = component(1);
        const bool hasResult = !inst->type->is(ir::TypeKind::Void);
        Inst* result = hasResult ? builder.variableWith(module_.zero(inst->type), inst->name) : nullptr;
        Inst* choose = candidates.size() > 1 ? builder.makeSwitch(component(0), candidates.size()) : nullptr;
        for (size_t number = 0; number < candidates.size(); ++number) {
            Builder inner = choose != nullptr ? builder.at(choose->regions[number]) : builder;
            if (choose != nullptr) label(choose->regions[number], number);
            Inst* address = candidates[number];
            if (address->type->element->is(ir::TypeKind::Array)) {
                address = inner.elementAddress(address, inner.emit(Op::NonUniform, element->type, {element}));
            }
            Inst* operand = repeatSteps(inner, inst->operand(operandIndex), inner.load(address));
            Inst* copy = ir::Cloner(module_).clone(inst, inner);
            copy->setOperand(operandIndex, operand);
            if (hasResult) inner.store(result, copy);
            resolveOperands(copy);
        }
        if (hasResult) return inst->replaceWith(builder.load(result));
        inst->remove();
    }

    void label(ir::Region* region, size_t number) {
        region->isDefault = number == 0;
        if (number != 0) region->labels = module_.arena().copy(std::vector<int64_t>{static_cast<int64_t>(number)});
    }

    ir::Module& module_;
    const TypePredicate& isStatic_;
    Diagnostics& diagnostics_;
    const Type* handleType_;
    HashMap<const Type*, std::vector<Inst*>> candidates_;
    /// The global and the index of the first resource that each variable got.
    HashMap<const Inst*, std::pair<Inst*, Inst*>> sources_;
};

}  // namespace

Inst* globalBehind(Inst* resource) {
    if (resource->op != Op::Load) return nullptr;
    Inst* address = resource->operand(0);
    if (address->op == Op::ElementAddress) address = address->operand(0);
    return address->op == Op::Global && address->type->space == ir::AddressSpace::Uniform ? address : nullptr;
}

void lowerResourceChoices(ir::Module& module, const TypePredicate& isStatic, Diagnostics& diagnostics) {
    ChoiceLowering(module, isStatic, diagnostics).run();
}

}  // namespace slanglens::legalize
