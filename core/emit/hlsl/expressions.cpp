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

}  // namespace

Demands HlslDialect::demandsOf(const Inst* inst) {
    Demands demands = Dialect::demandsOf(inst);
    demands.needsName = needsBraces(inst);
    const bool isQuery = inst->op == Op::BufferLength || inst->op == Op::BufferStride ||
                         (inst->op >= Op::TextureSize && inst->op <= Op::TextureSamples);
    demands.declaresItself = isQuery || (inst->op >= Op::AtomicExchange && inst->op <= Op::AtomicXor);
    demands.repeatsOperands |= inst->op == Op::TextureQueryLod;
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

Text HlslDialect::castBits(const Inst* inst) {
    const Type* from = inst->operand(0)->type;
    const Type* to = inst->type;
    if (bitWidth(from->scalar) == bitWidth(to->scalar) && !from->hasFloats() && !to->hasFloats())
        return spell("$TR($0)", inst);
    if (bitWidth(from->scalar) == bitWidth(to->scalar) && bitWidth(to->scalar) < 64) {
        const std::string_view kind = to->hasFloats() ? "float" : isSignedInteger(to->scalar) ? "int" : "uint";
        return spell(fmt::format("as{}{}", kind, bitWidth(to->scalar) == 16 ? "16" : ""), inst);
    }
    if (to->scalar == ScalarKind::Double && from->is(TypeKind::Scalar)) {
        output.helper("double bitsToDouble(uint64_t bits) { return asdouble(uint(bits), uint(bits >> 32)); }");
        return spell("bitsToDouble", inst);
    }
    output.helper(
        "uint64_t doubleToBits(double x) {\n    uint low, high;\n    asuint(x, low, high);\n    return uint64_t(high) "
        "<< 32 | low;\n}");
    return spell("$TR(doubleToBits($0))", inst);
}

Text HlslDialect::operation(const Inst* inst) {
    const Type* type = inst->type;
    if (needsBraces(inst)) return initializer(inst);
    if (inst->op > Op::Detach && inst->op <= Op::Barrier && inst->op != Op::NonUniform)
        return hlslResourceOperation(*this, inst);
    switch (inst->op) {
    case Op::Convert:
        if (inst->operand(0)->type->is(OpaqueKind::DescriptorHandle) && holdsOpaque(type)) {
            const bool isSampler = type->is(OpaqueKind::SamplerState) || type->is(OpaqueKind::SamplerComparisonState);
            if (isSampler && inst->operand(0)->type->element != type)
                return spell("(($TR)SamplerDescriptorHeap[$0.y])", inst);
            return spell(isSampler ? "(($TR)SamplerDescriptorHeap[$0.x])" : "(($TR)ResourceDescriptorHeap[$0.x])",
                         inst);
        }
        return Dialect::operation(inst);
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
