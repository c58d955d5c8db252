// Operations that SPIR-V for Vulkan has only for some types, in terms of the ones that it has.
#include "emit/spirv/operations.h"

#include "emit/spirv/opcodes.h"
#include "legalize/emulation.h"
#include "opt/effects.h"
#include "opt/expand.h"
#include "opt/passes.h"

namespace slanglens::emit::spirv {
namespace {

using ir::Builder;
using ir::Inst;
using ir::Op;
using ir::Type;
using ir::TypeKind;

bool isNative(const Inst* inst) {
    const Type* type = inst->operand(0)->type;
    switch (inst->op) {
    case Op::Clamp: return true;
    case Op::Any:
    case Op::All: return !type->is(TypeKind::Matrix);
    case Op::Dot: return type->is(TypeKind::Vector) && type->hasFloats();
    case Op::Saturate:
    case Op::MatrixMultiply: return type->hasFloats();
    default:
        return type->hasFloats() &&
               (coreOpcode(inst->op, type->scalar) != 0 || extendedInstruction(inst->op, type->scalar) != 0);
    }
}

/// The address of what the value was loaded from, when nothing can have changed there since; otherwise null.
Inst* unchangingAddress(Builder& builder, Inst* value) {
    if (value->op == Op::Load) return opt::isReadOnly(value->operand(0)) ? value->operand(0) : nullptr;
    if (value->op != Op::Field && value->op != Op::Element) return nullptr;
    Inst* whole = unchangingAddress(builder, value->operand(0));
    if (whole == nullptr) return nullptr;
    return value->op == Op::Field ? builder.fieldAddress(whole, static_cast<size_t>(value->immediate))
                                  : builder.elementAddress(whole, value->operand(1));
}

/// Null when the instruction can stay.
Inst* lowered(Builder& builder, Inst* inst) {
    const Op op = inst->op;
    if (inst->operandCount() == 0) return nullptr;
    const Type* type = inst->operand(0)->type;
    // Indexing a value would copy it to a variable first.
    if (op == Op::Element && !type->is(TypeKind::Vector) && !ir::isConstant(inst->operand(1))) {
        Inst* address = unchangingAddress(builder, inst);
        return address != nullptr ? builder.load(address) : nullptr;
    }
    if (op == Op::Offset) return legalize::offsetByIndex(builder, inst);
    if (!type->isNumeric()) return nullptr;
    if ((op == Op::FloatToHalfBits || op == Op::HalfBitsToFloat) && type->is(TypeKind::Vector))
        return opt::expandByParts(builder, inst);
    const bool needsNumbers = isArithmetic(op) || isShift(op) || isOrdering(op) || op == Op::Min || op == Op::Max;
    return needsNumbers && type->scalar == ScalarKind::Bool ? legalize::computeIn(builder, inst, ScalarKind::Int32)
                                                            : nullptr;
}

Inst* selectByParts(Builder& builder, Inst* condition, Inst* whenTrue, Inst* whenFalse) {
    const Type* type = whenTrue->type;
    if (type->is(TypeKind::Scalar) || type->is(TypeKind::Pointer) || type->is(TypeKind::Opaque))
        return builder.select(condition, whenTrue, whenFalse);
    std::vector<Inst*> parts;
    for (size_t index = 0; index < type->partCount(); ++index)
        parts.push_back(
            selectByParts(builder, condition, builder.part(whenTrue, index), builder.part(whenFalse, index)));
    return builder.construct(type, parts);
}

}  // namespace

void lowerWholeSelects(ir::Module& module) {
    legalize::rewriteInsts(module, [](Builder& builder, Inst* inst) -> Inst* {
        const bool isWhole = inst->op == Op::Select && inst->operand(0)->type->is(TypeKind::Scalar) &&
                             !inst->type->is(TypeKind::Scalar) && !inst->type->is(TypeKind::Pointer) &&
                             !inst->type->is(TypeKind::Opaque);
        return isWhole ? selectByParts(builder, inst->operand(0), inst->operand(1), inst->operand(2)) : nullptr;
    });
}

bool isMissingMatrix(const Type* type) {
    return !isFloat(type->scalar) || type->count < 2 || type->columns < 2 || type->count > 4;
}

void expandMissingComposites(ir::Module& module) {
    for (ir::Function* function : legalize::definedFunctions(module)) {
        opt::expandComposites(module, function, [](const Inst* inst) { return !isNative(inst); });
    }
}

void lowerOperations(ir::Module& module) {
    legalize::rewriteInsts(module, lowered);
    opt::removeDeadCode(module);
}

}  // namespace slanglens::emit::spirv
