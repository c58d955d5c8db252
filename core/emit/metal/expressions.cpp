// Metal's literals and operations.
#include <array>

#include "emit/metal/metal.h"
#include "ir/op_table.h"
#include "layout/type_layout.h"
#include "legalize/varying.h"

namespace slanglens::emit {

using namespace ir;

namespace {

std::string barrier(int64_t flags) {
    // As in slangc, a barrier for the device's memory orders the group's too.
    const std::string_view memory = (flags & barrierDeviceMemory) != 0
                                        ? "mem_flags::mem_device | mem_flags::mem_texture | mem_flags::mem_threadgroup"
                                    : (flags & barrierGroupMemory) != 0 ? "mem_flags::mem_threadgroup"
                                                                        : "mem_flags::mem_none";
    return fmt::format("{}_barrier({})", (flags & barrierWave) != 0 ? "simdgroup" : "threadgroup", memory);
}

}  // namespace

Demands MetalDialect::demandsOf(const Inst* inst) {
    Demands demands = Dialect::demandsOf(inst);
    demands.declaresItself = inst->op == Op::AtomicCompareExchange;
    demands.repeatsOperands |= demands.declaresItself || inst->op == Op::Sign || inst->op == Op::FirstBitHigh;
    return demands;
}

Text MetalDialect::literal(Scalar value) {
    switch (value.kind) {
    case ScalarKind::UInt32: return number(value, "u", "");
    case ScalarKind::Int64: return number(value, "l", "");
    case ScalarKind::UInt64: return number(value, "ul", "");
    case ScalarKind::Half: return number(value, "h", "half(as_type<float>({}))");
    case ScalarKind::Float: return number(value, "f", "as_type<float>({})");
    default:
        return bitWidth(value.kind) == 32
                   ? number(value, "", "")
                   : Text(fmt::format("{}({})", typeName(output.module.scalarType(value.kind)), value.toString()));
    }
}

Text MetalDialect::zero(const Type* type) {
    const std::string name = typeName(type);
    if (name.ends_with('*')) return {"nullptr"};
    return name + (type->isNumeric() ? "(0)" : "{}");
}

Text MetalDialect::place(const Inst* address) {
    if (address->op == Op::BufferContents)
        return {"*" + value(address->operand(0)).at(Precedence::Prefix), Precedence::Prefix};
    if (address->op == Op::ByteAddress) {
        const std::string type = typeName(address->type->element);
        return {spell(fmt::format("*({} device*)((uchar device*)$0 + $1)", type), address).text, Precedence::Prefix};
    }
    if (address->op == Op::ElementAddress && address->operand(0)->op == Op::Global) {
        // A mask is one word here, and an array elsewhere.
        const std::optional<legalize::Varying> varying = legalize::varyingOf(address->operand(0));
        if (varying && varying->system == SystemValue::Coverage) return nameOf(address->operand(0));
    }
    return address->op == Op::FieldAddress ? fieldThroughArrow(address) : Dialect::place(address);
}

Text MetalDialect::atomic(const Inst* inst) {
    static constexpr OpTable<isAtomic> names{
        {Op::AtomicLoad, "load"},         {Op::AtomicStore, "store"},
        {Op::AtomicExchange, "exchange"}, {Op::AtomicCompareExchange, "compare_exchange_weak"},
        {Op::AtomicAdd, "fetch_add"},     {Op::AtomicSubtract, "fetch_sub"},
        {Op::AtomicMin, "fetch_min"},     {Op::AtomicMax, "fetch_max"},
        {Op::AtomicAnd, "fetch_and"},     {Op::AtomicOr, "fetch_or"},
        {Op::AtomicXor, "fetch_xor"},
    };
    const Inst* address = inst->operand(0);
    std::string_view name = names[inst->op];
    const Type* type =
        address->type->element->is(OpaqueKind::Atomic) ? address->type->element->element : address->type->element;
    if (!type->is(TypeKind::Scalar) || bitWidth(type->scalar) != 32) {
        const bool isExtreme = inst->op == Op::AtomicMin || inst->op == Op::AtomicMax;
        if (type->scalar != ScalarKind::UInt64 || !isExtreme || locals.temporaries->isUsed(inst))
            return output.refuse(fmt::format("this atomic operation on a {}", toString(type)));
        name.remove_prefix(name.find('_') + 1);
    } else if (type->hasFloats() && (inst->op == Op::AtomicMin || inst->op == Op::AtomicMax)) {
        return output.refuse("an atomic minimum or maximum of a float");
    }
    if (address->op == Op::TexelAddress) return metalTexelAtomic(*this, inst, name);
    const std::string pointer = fmt::format("(atomic_{} {}*)&{}", typeName(type), metalSpace(address->type->space),
                                            place(address).at(Precedence::Prefix));
    if (inst->op != Op::AtomicCompareExchange) {
        return fmt::format("atomic_{}_explicit({})", name,
                           join({pointer, inst->op == Op::AtomicLoad ? "" : operand(inst, 1), "memory_order_relaxed"}));
    }
    // The weak form may fail though the values are equal.
    const std::string old = nameOf(inst);
    return fmt::format(
        "{0} {1} = {2};\nwhile (!atomic_{3}_explicit({4}, &{1}, {5}, memory_order_relaxed, memory_order_relaxed) && "
        "{1} == {2})",
        typeName(inst->type), old, value(inst->operand(1)).primary(), name, pointer, operand(inst, 2));
}

Text MetalDialect::operation(const Inst* inst) {
    const Op op = inst->op;
    const Type* type = inst->type;
    if (isAtomic(op)) return atomic(inst);
    if (isOnTexture(op)) return metalTextureOperation(*this, inst);
    // C++ widens a narrow scalar to `int` before it computes.
    if ((isArithmetic(op) || isBitwise(op) || isShift(op)) && type->is(TypeKind::Scalar) && isInteger(type->scalar) &&
        bitWidth(type->scalar) < 32) {
        return fmt::format("{}({})", typeName(type), Dialect::operation(inst).text);
    }
    switch (op) {
    case Op::Construct:
    case Op::Splat:
        return type->isNumeric() ? Dialect::operation(inst)
                                 : Text(fmt::format("{}{{{}}}", typeName(type), join(parts(inst))));
    case Op::Load: {
        // Indices are unsigned here.
        const std::optional<legalize::Varying> varying =
            inst->operand(0)->op == Op::Global ? legalize::varyingOf(inst->operand(0)) : std::nullopt;
        return varying && varying->system != SystemValue::None && type->scalar == ScalarKind::Int32
                   ? spell("int($0)", inst)
                   : Dialect::operation(inst);
    }
    case Op::Convert:
    case Op::BitCast:
        if (type->is(TypeKind::Opaque) || inst->operand(0)->type->is(TypeKind::Opaque)) {
            // A handle is the resource itself, which is 64 bits in memory.
            if (typeName(type) == typeName(inst->operand(0)->type)) return value(inst->operand(0));
            output.helper(
                "template <typename To, typename From>\nTo reinterpret(From from) { return *(To thread*)&from; }");
            return spell("reinterpret<$TR>($0)", inst);
        }
        return spell(op == Op::BitCast ? "as_type<$TR>($0)" : type->isNumeric() ? "$TR($0)" : "($TR)$0", inst);
    case Op::Remainder: return type->hasFloats() ? spell("fmod", inst) : Dialect::operation(inst);
    case Op::Select:
        return inst->operand(0)->type->is(TypeKind::Vector) ? spell("select($2, $1, $0)", inst)
                                                            : Dialect::operation(inst);
    case Op::Sign: return type->hasFloats() ? Dialect::operation(inst) : spell("$TR($0 > 0) - $TR($0 < 0)", inst);
    case Op::FirstBitHigh:
        return spell(fmt::format("$TR({}) - clz({})", bitWidth(type->scalar) - 1,
                                 isSignedInteger(type->scalar) ? "max($0, ~$0)" : "$0"),
                     inst);
    case Op::FloatToHalfBits:
        return spell(
            fmt::format("$TR(as_type<{}>({}($0)))", typeName(output.module.withScalar(type, ScalarKind::UInt16)),
                        typeName(output.module.withScalar(type, ScalarKind::Half))),
            inst);
    case Op::HalfBitsToFloat:
        return spell(fmt::format("$TR(as_type<{}>({}($0)))", typeName(output.module.withScalar(type, ScalarKind::Half)),
                                 typeName(output.module.withScalar(type, ScalarKind::UInt16))),
                     inst);
    case Op::BufferLength: return output.refuse("the length of a buffer");
    case Op::BufferStride:
        return spell(fmt::format("uint(sizeof({}))", typeName(inst->operand(0)->type->element)), inst);
    case Op::Barrier: return barrier(inst->immediate);
    case Op::Print:
        output.require("#include <metal_logging>");
        return fmt::format("os_log_default.log({})", join(values(inst->operands())));
    default: return Dialect::operation(inst);
    }
}

}  // namespace slanglens::emit
