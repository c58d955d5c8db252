// C++'s literals and operations. An operation on vectors becomes an overload that works by component.
#include <algorithm>
#include <array>
#include <cmath>

#include "base/letters.h"
#include "emit/cpp/cpp.h"
#include "emit/text/spellings.h"
#include "ir/op_table.h"
#include "layout/type_layout.h"
#include "legalize/emulation.h"

namespace slanglens::emit {

using namespace ir;

namespace {

std::string replaceAll(std::string text, std::string_view from, std::string_view to) {
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

}  // namespace

std::string_view atomicUpdate(Op op) {
    static constexpr OpTable<isAtomic> updates{
        {Op::AtomicLoad, "old"},
        {Op::AtomicStore, "a"},
        {Op::AtomicExchange, "a"},
        {Op::AtomicCompareExchange, "old == a ? b : old"},
        {Op::AtomicAdd, "old + a"},
        {Op::AtomicSubtract, "old - a"},
        {Op::AtomicMin, "a < old ? a : old"},
        {Op::AtomicMax, "old < a ? a : old"},
        {Op::AtomicAnd, "old & a"},
        {Op::AtomicOr, "old | a"},
        {Op::AtomicXor, "old ^ a"},
    };
    return updates[op];
}

void CppDialect::prelude(std::string_view text) { output.helper(replaceAll(std::string(text), "$F ", qualifiers())); }

bool CppDialect::hasCompound(const Inst* operation) {
    if (!operation->type->is(TypeKind::Vector)) return operation->type->is(TypeKind::Scalar);
    const std::array<const Inst*, 2> sides = sidesOf(operation);
    const std::string_view symbol = spelling(asBinary(operation->op).value_or(BinaryOp::Add));
    prelude(fmt::format("$F void operator{0}=({1}& a, {2} b) {{ a = a {0} b; }}", symbol, typeName(operation->type),
                        typeName(sides[1]->type)));
    return true;
}

Demands CppDialect::demandsOf(const Inst* inst) {
    Demands demands = Dialect::demandsOf(inst);
    const bool spreads =
        inst->op == Op::Swizzle || (inst->op == Op::Construct && inst->operandCount() != inst->type->partCount());
    demands.repeatsOperands |= spreads || inst->op == Op::Sign || inst->op == Op::WaveAllEqual;
    return demands;
}

Text CppDialect::literal(Scalar value) {
    if (isFloat(value.kind) && !std::isfinite(value.real())) {
        return fmt::format("{}({})", typeName(output.module.scalarType(value.kind)),
                           std::isnan(value.real()) ? "NAN"
                           : value.real() > 0       ? "INFINITY"
                                                    : "-INFINITY");
    }
    switch (value.kind) {
    case ScalarKind::UInt32: return number(value, "u", "");
    case ScalarKind::Float: return number(value, "f", "");
    case ScalarKind::Bool:
    case ScalarKind::Int32:
    case ScalarKind::Double: return number(value, "", "");
    default: {
        const std::string_view suffix = value.kind == ScalarKind::Half     ? "f"
                                        : value.kind == ScalarKind::UInt64 ? "ull"
                                                                           : "";
        return fmt::format("{}({})", typeName(output.module.scalarType(value.kind)), number(value, suffix, "").text);
    }
    }
}

Text CppDialect::zero(const Type* type) {
    const std::string name = typeName(type);
    return name.ends_with('*') ? fmt::format("static_cast<{}>(nullptr)", name) : name + "{}";
}

Text CppDialect::place(const Inst* address) {
    const Inst* base = address->operandCount() > 0 ? address->operand(0) : nullptr;
    switch (address->op) {
    case Op::BufferContents: return {"*" + value(base).at(Precedence::Prefix), Precedence::Prefix};
    case Op::BufferCounter:
        return base->type->opaque >= OpaqueKind::AppendStructuredBuffer ? spell("$0.counter[0]", address)
                                                                        : Dialect::place(address);
    case Op::TexelAddress:
        return output.module.target == Target::Cpp ? cppTextureOperation(*this, address) : Dialect::place(address);
    case Op::ByteAddress:
        return {
            spell(fmt::format("*reinterpret_cast<{}*>(&$0[$1 / 4])", typeName(address->type->element)), address).text,
            Precedence::Prefix};
    case Op::FieldAddress: return fieldThroughArrow(address);
    case Op::ElementAddress:
        if (base->type->element->is(TypeKind::Vector) && !isConstant(address->operand(1)))
            return spell("(&$0.x)[$1]", address);
        [[fallthrough]];
    default: return Dialect::place(address);
    }
}

std::string CppDialect::scalarPattern(const Inst* inst) {
    const Op op = inst->op;
    const ScalarKind kind = inst->operand(op == Op::Select ? 1 : 0)->type->scalar;
    const std::string type = typeName(output.module.scalarType(kind));
    const std::string result = typeName(output.module.scalarType(inst->type->scalar));
    const auto cast = [&](std::string_view text) { return fmt::format("{}({})", result, text); };
    const auto define = [&](std::string_view name, std::string_view parameters, std::string_view body) {
        prelude(replaceAll(fmt::format("$F {} {}({}) {{ {} }}", result, name, parameters, body), "$T", type));
        return fmt::format("{}({})", name, parameters.find(',') != std::string_view::npos ? "$0, $1" : "$0");
    };
    const std::string bits = typeName(legalize::bitsOf(output.module, output.module.scalarType(kind)));
    if (op == Op::Select) return "$0 ? $1 : $2";
    if (op == Op::Convert)
        return cast(kind == ScalarKind::Half || inst->type->scalar == ScalarKind::Half ? "float($0)" : "$0");
    if (op == Op::Sign) return cast(fmt::format("($0 > {0}(0)) - ($0 < {0}(0))", type));
    if (op == Op::Remainder && isFloat(kind))
        return kind == ScalarKind::Half ? cast("fmod(float($0), float($1))") : "fmod($0, $1)";
    if (isOperator(op)) {
        const std::optional<BinaryOp> binary = asBinary(op);
        const std::string text = binary ? fmt::format("$0 {} $1", spelling(*binary))
                                        : fmt::format("{}$0", spelling(asUnary(op).value_or(UnaryOp::Not)));
        // C++ widens a narrow integer to `int` before it computes.
        return !isLogical(op) && !isComparison(op) && (bitWidth(kind) < 32 || kind == ScalarKind::Bool) ? cast(text)
                                                                                                        : text;
    }
    if (op == Op::FloatToHalfBits || op == Op::HalfBitsToFloat) {
        defineBitCast();
        return op == Op::FloatToHalfBits ? cast(fmt::format("bit_cast<uint16_t>({}($0))", halfName()))
                                         : cast(fmt::format("bit_cast<{}>(uint16_t($0))", halfName()));
    }
    if (isFloat(kind)) {
        std::string text(spellingOf(op, Target::Cpp));
        if (text.empty()) return output.refuse(fmt::format("the operation {}", opName(op)));
        if (text.find('$') == std::string::npos) text += inst->operandCount() > 1 ? "($0, $1)" : "($0)";
        if (kind != ScalarKind::Half) return text;
        return cast(replaceAll(replaceAll(text, "$0", "float($0)"), "$1", "float($1)"));
    }
    switch (op) {
    case Op::Abs: return isUnsignedInteger(kind) ? "$0" : define("magnitudeOf", "$T x", "return x < 0 ? -x : x;");
    case Op::Min: return define("smallerOf", "$T a, $T b", "return b < a ? b : a;");
    case Op::Max: return define("largerOf", "$T a, $T b", "return a < b ? b : a;");
    case Op::CountBits:
        return define("countBits", "$T x",
                      fmt::format("$T n = 0; for ({} bits = x; bits != 0; bits &= bits - 1) ++n; return n;", bits));
    case Op::ReverseBits:
        return define(
            "reverseBits", "$T x",
            fmt::format("{} bits = 0; for (int at = 0; at < {}; ++at) bits = bits << 1 | (x >> at & 1); return bits;",
                        bits, bitWidth(kind)));
    case Op::FirstBitLow:
        return define("firstBitLow", "$T x",
                      "if (x == 0) return $T(-1); $T at = 0; while ((x >> at & 1) == 0) ++at; return at;");
    case Op::FirstBitHigh:
        return define("firstBitHigh", "$T x",
                      fmt::format("$T at = $T(-1); for ({} bits = {}; bits != 0; bits >>= 1) ++at; return at;", bits,
                                  isSignedInteger(kind) ? "x < 0 ? ~x : x" : "x"));
    default: return isRounding(op) ? "$0" : output.refuse(fmt::format("the operation {} on integers", opName(op)));
    }
}

Text CppDialect::vectorOperation(const Inst* inst) {
    const std::string pattern = scalarPattern(inst);
    std::vector<const Inst*> operands(inst->operands().begin(), inst->operands().end());
    if (asBinary(inst->op)) std::ranges::copy(sidesOf(inst), operands.begin());
    std::vector<std::string> parameters;
    for (const Inst* item : operands)
        parameters.push_back(declarator(item->type, std::string(1, static_cast<char>('a' + parameters.size()))));
    std::vector<std::string> components;
    for (uint32_t index = 0; index < inst->type->count; ++index) {
        std::string text = pattern;
        for (size_t at = 0; at < parameters.size(); ++at) {
            const std::string part = operands[at]->type->is(TypeKind::Vector) ? std::string{'.', "xyzw"[index]} : "";
            text = replaceAll(text, fmt::format("${}", at), static_cast<char>('a' + at) + part);
        }
        components.push_back(text);
    }
    const std::optional<BinaryOp> binary = asBinary(inst->op);
    const std::optional<UnaryOp> unary = asUnary(inst->op);
    std::string name = inst->op == Op::Convert       ? "to_" + toString(inst->type)
                       : isFloat(inst->type->scalar) ? std::string(spellingOf(inst->op, Target::Cpp))
                                                     : "";
    if (binary || unary) name = fmt::format("operator{}", binary ? spelling(*binary) : spelling(*unary));
    if (name.empty() || name.find('$') != std::string::npos) name = lowerCase(opName(inst->op)) + "Each";
    prelude(fmt::format("$F {} {}({}) {{ return {{{}}}; }}", typeName(inst->type), name, join(parameters),
                        join(components)));
    return binary || unary ? Dialect::operation(inst) : spell(name, inst);
}

Text CppDialect::construct(const Inst* inst) {
    const Type* type = inst->type;
    if (inst->op == Op::Splat && type->is(TypeKind::Vector)) {
        const std::string name = "to_" + toString(type);
        prelude(fmt::format("$F {} {}({} a) {{ return {{{}}}; }}", typeName(type), name, typeName(type->element),
                            join(std::vector<std::string>(type->count, "a"))));
        return spell(name, inst);
    }
    std::vector<std::string> items;
    if (inst->op == Op::Swizzle) {
        for (const uint32_t index : swizzleIndices(inst)) items.push_back(components(inst->operand(0), index, 1));
    } else if (type->is(TypeKind::Vector)) {
        for (const Inst* piece : inst->operands()) {
            for (uint32_t index = 0; index < std::max(piece->type->count, 1U); ++index)
                items.push_back(components(piece, index, 1));
        }
    } else {
        items = parts(inst);
    }
    return fmt::format(fmt::runtime(type->is(TypeKind::Array) ? "{}{{{{{}}}}}" : "{}{{{}}}"), typeName(type),
                       join(items));
}

void CppDialect::defineBitCast() {
    output.require("#include <string.h>");
    prelude(R"(template <typename To, typename From>
$F To bit_cast(From from) {
    To to{};
    memcpy(static_cast<void*>(&to), &from, sizeof to < sizeof from ? sizeof to : sizeof from);
    return to;
})");
}

Text CppDialect::callOnMemory(const std::string& name, const Inst* atomic) {
    return fmt::format("{}({})", name,
                       join({place(atomic->operand(0)).text, join(values(atomic->operands().subspan(1)))}));
}

/// Groups may run on several threads of the host, so this is a loop around the compiler's compare-and-swap.
Text CppDialect::atomic(const Inst* inst) {
    const std::string name = output.nameOf(opName(inst->op).data(), opName(inst->op));
    output.require("#include <atomic>");
    output.helper(fmt::format(R"(template <typename T>
T {}(T& memory, T a = {{}}, [[maybe_unused]] T b = {{}}) {{
    auto& shared = reinterpret_cast<std::atomic<T>&>(memory);
    T old = shared.load();
    while (!shared.compare_exchange_weak(old, T({}))) {{}}
    return old;
}})",
                              name, atomicUpdate(inst->op)));
    return callOnMemory(name, inst);
}

Text CppDialect::operation(const Inst* inst) {
    const Op op = inst->op;
    const Type* type = inst->type;
    if (isAtomic(op)) return atomic(inst);
    if (isOnTexture(op)) return cppTextureOperation(*this, inst);
    if (isWave(op)) return output.refuse("an operation across a wave");
    if (isComputation(op) && isByComponent(op) && type->isNumeric() && inst->operand(0)->type->isNumeric() &&
        !(op == Op::Select && inst->operand(0)->type->is(TypeKind::Scalar))) {
        if (type->is(TypeKind::Vector)) return vectorOperation(inst);
        const std::string pattern = scalarPattern(inst);
        return isOperator(op) && pattern.find('(') == std::string::npos ? Dialect::operation(inst)
                                                                        : spell(pattern, inst);
    }
    switch (op) {
    case Op::Construct:
    case Op::Splat:
    case Op::Swizzle: return construct(inst);
    case Op::Element:
        if (!inst->operand(0)->type->is(TypeKind::Vector) || isConstant(inst->operand(1)))
            return Dialect::operation(inst);
        prelude("template <typename V>\n$F auto componentOf(V v, int at) { return (&v.x)[at]; }");
        return spell("componentOf", inst);
    case Op::Convert:
        // A handle is the resource itself.
        if (type->is(TypeKind::Opaque) && inst->operand(0)->type->is(TypeKind::Opaque) &&
            typeName(type) == typeName(inst->operand(0)->type))
            return value(inst->operand(0));
        if (!type->is(TypeKind::Opaque) && !inst->operand(0)->type->is(TypeKind::Opaque)) return spell("($TR)$0", inst);
        [[fallthrough]];
    case Op::BitCast: defineBitCast(); return spell("bit_cast<$TR>($0)", inst);
    case Op::BufferLength:
        return spell(
            layout::isByteAddressBuffer(inst->operand(0)->type) ? "uint32_t($0.count / 4)" : "uint32_t($0.count)",
            inst);
    case Op::BufferStride: return spell("uint32_t(sizeof(*$0.data))", inst);
    case Op::Barrier:
        if ((inst->immediate & barrierSync) != 0)
            return (inst->immediate & barrierWave) != 0 ? output.refuse("an operation across a wave")
                                                        : cppGroupBarrier(*this);
        output.require("#include <atomic>");
        return {"std::atomic_thread_fence(std::memory_order_seq_cst)"};
    case Op::Print: output.require("#include <stdio.h>"); return spell("printf", inst);
    default: return Dialect::operation(inst);
    }
}

}  // namespace slanglens::emit
