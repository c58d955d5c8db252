// HLSL's literals and operations on values.
#include "emit/hlsl/hlsl.h"

namespace slanglens::emit {

using namespace ir;

namespace {

/// HLSL can make these only in a declaration.
bool needsBraces(const Inst* inst) {
    return (inst->op == Op::Construct || inst->op == Op::Splat) &&
           (inst->type->is(TypeKind::Struct) || inst->type->is(TypeKind::Array));
}

/// An entry of a heap gets its type from the variable that it initializes.
bool isFromHeap(const Inst* inst) {
    return inst->op == Op::Convert && inst->operand(0)->type->is(OpaqueKind::DescriptorHandle) &&
           holdsOpaque(inst->type);
}

}  // namespace

Demands HlslDialect::demandsOf(const Inst* inst) {
    Demands demands = Dialect::demandsOf(inst);
    demands.needsName = needsBraces(inst) || isFromHeap(inst);
    const bool isQuery = inst->op == Op::BufferLength || inst->op == Op::BufferStride || measuresTexture(inst->op);
    demands.declaresItself = isQuery || isAtomicUpdate(inst->op);
    demands.repeatsOperands |= inst->op == Op::TextureQueryLod ||
                               (inst->op == Op::BitCast && (inst->type->scalar == ScalarKind::Double ||
                                                            inst->operand(0)->type->scalar == ScalarKind::Double));
    return demands;
}

Text HlslDialect::literal(Scalar value) {
    switch (value.kind) {
    case ScalarKind::UInt32: return number(value, "u", "");
    case ScalarKind::Int64: return number(value, "ll", "");
    case ScalarKind::UInt64: return number(value, "ull", "");
    case ScalarKind::Half: return number(value, "h", "half(asfloat({}))");
    case ScalarKind::Float: return number(value, "f", "asfloat({})");
    case ScalarKind::Double: return number(value, "l", "double(asfloat({}))");
    case ScalarKind::Bool:
    case ScalarKind::Int32: return number(value, "", "");
    default: return fmt::format("{}({})", typeName(output.module.scalarType(value.kind)), value.toString());
    }
}

Text HlslDialect::zero(const Type* type) {
    if (type->is(TypeKind::Struct) && type->fields.empty()) {
        const std::string name = output.nameOf(&type->fields, "empty " + type->name.str());
        output.helper(fmt::format("static {} {};", typeName(type), name));
        return name;
    }
    return {fmt::format("({})0", typeName(type)), Precedence::Prefix};
}

std::string HlslDialect::initializer(const Inst* inst) {
    if (!needsBraces(inst)) return value(inst).text;
    std::vector<std::string> parts;
    for (size_t index = 0; index < inst->type->partCount(); ++index) {
        const Inst* part = inst->operand(inst->op == Op::Splat ? 0 : index);
        // DXC counts the scalars in a list, and miscounts a struct that has none.
        if (part->type->is(TypeKind::Struct) && part->type->fields.empty()) continue;
        parts.push_back(isConstant(part) ? initializer(part) : value(part).text);
    }
    return "{" + join(parts) + "}";
}

Text HlslDialect::value(const Inst* inst) {
    if (!isConstant(inst) || !needsBraces(inst)) return Dialect::value(inst);
    if (!output.hasName(inst)) {
        const std::string name = output.nameOf(inst, "constant");
        output.declare(fmt::format("static const {} = {};", declarator(inst->type, name), initializer(inst)),
                       output.range);
    }
    return output.nameOf(inst, {});
}

Text HlslDialect::place(const Inst* address) {
    if (address->op == Op::TexelAddress) return spell("$0[$1]", address);
    if (address->op == Op::FieldAddress) {
        // A field with a `packoffset` is a member of a `cbuffer`, and so in scope by itself.
        const Field* field = &address->operand(0)->type->element->fields[static_cast<size_t>(address->immediate)];
        if (address->operand(0)->op == Op::BufferContents && output.hasName(field)) return output.nameOf(field, {});
    }
    return Dialect::place(address);
}

Text HlslDialect::pointerTo(const Inst* address) {
    // HLSL has no name for the type, and reports that. Slang, which shares this class, has one.
    typeName(address->type);
    return Dialect::pointerTo(address);
}

Text HlslDialect::castBits(const Inst* inst) {
    const Type* from = inst->operand(0)->type;
    const Type* to = inst->type;
    if (bitWidth(from->scalar) == bitWidth(to->scalar) && !from->hasFloats() && !to->hasFloats())
        return spell("$TR($0)", inst);
    if (bitWidth(from->scalar) == bitWidth(to->scalar) && bitWidth(to->scalar) < 64) {
        const std::string_view kind = to->hasFloats() ? "float" : isSignedInteger(to->scalar) ? "int" : "uint";
        return spell(fmt::format("as{}{}", kind, bitWidth(to->scalar) == 16 ? "16" : ""), inst);
    }
    // What is left is between a double and its two words, or a 64-bit integer.
    if (to->scalar == ScalarKind::Double)
        return spell(from->is(TypeKind::Vector) ? "asdouble($0.x, $0.y)" : "asdouble(uint($0), uint($0 >> 32))", inst);
    output.helper(
        "uint2 wordsOf(double x) {\n    uint2 words;\n    asuint(x, words.x, words.y);\n    return words;\n}");
    return spell(to->is(TypeKind::Vector) ? "wordsOf($0)" : "$TR(uint64_t(wordsOf($0).y) << 32 | wordsOf($0).x)", inst);
}

Text HlslDialect::operation(const Inst* inst) {
    const Type* type = inst->type;
    if (needsBraces(inst)) return initializer(inst);
    if (classOf(inst->op) == OpClass::Buffer || isAtomic(inst->op) || isOnTexture(inst->op) || inst->op == Op::Barrier)
        return hlslResourceOperation(*this, inst);
    switch (inst->op) {
    case Op::Convert:
        if (!isFromHeap(inst)) return Dialect::operation(inst);
        if (!type->is(OpaqueKind::SamplerState) && !type->is(OpaqueKind::SamplerComparisonState))
            return spell("ResourceDescriptorHeap[$0.x]", inst);
        // A combined texture's sampler is in the second word.
        return spell(
            inst->operand(0)->type->element == type ? "SamplerDescriptorHeap[$0.x]" : "SamplerDescriptorHeap[$0.y]",
            inst);
    case Op::IsInfinite:
        if (inst->operand(0)->type->scalar != ScalarKind::Double) return Dialect::operation(inst);
        return spell("abs($0) > 1.7976931348623157e308l", inst);
    case Op::Splat:
        return {fmt::format("({}){}", typeName(type), value(inst->operand(0)).at(Precedence::Prefix)),
                Precedence::Prefix};
    case Op::BitCast: return castBits(inst);
    case Op::Remainder: return type->hasFloats() ? spell("fmod", inst) : Dialect::operation(inst);
    case Op::And:
    case Op::Or:
        return type->is(TypeKind::Scalar) ? Dialect::operation(inst) : spell(inst->op == Op::And ? "and" : "or", inst);
    case Op::Select:
        return inst->operand(0)->type->is(TypeKind::Scalar) ? Dialect::operation(inst) : spell("select", inst);
    case Op::Print: return spell("printf", inst);
    default: return Dialect::operation(inst);
    }
}

}  // namespace slanglens::emit
