// Instructions that look behind a value, at the input of the fragment shader that it was loaded from.
#include <algorithm>

#include "base/diagnostics/legalize.h"
#include "legalize/rewrite.h"
#include "legalize/stage_objects.h"
#include "opt/passes.h"

namespace slanglens::legalize {
namespace {

using ir::Builder;
using ir::Inst;
using ir::Op;

constexpr uint32_t triangleVertices = 3;

bool readsVertex(const Inst* inst) { return inst->op == Op::AttributeAtVertex; }

/// A `spirv_asm` block, which may be a user's, names one of SPIR-V's three instructions for it.
bool interpolates(const Inst* inst) {
    return inst->op == Op::Interpolate || std::ranges::any_of(inst->assembly, [](const ir::AsmPiece& piece) {
               return piece.kind == ir::AsmPiece::Kind::Word && piece.text.text().starts_with("InterpolateAt");
           });
}

/// The Input that the value, or the vector that it is a part of, is loaded from; otherwise null.
Inst* inputBehind(Inst* value) {
    while (value->op == Op::Element || value->op == Op::Swizzle) value = value->operand(0);
    const bool isInput = value->op == Op::Load && value->operand(0)->op == Op::Global &&
                         value->operand(0)->type->space == ir::AddressSpace::Input;
    return isInput ? value->operand(0) : nullptr;
}

/// Takes the same part of `whole` that `value` is of its input.
Inst* samePart(Builder& builder, Inst* value, Inst* whole) {
    if (value->op == Op::Load) return whole;
    Inst* base = samePart(builder, value->operand(0), whole);
    Inst* copy = ir::Cloner(builder.module()).clone(value, builder);
    copy->setOperand(0, base);
    return copy;
}

Inst* interpolateWhole(Builder& builder, Inst* inst, Inst* input) {
    Inst* whole = ir::Cloner(builder.module()).clone(inst, builder);
    std::vector<ir::AsmPiece> pieces(inst->assembly.begin(), inst->assembly.end());
    for (ir::AsmPiece& piece : pieces) {
        if (piece.type == inst->type) piece.type = input->type->element;
    }
    whole->assembly = builder.module().arena().copy(pieces);
    whole->type = input->type->element;
    whole->setOperand(0, input);
    return whole;
}

/// Gives the input a value for each vertex. Its other uses see the first.
void makePerVertex(ir::Module& module, Inst* input, const std::vector<Inst*>& insts) {
    input->type = module.pointerType(module.arrayType(input->type->element, triangleVertices), input->type->space);
    module.annotate(input, {ir::Mark::PerVertex, {}});
    for (Inst* inst : insts) {
        if (inst->parent != nullptr && inst->op == Op::Load && inst->operand(0) == input) {
            inst->setOperand(0, Builder(module, inst).partAddress(input, 0));
        }
    }
}

void lowerIn(ir::Module& module, ir::Function* function, Diagnostics& diagnostics) {
    const std::vector<Inst*> insts = ir::allInsts(function->body);
    std::vector<Inst*> perVertex;
    for (Inst* inst : insts) {
        if (!readsVertex(inst) && !interpolates(inst)) continue;
        if (inst->operandCount() == 0 || inst->operand(0)->type->is(ir::TypeKind::Pointer)) continue;
        Inst* input = inputBehind(inst->operand(0));
        Builder builder(module, inst);
        if (input == nullptr) {
            diagnostics.report(inst->range, diag::notAnInput);
        } else if (interpolates(inst)) {
            inst->replaceWith(samePart(builder, inst->operand(0), interpolateWhole(builder, inst, input)));
        } else {
            const ir::Type* type = input->type->element;
            Inst* address = builder.emit(Op::ElementAddress, input->type, {input, inst->operand(1)});
            inst->replaceWith(samePart(builder, inst->operand(0), builder.emit(Op::Load, type, {address})));
            perVertex.push_back(input);
        }
    }
    for (Inst* input : perVertex) {
        if (!input->has(ir::Mark::PerVertex)) makePerVertex(module, input, insts);
    }
}

}  // namespace

void lowerInterpolants(ir::Module& module, Diagnostics& diagnostics) {
    HashSet<const ir::Function*> lookers;
    for (ir::Function* function : definedFunctions(module)) {
        opt::inlineCalls(module, function, [&](const Inst* call) { return lookers.contains(call->callee); });
        const std::vector<Inst*> insts = ir::allInsts(function->body);
        if (std::none_of(insts.begin(), insts.end(),
                         [](const Inst* inst) { return readsVertex(inst) || interpolates(inst); }))
            continue;
        lookers.insert(function);
        opt::simplify(module, function);
    }
    for (ir::Function* root : module.roots) {
        if (lookers.contains(root)) lowerIn(module, root, diagnostics);
    }
}

}  // namespace slanglens::legalize
