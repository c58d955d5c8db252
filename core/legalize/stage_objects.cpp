// The payload of an amplification shader, and the resources that order a fragment shader.
#include "legalize/stage_objects.h"

#include <algorithm>

#include "legalize/rewrite.h"

namespace slanglens::legalize {
namespace {

using ir::AddressSpace;
using ir::Inst;
using ir::Op;

constexpr size_t payloadOperand = 3;

bool dispatchesMeshes(const Inst* inst) {
    if (inst->operandCount() <= payloadOperand || !inst->operand(payloadOperand)->type->is(ir::TypeKind::Pointer))
        return false;
    if (inst->op == Op::TargetCode) return inst->name.text().starts_with("EmitMeshTasksEXT");
    return inst->op == Op::SpirvAsm &&
           std::any_of(inst->assembly.begin(), inst->assembly.end(),
                       [](const ir::AsmPiece& piece) { return piece.text == "OpEmitMeshTasksEXT"; });
}

}  // namespace

void lowerTaskPayloads(ir::Module& module) {
    std::vector<Inst*> dispatches;
    for (const ir::Function* function : definedFunctions(module)) {
        const std::vector<Inst*> insts = ir::allInsts(function->body);
        std::copy_if(insts.begin(), insts.end(), std::back_inserter(dispatches), dispatchesMeshes);
    }
    HashMap<const ir::Type*, Inst*> payloads;
    for (Inst* dispatch : dispatches) {
        Inst* given = dispatch->operand(payloadOperand);
        const ir::Type* type = given->type->element;
        const bool isOnly = std::all_of(dispatches.begin(), dispatches.end(), [&](const Inst* other) {
            return other->operand(payloadOperand) == given || other->operand(payloadOperand)->type->element != type;
        });
        // The threads fill a groupshared payload together, so it is best made in place.
        if (given->op == Op::Global && given->type->space != AddressSpace::Private && isOnly) {
            given->type = module.pointerType(type, AddressSpace::TaskPayload);
            continue;
        }
        Inst*& payload = payloads[type];
        if (payload == nullptr) payload = module.addGlobal(Name("taskPayload"), type, AddressSpace::TaskPayload);
        ir::Builder builder(module, dispatch);
        if (given->type->space != AddressSpace::Function)
            builder.emit(Op::Barrier, module.voidType(), {}, ir::barrierSync | ir::barrierGroupMemory);
        builder.store(payload, builder.load(given));
        dispatch->setOperand(payloadOperand, payload);
    }
    if (dispatches.empty()) return;
    for (ir::Function* function : definedFunctions(module)) propagateAddressSpaces(module, function);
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
