// WGSL's literals and operations.
#include <array>
#include <cmath>

#include <algorithm>

#include "emit/wgsl/wgsl.h"
#include "ir/op_table.h"
#include "layout/type_layout.h"
#include "legalize/varying.h"

namespace slanglens::emit {

using namespace ir;

namespace {

/// A system value that is an `int` in the IR and a `u32` here.
bool isUnsignedBuiltin(const Inst* address) {
    const Inst* global = address->op == Op::ElementAddress ? address->operand(0) : address;
    const std::optional<legalize::Varying> varying =
        global->op == Op::Global ? legalize::varyingOf(global) : std::nullopt;
    return varying && varying->system != SystemValue::None && address->type->element->scalar == ScalarKind::Int32;
}

bool isReadWriteTexture(const Inst* global) {
    const Type* type = layout::innermostElement(global->type->element);
    return type->is(OpaqueKind::Texture) && layout::isWritable(type) &&
           textureInfo(type).access != TextureAccess::Write;
}

/// `textureBarrier` belongs to the same optional feature as the textures that it is for.
std::string barrier(const Module& module, int64_t flags) {
    if ((flags & barrierDeviceMemory) == 0) return "workgroupBarrier()";
    const bool hasTextures = std::ranges::any_of(module.globals, isReadWriteTexture);
    return join({"storageBarrier()", hasTextures ? "textureBarrier()" : "", "workgroupBarrier()"}, ";\n");
}

}  // namespace

Demands WgslDialect::demandsOf(const Inst* inst) {
    Demands demands = Dialect::demandsOf(inst);
    demands.declaresItself = inst->op == Op::AtomicCompareExchange;
    demands.repeatsOperands |= demands.declaresItself;
    return demands;
}

Text WgslDialect::literal(Scalar value) {
    const std::string type = typeName(output.module.scalarType(value.kind));
    if (isFloat(value.kind) && !std::isfinite(value.real())) {
        // A constant expression may not be infinite, and a call is not one.
        output.helper("fn floatFromBits(bits: u32) -> f32 { return bitcast<f32>(bits); }");
        return number(value, "", value.kind == ScalarKind::Half ? "f16(floatFromBits({}))" : "floatFromBits({})");
    }
    // Without a suffix a literal is abstract, and an operation on literals alone would be done in another type.
    static constexpr std::array<std::string_view, scalarKindCount> suffixes{"", "",  "",   "i",  "li", "li", "",
                                                                            "", "u", "lu", "lu", "h",  "f",  ""};
    if (value.kind == ScalarKind::Float && std::abs(value.real()) > 3.4e38)
        return number({ScalarKind::Double, value.payload}, "f", "");
    return number(value, suffixes[static_cast<size_t>(value.kind)], "");
}

Text WgslDialect::place(const Inst* address) {
    if (address->op == Op::Parameter && isPlace(address)) return {"*" + nameOf(address), Precedence::Prefix};
    if (address->op == Op::ElementAddress && isUnsignedBuiltin(address)) return nameOf(address->operand(0));
    const std::optional<int64_t> index =
        address->op == Op::BufferElement ? constantInteger(address->operand(1)) : std::nullopt;
    return index ? spell(fmt::format("$0[{}]", *index), address) : Dialect::place(address);
}

std::string WgslDialect::reference(const Inst* address) {
    return address->op == Op::Parameter ? nameOf(address) : "&" + place(address).primary();
}

std::string WgslDialect::store(const Inst* address, const std::string& value) {
    if (const Type* type = address->type->element; type->is(TypeKind::Array) && atomicGlobals_.contains(address)) {
        if (!type->element->is(TypeKind::Scalar)) return output.refuse("an assignment of a whole array of atomics");
        const std::string words = locals.scope.claim("words");
        const std::string index = locals.scope.claim("i");
        return fmt::format(
            "let {0} = {1};\nfor (var {2} = 0; {2} < {3}; {2}++) {{ atomicStore(&{4}[{2}], {0}[{2}]); }}", words, value,
            index, type->count, nameOf(address));
    }
    if (isUnsignedBuiltin(address)) return fmt::format("{} = u32({})", place(address).text, value);
    return isAtomicWord(address) ? fmt::format("atomicStore({}, {})", reference(address), value) : "";
}

Text WgslDialect::atomic(const Inst* inst) {
    static constexpr OpTable<isAtomic> names{
        {Op::AtomicLoad, "Load"},         {Op::AtomicStore, "Store"},
        {Op::AtomicExchange, "Exchange"}, {Op::AtomicCompareExchange, "CompareExchangeWeak"},
        {Op::AtomicAdd, "Add"},           {Op::AtomicSubtract, "Sub"},
        {Op::AtomicMin, "Min"},           {Op::AtomicMax, "Max"},
        {Op::AtomicAnd, "And"},           {Op::AtomicOr, "Or"},
        {Op::AtomicXor, "Xor"},
    };
    const Inst* address = inst->operand(0);
    if (!address->type->element->is(OpaqueKind::Atomic) && !isAtomicWord(address))
        return output.refuse("an atomic operation on anything but an Atomic<T> or a buffer of integers");
    if (inst->type->hasFloats()) return output.refuse("an atomic operation on a float");
    std::vector<std::string> arguments = values(inst->operands().subspan(1));
    arguments.insert(arguments.begin(), reference(address));
    const std::string text = fmt::format("atomic{}({})", names[inst->op], join(arguments));
    if (inst->op != Op::AtomicCompareExchange) return text;
    // The weak form may fail though the values are equal.
    const std::string attempt = locals.scope.claim("attempt");
    return fmt::format(
        "var {0} = {1};\nwhile (!{0}.exchanged && {0}.old_value == {2}) {{ {0} = {1}; }}\nlet {3} = {0}.old_value",
        attempt, text, value(inst->operand(1)).primary(), nameOf(inst));
}

Text WgslDialect::operation(const Inst* inst) {
    const Op op = inst->op;
    const Type* type = inst->type;
    if (isAtomic(op)) return atomic(inst);
    // HLSL leaves derivatives under a varying branch to the programmer.
    if (op == Op::TextureSample || op == Op::DerivativeX || op == Op::DerivativeY)
        output.require("diagnostic(off, derivative_uniformity);");
    if (isOnTexture(op)) return wgslTextureOperation(*this, inst);
    if (isWave(op) || (hasTemplate(op) && inst->name.text().find("subgroup") != std::string_view::npos)) {
        output.require("enable subgroups;");
        output.require("diagnostic(off, subgroup_uniformity);");
    }
    const bool onBools = inst->operandCount() > 0 && inst->operand(0)->type->isNumeric() &&
                         inst->operand(0)->type->scalar == ScalarKind::Bool;
    if (onBools && isOrdering(op)) {
        return spell(fmt::format("{0}($0) {1} {0}($1)", typeName(output.module.withScalar(type, ScalarKind::Int32)),
                                 spelling(asBinary(op).value_or(BinaryOp::Less))),
                     inst);
    }
    switch (op) {
    case Op::Load:
        if (isUnsignedBuiltin(inst->operand(0))) return spell("i32($0)", inst);
        return isAtomicWord(inst->operand(0)) ? Text(fmt::format("atomicLoad({})", reference(inst->operand(0))))
                                              : Dialect::operation(inst);
    case Op::Negate: return isUnsignedInteger(type->scalar) ? spell("$TR() - $0", inst) : Dialect::operation(inst);
    case Op::Sign: return isUnsignedInteger(type->scalar) ? spell("min($0, $TR(1))", inst) : Dialect::operation(inst);
    case Op::And:
    case Op::Or: return type->is(TypeKind::Vector) ? infix(inst, op == Op::And ? "&" : "|") : Dialect::operation(inst);
    case Op::BitXor: return onBools ? infix(inst, "!=") : Dialect::operation(inst);
    case Op::ShiftLeft:
    case Op::ShiftRight: {
        if (inst->operand(1)->type->scalar == ScalarKind::UInt32) return Dialect::operation(inst);
        const std::optional<int64_t> known = constantInteger(inst->operand(1));
        const std::string count = known ? fmt::format("{}u", *known & (bitWidth(type->scalar) - 1))
                                        : typeName(output.module.withScalar(type, ScalarKind::UInt32)) + "($1)";
        return spell(fmt::format("$0 {} {}", op == Op::ShiftLeft ? "<<" : ">>", count), inst);
    }
    // In `a < b, c > d` the angle brackets would read as a template's.
    case Op::Greater:
    case Op::GreaterEqual: return "(" + Dialect::operation(inst).text + ")";
    case Op::Select: return spell("select($2, $1, $0)", inst);
    case Op::BitCast: return spell("bitcast<$TR>($0)", inst);
    case Op::BufferLength: return spell("arrayLength(&$0)", inst);
    case Op::Barrier: return barrier(output.module, inst->immediate);
    default: return Dialect::operation(inst);
    }
}

}  // namespace slanglens::emit
