// The payload of an amplification shader, and the resources that order a fragment shader.
#include "legalize/stage_objects.h"

#include <algorithm>

#include "legalize/rewrite.h"
#include "opt/passes.h"

namespace slanglens::legalize {
namespace {

using ir::AddressSpace;
using ir::Inst;
using ir::Op;

constexpr size_t payloadOperand = 3;

bool dispatchesMeshes(const Inst* inst) {
    if (inst->operandCount() <= payloadOperand) return false;
    if (inst->op == Op::DispatchMesh) return true;
    return inst->op == Op::SpirvAsm &&
           std::any_of(inst->assembly.begin(), inst->assembly.end(),
                       [](const ir::AsmPiece& piece) { return piece.text == "OpEmitMeshTasksEXT"; });
}

/// The payload as a value. Inline assembly has it in a variable that is filled just before.
Inst* payloadOf(ir::Module& module, Inst* dispatch) {
    Inst* given = dispatch->operand(payloadOperand);
    if (!given->type->is(ir::TypeKind::Pointer)) return given;
    const Inst* before = dispatch->previous;
    const bool isCopy =
        before != nullptr && before->op == Op::Store && before->operand(0) == given && given->op == Op::Variable;
    return isCopy ? before->operand(1) : ir::Builder(module, dispatch).load(given);
}

/// The `groupshared` variable that the value is, or null.
Inst* sharedSource(const Inst* value) {
    Inst* address = value->op == Op::Load ? value->operand(0) : nullptr;
    return address != nullptr && address->op == Op::Global && address->type->space == AddressSpace::Workgroup ? address
                                                                                                              : nullptr;
}

}  // namespace

void lowerTaskPayloads(ir::Module& module) {
    std::vector<Inst*> dispatches;
    for (const ir::Function* function : definedFunctions(module)) {
        const std::vector<Inst*> insts = ir::allInsts(function->body);
        std::copy_if(insts.begin(), insts.end(), std::back_inserter(dispatches), dispatchesMeshes);
    }
    if (dispatches.empty()) return;
    std::vector<Inst*> values;
    HashMap<const ir::Type*, Inst*> payloads;
    for (Inst* dispatch : dispatches) {
        const Inst* value = values.emplace_back(payloadOf(module, dispatch));
        // The threads fill a groupshared payload together, so it is made in place.
        if (Inst* shared = sharedSource(value)) payloads.emplace(value->type, shared);
    }
    for (size_t index = 0; index < dispatches.size(); ++index) {
        Inst* value = values[index];
        Inst*& payload = payloads[value->type];
        if (payload == nullptr) payload = module.addGlobal(Name("taskPayload"), value->type, AddressSpace::TaskPayload);
        payload->type = module.pointerType(value->type, AddressSpace::TaskPayload);
        if (value->op != Op::Load || value->operand(0) != payload)
            ir::Builder(module, dispatches[index]).store(payload, value);
        dispatches[index]->setOperand(payloadOperand, payload);
    }
    for (ir::Function* function : definedFunctions(module)) propagateAddressSpaces(module, function);
    opt::removeDeadCode(module);
}

bool isOrderedResource(const ir::Type* type) {
    if (type->is(ir::OpaqueKind::Texture)) return ir::textureInfo(type).access == ir::TextureAccess::RasterizerOrdered;
    return type->is(ir::OpaqueKind::RasterizerOrderedStructuredBuffer) ||
           type->is(ir::OpaqueKind::RasterizerOrderedByteAddressBuffer);
}

bool hasOrderedResource(const ir::Module& module) {
    return std::any_of(module.globals.begin(), module.globals.end(), [](const Inst* global) {
        return isOrderedResource(layout::innermostElement(global->type->element));
    });
}

}  // namespace slanglens::legalize
