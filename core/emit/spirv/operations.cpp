// Operations that SPIR-V for Vulkan has only for some types, in terms of the ones that it has.
#include "emit/spirv/operations.h"

#include "legalize/rewrite.h"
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
    case Op::Log10: return false;
    case Op::Clamp: return true;
    case Op::Any:
    case Op::All: return !type->is(TypeKind::Matrix);
    case Op::Dot: return type->is(TypeKind::Vector) && type->hasFloats();
    default: return type->hasFloats();
    }
}

/// The same operation on components of another kind, with its result converted back.
Inst* through(Builder& builder, const Inst* inst, ScalarKind kind) {
    std::vector<Inst*> operands;
    for (Inst* operand : inst->operands()) operands.push_back(builder.convert(operand, kind));
    const bool compares = inst->op >= Op::Equal && inst->op <= Op::GreaterEqual;
    Inst* result = builder.emit(inst->op, compares ? inst->type : operands[0]->type, operands);
    return builder.convert(result, inst->type->scalar);
}

Inst* narrowBits(Builder& builder, const Inst* inst) {
    ir::Module& module = builder.module();
    const ScalarKind kind = inst->type->scalar;
    if (inst->op == Op::FirstBitHigh && isSignedInteger(kind)) return through(builder, inst, ScalarKind::Int32);
    Inst* wide = builder.convert(inst->operand(0), ScalarKind::UInt32);
    wide = builder.binary(Op::BitAnd, wide, module.number(wide->type, (1U << bitWidth(kind)) - 1));
    wide = builder.unary(inst->op, wide);
    if (inst->op == Op::ReverseBits)
        wide = builder.binary(Op::ShiftRight, wide, module.number(wide->type, 32 - bitWidth(kind)));
    return builder.convert(wide, kind);
}

Inst* wideBits(Builder& builder, const Inst* inst) {
    ir::Module& module = builder.module();
    const ScalarKind kind = inst->type->scalar;
    Inst* value = inst->operand(0);
    if (inst->op == Op::FirstBitHigh && isSignedInteger(kind)) {
        value = builder.binary(Op::BitXor, value, builder.binary(Op::ShiftRight, value, module.number(inst->type, 63)));
    }
    Inst* wordBits = module.number(inst->type, 32);
    Inst* low = builder.unary(inst->op, builder.convert(value, ScalarKind::UInt32));
    Inst* high =
        builder.unary(inst->op, builder.convert(builder.binary(Op::ShiftRight, value, wordBits), ScalarKind::UInt32));
    if (inst->op == Op::CountBits) return builder.convert(builder.add(low, high), kind);
    if (inst->op == Op::ReverseBits) {
        return builder.binary(Op::BitOr, builder.binary(Op::ShiftLeft, builder.convert(low, kind), wordBits),
                              builder.convert(high, kind));
    }
    // "No bit" is all ones, which stays so here, and is the least as a signed and the most as an unsigned number.
    high = builder.binary(Op::BitOr, high, module.number(high->type, 32));
    if (inst->op == Op::FirstBitLow)
        return builder.convert(builder.convert(builder.binary(Op::Min, low, high), ScalarKind::Int32), kind);
    return builder.convert(
        builder.binary(Op::Max, builder.convert(low, ScalarKind::Int32), builder.convert(high, ScalarKind::Int32)),
        kind);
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
    // A pointer to an element moves by its index.
    if (op == Op::Offset && type->space != ir::AddressSpace::Device) {
        const Inst* element = inst->operand(0);
        if (element->op != Op::ElementAddress && element->op != Op::BufferElement) return nullptr;
        Inst* index =
            builder.add(element->operand(1), builder.convert(inst->operand(1), element->operand(1)->type->scalar));
        return builder.emit(element->op, type, {element->operand(0), index});
    }
    if (!type->isNumeric()) return nullptr;
    if (op >= Op::Exp && op <= Op::Atanh && type->scalar == ScalarKind::Double)
        return through(builder, inst, ScalarKind::Float);
    if (op >= Op::CountBits && op <= Op::FirstBitLow && bitWidth(type->scalar) != 32) {
        return bitWidth(type->scalar) < 32 ? narrowBits(builder, inst) : wideBits(builder, inst);
    }
    if ((op == Op::FloatToHalfBits || op == Op::HalfBitsToFloat) && type->is(TypeKind::Vector))
        return opt::expandByParts(builder, inst);
    const bool needsNumbers = op == Op::Negate || (op >= Op::Add && op <= Op::Remainder) || op == Op::ShiftLeft ||
                              op == Op::ShiftRight || (op >= Op::Less && op <= Op::GreaterEqual) || op == Op::Min ||
                              op == Op::Max;
    return needsNumbers && type->scalar == ScalarKind::Bool ? through(builder, inst, ScalarKind::Int32) : nullptr;
}

}  // namespace

bool isMissingMatrix(const Type* type) {
    return !isFloat(type->scalar) || type->count < 2 || type->columns < 2 || type->count > 4;
}

void expandMissingComposites(ir::Module& module) {
    for (ir::Function* function : legalize::definedFunctions(module)) {
        opt::expandComposites(module, function, [](const Inst* inst) { return !isNative(inst); });
    }
}

void lowerOperations(ir::Module& module) {
    for (ir::Function* function : legalize::definedFunctions(module)) {
        for (Inst* inst : ir::allInsts(function->body)) {
            Builder builder(module, inst);
            if (Inst* replacement = lowered(builder, inst)) inst->replaceWith(replacement);
        }
        opt::removeDeadCode(function);
    }
}

}  // namespace slanglens::emit::spirv
