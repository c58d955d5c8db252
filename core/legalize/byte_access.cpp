// Byte address buffers as arrays of words.
#include "legalize/emulation.h"

#include "base/target_info.h"

namespace slanglens::legalize {
namespace {

using ir::Builder;
using ir::Inst;
using ir::Op;
using ir::Type;
using ir::TypeKind;

constexpr uint32_t wordBits = 32;

/// There, values only have to be taken apart into scalars.
bool hasTypedAccess(const ir::Module& module) { return infoOf(module.target).has(TargetInfo::hasTypedByteAccess); }

/// Loads and stores at constant distances from one address.
class WordAccess {
public:
    WordAccess(ir::Module& module, Inst* inst, layout::Rules rules)
        : module_(module),
          rules_(rules),
          builder_(module, inst),
          buffer_(inst->operand(0)),
          address_(builder_.convert(inst->operand(1), ScalarKind::UInt32)) {}

    Inst* word(uint64_t offset) {
        Inst* index = builder_.binary(Op::ShiftRight, plus(address_, offset % 4), module_.uintConstant(2));
        return builder_.emit(Op::BufferElement, module_.pointerType(module_.uintType(), ir::AddressSpace::Storage),
                             {buffer_, plus(index, offset / 4)});
    }

    Inst* load(const Type* type, uint64_t offset, MatrixLayout order) {
        if (type->is(TypeKind::Scalar)) return loadScalar(type->scalar, offset);
        if (const Type* number = numberFor(type))
            return builder_.emit(Op::Convert, type, {load(number, offset, order)});
        std::vector<Inst*> parts;
        forEachPart(type, offset, order, [&](size_t index, uint64_t at, MatrixLayout inner, uint64_t step) {
            parts.push_back(step == 0 ? load(type->part(index), at, inner) : loadRow(type->element, at, step));
        });
        return builder_.construct(type, parts);
    }

    void store(Inst* value, uint64_t offset, MatrixLayout order) {
        const Type* type = value->type;
        if (type->is(TypeKind::Scalar)) return storeScalar(value, offset);
        if (const Type* number = numberFor(type))
            return store(builder_.emit(Op::Convert, number, {value}), offset, order);
        forEachPart(type, offset, order, [&](size_t index, uint64_t at, MatrixLayout inner, uint64_t step) {
            Inst* part = builder_.part(value, index);
            if (step == 0) return store(part, at, inner);
            for (uint32_t column = 0; column < type->columns; ++column) {
                storeScalar(builder_.part(part, column), at + column * step);
            }
        });
    }

private:
    Inst* plus(Inst* value, uint64_t amount) {
        return amount == 0 ? value : builder_.add(value, module_.uintConstant(static_cast<int64_t>(amount)));
    }

    /// What a pointer or a handle is in memory; null for other types.
    const Type* numberFor(const Type* type) {
        if (type->is(TypeKind::Pointer)) return module_.scalarType(ScalarKind::UInt64);
        return type->is(TypeKind::Opaque) ? module_.vectorType(ScalarKind::UInt32, 2) : nullptr;
    }

    /// The last argument of `visit` is the distance between a row's components when they are apart, else 0.
    template <typename Visit>
    void forEachPart(const Type* type, uint64_t offset, MatrixLayout order, const Visit& visit) {
        const layout::TypeLayout layout = layout::layoutOf(type, rules_, order);
        const bool byColumn = type->is(TypeKind::Matrix) && order == MatrixLayout::ColumnMajor && type->columns > 1;
        for (size_t index = 0; index < type->partCount(); ++index) {
            if (type->is(TypeKind::Struct)) {
                visit(index, offset + layout.offsets[index], layout::matricesOf(type->fields[index], order), 0);
            } else if (type->is(TypeKind::Matrix) && order == MatrixLayout::ColumnMajor) {
                visit(index, offset + index * bitWidth(type->scalar) / 8, order, byColumn ? layout.stride : 0);
            } else {
                visit(index, offset + index * layout.stride, order, 0);
            }
        }
    }

    Inst* loadRow(const Type* row, uint64_t offset, uint64_t step) {
        std::vector<Inst*> components;
        for (uint32_t column = 0; column < row->count; ++column) {
            components.push_back(loadScalar(row->scalar, offset + column * step));
        }
        return builder_.construct(row, components);
    }

    Inst* bitPosition(uint64_t offset) {
        Inst* byte = builder_.binary(Op::BitAnd, plus(address_, offset), module_.uintConstant(3));
        return builder_.multiply(byte, module_.uintConstant(8));
    }

    Inst* loadScalar(ScalarKind kind, uint64_t offset) {
        if (hasTypedAccess(module_))
            return builder_.emit(Op::ByteLoad, module_.scalarType(kind), {buffer_, plus(address_, offset)});
        const uint32_t bits = bitWidth(kind);
        Inst* value = builder_.load(word(offset));
        if (kind == ScalarKind::Bool) return builder_.convert(value, kind);
        if (bits > wordBits) {
            value =
                builder_.construct(module_.vectorType(ScalarKind::UInt32, 2), {value, builder_.load(word(offset + 4))});
        } else if (bits < wordBits) {
            value = builder_.binary(Op::ShiftRight, value, bitPosition(offset));
            if (kind == ScalarKind::Half) {
                return builder_.convert(builder_.emit(Op::HalfBitsToFloat, module_.floatType(), {value}), kind);
            }
            return builder_.convert(value, kind);
        }
        return bitCast(builder_, value, module_.scalarType(kind));
    }

    void storeScalar(Inst* value, uint64_t offset) {
        if (hasTypedAccess(module_)) {
            builder_.emit(Op::ByteStore, module_.voidType(), {buffer_, plus(address_, offset), value});
            return;
        }
        const ScalarKind kind = value->type->scalar;
        const uint32_t bits = bitWidth(kind);
        if (kind == ScalarKind::Bool) value = builder_.convert(value, ScalarKind::UInt32);
        if (bits == wordBits) {
            builder_.store(word(offset), bitCast(builder_, value, module_.uintType()));
        } else if (bits > wordBits) {
            Inst* words = bitCast(builder_, value, module_.vectorType(ScalarKind::UInt32, 2));
            builder_.store(word(offset), builder_.part(words, 0));
            builder_.store(word(offset + 4), builder_.part(words, 1));
        } else {
            // Other threads may be writing the rest of the word.
            Inst* target = word(offset);
            Inst* position = bitPosition(offset);
            Inst* mask = builder_.binary(Op::ShiftLeft, module_.uintConstant((int64_t{1} << bits) - 1), position);
            Inst* wide = builder_.convert(bitCast(builder_, value, bitsOf(module_, value->type)), ScalarKind::UInt32);
            builder_.emit(Op::AtomicAnd, module_.uintType(), {target, builder_.unary(Op::BitNot, mask)});
            builder_.emit(Op::AtomicOr, module_.uintType(), {target, builder_.binary(Op::ShiftLeft, wide, position)});
        }
    }

    ir::Module& module_;
    layout::Rules rules_;
    Builder builder_;
    Inst* buffer_;
    Inst* address_;
};

}  // namespace

void lowerByteAccess(ir::Module& module, layout::Rules rules) {
    for (ir::Function* function : definedFunctions(module)) {
        for (Inst* inst : ir::allInsts(function->body)) {
            if (inst->op == Op::ByteLoad) {
                inst->replaceWith(WordAccess(module, inst, rules).load(inst->type, 0, module.matrixLayout));
            } else if (inst->op == Op::ByteStore) {
                WordAccess(module, inst, rules).store(inst->operand(2), 0, module.matrixLayout);
                inst->remove();
            } else if (hasTypedAccess(module)) {
                continue;
            } else if (inst->op == Op::ByteAddress && inst->type->element == module.uintType()) {
                inst->replaceWith(WordAccess(module, inst, rules).word(0));
            } else if (inst->op == Op::BufferLength && layout::isByteAddressBuffer(inst->operand(0)->type)) {
                Builder builder(module, inst);
                Inst* words = builder.emit(Op::BufferLength, inst->type, inst->operands());
                inst->replaceWith(builder.multiply(words, module.uintConstant(4)));
            }
        }
    }
}

}  // namespace slanglens::legalize
