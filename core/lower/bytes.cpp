#include "lower/bytes.h"

#include <algorithm>

namespace slanglens::lower {
namespace {

constexpr int64_t wordSize = 4;
constexpr int64_t reinterpretLimit = 1 << 16;

int64_t roundUp(int64_t value, int64_t multiple) { return (value + multiple - 1) / multiple * multiple; }

bool isHandle(const ir::Type* type) { return type->is(ir::OpaqueKind::DescriptorHandle); }
bool isLeaf(const ir::Type* type) {
    return type->is(ir::TypeKind::Scalar) || type->is(ir::TypeKind::Pointer) || isHandle(type);
}

/// Calls `visit` with the index and the offset of each part.
void forEachPart(Context& context, const ir::Type* type, const std::function<void(size_t, int64_t)>& visit) {
    int64_t offset = 0;
    for (size_t index = 0; index < type->partCount(); ++index) {
        const NaturalLayout part = naturalLayout(context, type->part(index));
        offset = roundUp(offset, part.alignment);
        visit(index, offset);
        offset += part.size;
    }
}

ir::Inst* bitCast(Emitter& out, ir::Inst* value, const ir::Type* type) {
    if (value->type == type) return value;
    if (value->op == ir::Op::Constant && type->is(ir::TypeKind::Scalar)) {
        return out.module().constant(Scalar::ofBits(type->scalar, value->value.bits()));
    }
    return out.emit(ir::Op::BitCast, type, {value});
}

const ir::Type* smallUnsigned(ir::Module& module, int64_t size) {
    return module.scalarType(size == 1 ? ScalarKind::UInt8 : ScalarKind::UInt16);
}

void write(Emitter& out, ir::Inst* value, int64_t offset, Values& words) {
    ir::Module& module = out.module();
    if (!isLeaf(value->type)) {
        forEachPart(out.context, value->type,
                    [&](size_t index, int64_t at) { write(out, out.partOf(value, index), offset + at, words); });
        return;
    }
    const int64_t size = naturalLayout(out.context, value->type).size;
    const auto word = static_cast<size_t>(offset / wordSize);
    if (value->type->is(ir::TypeKind::Pointer))
        value = out.emit(ir::Op::Convert, module.scalarType(ScalarKind::UInt64), {value});
    if (value->type == module.boolType()) value = out.cast(value, ScalarKind::UInt32);
    if (size > wordSize) {
        ir::Inst* halves = bitCast(out, value, module.vectorType(ScalarKind::UInt32, 2));
        words[word] = out.partOf(halves, 0);
        words[word + 1] = out.partOf(halves, 1);
    } else if (size == wordSize) {
        words[word] = bitCast(out, value, module.uintType());
    } else {
        ir::Inst* bits = out.cast(bitCast(out, value, smallUnsigned(module, size)), ScalarKind::UInt32);
        bits = out.compute(BinaryOp::ShiftLeft, bits, module.uintConstant(offset % wordSize * 8));
        words[word] = out.compute(BinaryOp::BitOr, words[word], bits);
    }
}

/// The floating-point scalars of a value, by their offsets.
using Floats = HashMap<int64_t, ir::Inst*>;

void collectFloats(Emitter& out, ir::Inst* value, int64_t offset, Floats& floats) {
    if (isLeaf(value->type)) {
        if (value->type->hasFloats()) floats[offset] = value;
        return;
    }
    forEachPart(out.context, value->type,
                [&](size_t index, int64_t at) { collectFloats(out, out.partOf(value, index), offset + at, floats); });
}

/// One of the `floats` that is read as what it is does not go through its bits, and so keeps its derivative.
ir::Inst* read(Emitter& out, const ir::Type* type, int64_t offset, const Values& words, const Floats& floats = {}) {
    if (const auto same = floats.find(offset); same != floats.end() && same->second->type == type) return same->second;
    ir::Module& module = out.module();
    if (!isLeaf(type)) {
        Values parts;
        forEachPart(out.context, type, [&](size_t index, int64_t at) {
            parts.push_back(read(out, type->part(index), offset + at, words, floats));
        });
        return out.assemble(type, parts);
    }
    if (type->is(ir::TypeKind::Pointer)) {
        return out.emit(ir::Op::Convert, type, {read(out, module.scalarType(ScalarKind::UInt64), offset, words)});
    }
    const auto wordAt = [&](int64_t at) {
        const auto index = static_cast<size_t>(at / wordSize);
        return index < words.size() ? words[index] : module.uintConstant(0);
    };
    const int64_t size = naturalLayout(out.context, type).size;
    if (type == module.boolType()) return out.cast(wordAt(offset), ScalarKind::Bool);
    if (size == wordSize) return bitCast(out, wordAt(offset), type);
    if (size > wordSize) {
        const Values halves{wordAt(offset), wordAt(offset + wordSize)};
        return bitCast(out, out.assemble(module.vectorType(ScalarKind::UInt32, 2), halves), type);
    }
    ir::Inst* bits = out.compute(BinaryOp::ShiftRight, wordAt(offset), module.uintConstant(offset % wordSize * 8));
    return bitCast(out, out.cast(bits, smallUnsigned(module, size)->scalar), type);
}

int64_t limitedSize(Context& context, const ir::Type* type) {
    const int64_t size = naturalLayout(context, type).size;
    if (size > reinterpretLimit)
        context.fail(diag::limitExceeded, "the size of a reinterpreted value", reinterpretLimit);
    return size;
}

}  // namespace

bool isPlainData(const ir::Type* type) {
    if (type->is(ir::TypeKind::Array)) return type->count != ir::unsized && isPlainData(type->element);
    if (!type->is(ir::TypeKind::Struct)) return type->isNumeric() || isLeaf(type);
    return std::all_of(type->fields.begin(), type->fields.end(),
                       [](const ir::Field& field) { return isPlainData(field.type); });
}

NaturalLayout naturalLayout(Context& context, const ir::Type* type, int64_t boolSize) {
    if (type == context.module.boolType()) return {boolSize, boolSize};
    switch (type->kind) {
    case ir::TypeKind::Void: return {};
    case ir::TypeKind::Scalar: return {bitWidth(type->scalar) / 8, bitWidth(type->scalar) / 8};
    case ir::TypeKind::Pointer: return {8, 8};
    case ir::TypeKind::Struct: {
        NaturalLayout result;
        for (const ir::Field& field : type->fields) {
            const NaturalLayout part = naturalLayout(context, field.type, boolSize);
            result = {roundUp(result.size, part.alignment) + part.size, std::max(result.alignment, part.alignment)};
        }
        return result;
    }
    case ir::TypeKind::Vector:
    case ir::TypeKind::Matrix:
    case ir::TypeKind::Array: {
        if (type->count == ir::unsized) break;
        const NaturalLayout part = naturalLayout(context, type->element, boolSize);
        if (type->count == 0) return {0, part.alignment};
        return {roundUp(part.size, part.alignment) * (type->count - 1) + part.size, part.alignment};
    }
    default:
        if (isHandle(type)) return {8, 4};
        if (type->is(ir::OpaqueKind::Atomic)) return naturalLayout(context, type->element);
    }
    context.fail(diag::noBytes, ir::toString(type));
}

int64_t naturalOffset(Context& context, const ir::Type* type, size_t part) {
    int64_t offset = 0;
    forEachPart(context, type, [&](size_t index, int64_t at) { offset = index == part ? at : offset; });
    return offset;
}

Values toWords(Emitter& out, ir::Inst* value) {
    const int64_t size = limitedSize(out.context, value->type);
    Values words(static_cast<size_t>(roundUp(size, wordSize) / wordSize), out.module().uintConstant(0));
    write(out, value, 0, words);
    return words;
}

ir::Inst* fromWords(Emitter& out, const ir::Type* type, const Values& words) {
    limitedSize(out.context, type);
    return read(out, type, 0, words);
}

ir::Inst* reinterpret(Emitter& out, ir::Inst* value, const ir::Type* type) {
    if (value->type == type) return value;
    const auto isSimple = [](const ir::Type* side) {
        return (side->is(ir::TypeKind::Scalar) || side->is(ir::TypeKind::Vector)) && side->scalar != ScalarKind::Bool;
    };
    if (isSimple(value->type) && isSimple(type) &&
        naturalLayout(out.context, value->type).size == naturalLayout(out.context, type).size) {
        return bitCast(out, value, type);
    }
    if (value->type->is(ir::TypeKind::Pointer) && type->is(ir::TypeKind::Pointer))
        return out.emit(ir::Op::Convert, type, {value});
    for (const ir::Type* side : {value->type, type}) {
        if (!isPlainData(side)) out.context.fail(diag::noBytes, ir::toString(side));
    }
    limitedSize(out.context, type);
    const Values words = toWords(out, value);
    Floats floats;
    if (out.module().differentialOf(type) != nullptr) collectFloats(out, value, 0, floats);
    return read(out, type, 0, words, floats);
}

}  // namespace slanglens::lower
