// C++'s literals and operations. An operation on vectors becomes an overload that works by component.
#include <array>
#include <cmath>

#include "emit/cpp/cpp.h"
#include "emit/text/spellings.h"
#include "layout/type_layout.h"

namespace slanglens::emit {

using namespace ir;

namespace {

bool isByComponent(Op op) { return op >= Op::Negate && op <= Op::HalfBitsToFloat && op != Op::BitCast; }

std::string replaceAll(std::string text, std::string_view from, std::string_view to) {
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

}  // namespace

Demands CppDialect::demandsOf(const Inst* inst) {
    Demands demands = Dialect::demandsOf(inst);
    const bool spreads = inst->op == Op::Swizzle || inst->op == Op::Splat ||
                         (inst->op == Op::Construct && inst->operandCount() != inst->type->partCount());
    demands.repeatsOperands |= spreads || inst->op == Op::Sign;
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
    case Op::BufferElement: return spell("$0.data[$1]", address);
    case Op::BufferContents: return {"*" + value(base).at(Precedence::Prefix), Precedence::Prefix};
    case Op::ByteAddress:
        return {
            spell(fmt::format("*reinterpret_cast<{}*>($0.data + $1)", typeName(address->type->element)), address).text,
            Precedence::Prefix};
    case Op::FieldAddress: {
        const Text whole = place(base);
        const std::string field = fieldName(base->type->element, static_cast<size_t>(address->immediate));
        return whole.text.starts_with('*') && !whole.text.starts_with("**") ? whole.text.substr(1) + "->" + field
                                                                            : whole.primary() + "." + field;
    }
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
        helper(replaceAll(fmt::format("{} {}({}) {{ {} }}", result, name, parameters, body), "$T", type));
        return fmt::format("{}({})", name, parameters.find(',') != std::string_view::npos ? "$0, $1" : "$0");
    };
    const std::string bits = typeName(output.module.scalarType(unsignedOfWidth(bitWidth(kind))));
    if (op == Op::Select) return "$0 ? $1 : $2";
    if (op == Op::Convert)
        return cast(kind == ScalarKind::Half || inst->type->scalar == ScalarKind::Half ? "float($0)" : "$0");
    if (op == Op::Sign) return cast(fmt::format("($0 > {0}(0)) - ($0 < {0}(0))", type));
    if (op == Op::Remainder && isFloat(kind))
        return kind == ScalarKind::Half ? cast("fmod(float($0), float($1))") : "fmod($0, $1)";
    if (op <= Op::GreaterEqual) {
        const std::optional<BinaryOp> binary = asBinary(op);
        const std::string text = binary ? fmt::format("$0 {} $1", spelling(*binary))
                                        : fmt::format("{}$0", spelling(asUnary(op).value_or(UnaryOp::Not)));
        // C++ widens a narrow integer to `int` before it computes.
        return op < Op::And && op != Op::Not && (bitWidth(kind) < 32 || kind == ScalarKind::Bool) ? cast(text) : text;
    }
    if (op == Op::FloatToHalfBits || op == Op::HalfBitsToFloat) {
        defineBitCast();
        return op == Op::FloatToHalfBits ? cast(fmt::format("bit_cast<uint16_t>({}($0))", halfName()))
                                         : cast(fmt::format("bit_cast<{}>(uint16_t($0))", halfName()));
    }
    if (isFloat(kind)) {
        const std::string_view arguments = inst->operandCount() > 1
                                               ? (kind == ScalarKind::Half ? "float($0), float($1)" : "$0, $1")
                                           : kind == ScalarKind::Half ? "float($0)"
                                                                      : "$0";
        const std::string text = fmt::format("{}({})", spellingOf(op, Target::Cpp), arguments);
        return kind == ScalarKind::Half ? cast(text) : text;
    }
    switch (op) {
    case Op::Abs: return isUnsignedInteger(kind) ? "$0" : define("magnitude", "$T x", "return x < 0 ? -x : x;");
    case Op::Min: return define("smaller", "$T a, $T b", "return b < a ? b : a;");
    case Op::Max: return define("larger", "$T a, $T b", "return a < b ? b : a;");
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
    default: return "$0";
    }
}

Text CppDialect::vectorOperation(const Inst* inst) {
    const std::string pattern = scalarPattern(inst);
    std::vector<std::string> parameters;
    for (const Inst* item : inst->operands())
        parameters.push_back(declarator(item->type, std::string(1, static_cast<char>('a' + parameters.size()))));
    std::vector<std::string> components;
    for (uint32_t index = 0; index < inst->type->count; ++index) {
        std::string text = pattern;
        for (size_t at = 0; at < parameters.size(); ++at)
            text = replaceAll(text, fmt::format("${}", at), fmt::format("{:c}.{}", 'a' + at, "xyzw"[index]));
        components.push_back(text);
    }
    const std::optional<BinaryOp> binary = asBinary(inst->op);
    const std::optional<UnaryOp> unary = asUnary(inst->op);
    std::string name = inst->op == Op::Convert       ? "to_" + toString(inst->type)
                       : isFloat(inst->type->scalar) ? std::string(spellingOf(inst->op, Target::Cpp))
                                                     : "";
    if (binary || unary) name = fmt::format("operator{}", binary ? spelling(*binary) : spelling(*unary));
    if (name.empty()) name = lowered(opName(inst->op)) + "Each";
    helper(
        fmt::format("{} {}({}) {{ return {{{}}}; }}", typeName(inst->type), name, join(parameters), join(components)));
    return binary || unary ? Dialect::operation(inst) : spell(name, inst);
}

Text CppDialect::construct(const Inst* inst) {
    const Type* type = inst->type;
    std::vector<std::string> items;
    if (inst->op == Op::Swizzle) {
        for (const uint32_t index : swizzleIndices(inst)) items.push_back(components(inst->operand(0), index, 1));
    } else if (type->is(TypeKind::Vector)) {
        for (const Inst* piece : inst->operands()) {
            for (uint32_t index = 0; index < (inst->op == Op::Splat ? type->count : std::max(piece->type->count, 1U));
                 ++index)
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
    output.helper(
        fmt::format("template <typename To, typename From>\n{} To bit_cast(From from) {{\n    To to;\n    memcpy(&to, "
                    "&from, sizeof to);\n    return to;\n}}",
                    helperPrefix()));
}

/// Groups may run on several threads of the host, so this is a loop around the compiler's compare-and-swap.
Text CppDialect::atomic(const Inst* inst) {
    static constexpr std::array<std::string_view, 11> updates{"old",
                                                              "a",
                                                              "a",
                                                              "old == a ? b : old",
                                                              "old + a",
                                                              "old - a",
                                                              "a < old ? a : old",
                                                              "old < a ? a : old",
                                                              "old & a",
                                                              "old | a",
                                                              "old ^ a"};
    const std::string name =
        output.nameOf(&updates[static_cast<size_t>(inst->op) - static_cast<size_t>(Op::AtomicLoad)], opName(inst->op));
    output.require("#include <atomic>");
    output.helper(fmt::format(
        "template <typename T>\nT {}(T& memory, T a = {{}}, [[maybe_unused]] T b = {{}}) {{\n    auto& shared = "
        "reinterpret_cast<std::atomic<T>&>(memory);\n"
        "    T old = shared.load();\n    while (!shared.compare_exchange_weak(old, T({}))) {{}}\n    return old;\n}}",
        name, updates[static_cast<size_t>(inst->op) - static_cast<size_t>(Op::AtomicLoad)]));
    return spell(name, inst);
}

Text CppDialect::operation(const Inst* inst) {
    const Op op = inst->op;
    const Type* type = inst->type;
    if (op >= Op::AtomicLoad && op <= Op::AtomicXor) return atomic(inst);
    if (op >= Op::TextureSample && op <= Op::TextureSamples) return output.refuse("a texture operation");
    if (isByComponent(op) && type->isNumeric() && inst->operand(0)->type->isNumeric() &&
        !(op == Op::Select && inst->operand(0)->type->is(TypeKind::Scalar))) {
        if (type->is(TypeKind::Vector)) return vectorOperation(inst);
        const std::string pattern = scalarPattern(inst);
        return op <= Op::GreaterEqual && pattern.find('(') == std::string::npos ? Dialect::operation(inst)
                                                                                : spell(pattern, inst);
    }
    switch (op) {
    case Op::Construct:
    case Op::Splat:
    case Op::Swizzle: return construct(inst);
    case Op::Element:
        if (!inst->operand(0)->type->is(TypeKind::Vector) || isConstant(inst->operand(1)))
            return Dialect::operation(inst);
        output.helper(fmt::format("template <typename V>\n{} auto component(V v, int at) {{ return (&v.x)[at]; }}",
                                  helperPrefix()));
        return spell("component", inst);
    case Op::Convert: return spell("($TR)$0", inst);
    case Op::BitCast: defineBitCast(); return spell("bit_cast<$TR>($0)", inst);
    case Op::ByteLoad: return spell("*reinterpret_cast<const $TR*>($0.data + $1)", inst);
    case Op::ByteStore: return spell("*reinterpret_cast<$T2*>($0.data + $1) = $2", inst);
    case Op::BufferLength: return spell("uint32_t($0.count)", inst);
    case Op::BufferStride: return spell("uint32_t(sizeof(*$0.data))", inst);
    case Op::Barrier:
        if ((inst->immediate & barrierSync) != 0) return output.refuse("a barrier that waits for other threads");
        output.require("#include <atomic>");
        return {"std::atomic_thread_fence(std::memory_order_seq_cst)"};
    case Op::Print: output.require("#include <stdio.h>"); return spell("printf", inst);
    default: return Dialect::operation(inst);
    }
}

}  // namespace slanglens::emit
