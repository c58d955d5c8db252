#include "lower/body/places.h"

#include <algorithm>

#include "lower/body/calls.h"
#include "lower/body/frame.h"
#include "lower/coerce.h"
#include "lower/padding.h"
#include "sema/no_diff.h"
#include "sema/program.h"

namespace slanglens::lower {
namespace {

using Kind = Place::Kind;

ir::Inst* callAccessor(Frame& frame, const Place* place, std::string_view which, ir::Inst* newValue = nullptr) {
    sema::Decl* accessor = sema::accessorOf(place->term->decl, which);
    if (accessor == nullptr) return nullptr;
    Places operands = place->parts;
    if (newValue != nullptr) operands.push_back(valuePlace(frame, newValue));
    return call(frame, memberOf(place->term, accessor), operands);
}

bool hasAccessor(sema::DeclRef storage, std::string_view which) {
    return sema::accessorOf(storage->decl, which) != nullptr;
}

/// By the index that a swizzle has for it.
const Place* componentPlace(Frame& frame, const Place* whole, size_t index) {
    return whole->type->is(ir::TypeKind::Matrix) ? partPlace(frame, partPlace(frame, whole, index / 4), index % 4)
                                                 : partPlace(frame, whole, index);
}

const Place* projectPart(Frame& frame, const Place* base, ir::Inst* index) {
    const bool isField = base->type->is(ir::TypeKind::Struct);
    const auto known = ir::constantInteger(index);
    const auto position = static_cast<size_t>(known.value_or(0));
    const ir::Type* type = base->type->part(position);
    const auto extract = [&](ir::Inst* whole) {
        return isField ? frame.out.partOf(whole, position) : frame.out.elementOf(whole, index);
    };
    switch (base->kind) {
    case Kind::Value: return valuePlace(frame, extract(base->inst));
    case Kind::Address: {
        Place place{.kind = Kind::Address, .type = type, .detaches = base->detaches};
        place.inst = skipPadding(frame.out, isField ? frame.out.fieldAddress(base->inst, position)
                                                    : frame.out.elementAddress(base->inst, index));
        if (base->constant != nullptr && known && position < base->type->partCount())
            place.constant = extract(base->constant);
        return frame.add(place);
    }
    case Kind::Parts:
        if (known && position < base->parts.size()) return base->parts[position];
        break;
    case Kind::Swizzle:
        // What has been read already is not read again.
        if (!known || position >= base->indices.size() || base->constant != nullptr) break;
        return swizzlePlace(frame, base->base, std::array{static_cast<uint8_t>(base->indices[position])}, type);
    default: break;
    }
    return frame.add({.kind = Kind::Part, .type = type, .inst = index, .base = base});
}

/// Writes inside a place that has no address: copies it out, changes the copy, and assigns that back.
void modify(Frame& frame, const Place* whole, const std::function<void(const Place*)>& change) {
    const Place* copy = addressPlace(frame, frame.out.variableWith(load(frame, whole)));
    change(copy);
    store(frame, whole, load(frame, copy));
}

void storeSwizzle(Frame& frame, const Place* base, const std::vector<uint32_t>& indices, ir::Inst* value) {
    if (base->kind != Kind::Address) {
        modify(frame, base, [&](const Place* copy) { storeSwizzle(frame, copy, indices, value); });
        return;
    }
    for (size_t index = 0; index < indices.size(); ++index) {
        store(frame, componentPlace(frame, base, indices[index]),
              indices.size() > 1 ? frame.out.partOf(value, index) : value);
    }
}

ir::Inst* bitMask(Emitter& out, const Place* place) {
    const uint64_t ones = ~uint64_t{0} >> (64 - place->bits.bitCount);
    return out.integer(place->base->type, static_cast<int64_t>(ones));
}

ir::Inst* loadBits(Frame& frame, const Place* place) {
    Emitter& out = frame.out;
    ir::Inst* word = load(frame, place->base);
    word = out.compute(BinaryOp::ShiftRight, word, out.integer(word->type, place->bits.firstBit));
    ir::Inst* value = out.cast(out.compute(BinaryOp::BitAnd, word, bitMask(out, place)), place->type->scalar);
    if (!isSignedInteger(place->type->scalar)) return value;
    ir::Inst* spare = out.integer(place->type, bitWidth(place->type->scalar) - place->bits.bitCount);
    return out.compute(BinaryOp::ShiftRight, out.compute(BinaryOp::ShiftLeft, value, spare), spare);
}

void storeBits(Frame& frame, const Place* place, ir::Inst* value) {
    // The struct is read only once, which shows when a getter gives it.
    if (place->base->kind == Kind::Part) {
        return modify(frame, place->base->base, [&](const Place* copy) {
            Place inCopy = *place;
            inCopy.base = projectPart(frame, copy, place->base->inst);
            storeBits(frame, &inCopy, value);
        });
    }
    Emitter& out = frame.out;
    ir::Inst* word = load(frame, place->base);
    ir::Inst* shift = out.integer(word->type, place->bits.firstBit);
    ir::Inst* mask = out.compute(BinaryOp::ShiftLeft, bitMask(out, place), shift);
    ir::Inst* bits = out.compute(BinaryOp::ShiftLeft, out.cast(value, word->type->scalar), shift);
    ir::Inst* kept = out.compute(BinaryOp::BitAnd, word, out.compute(UnaryOp::BitNot, mask));
    store(frame, place->base, out.compute(BinaryOp::BitOr, kept, out.compute(BinaryOp::BitAnd, bits, mask)));
}

}  // namespace

const Place* valuePlace(Frame& frame, ir::Inst* value) {
    return frame.add({.type = value != nullptr ? value->type : frame.module.voidType(), .inst = value});
}

const Place* addressPlace(Frame& frame, ir::Inst* address, const ir::Type* type) {
    return frame.add({.kind = Kind::Address, .type = type != nullptr ? type : address->type->element, .inst = address});
}

const Place* partPlace(Frame& frame, const Place* base, size_t index) {
    return elementPlace(frame, base, frame.module.intConstant(static_cast<int64_t>(index)));
}

const Place* elementPlace(Frame& frame, const Place* base, ir::Inst* index) {
    return base->type->is(ir::TypeKind::Scalar) ? base : projectPart(frame, base, index);
}

const Place* fieldPlace(Frame& frame, const Place* base, sema::Decl* field) {
    const FieldSlot slot = frame.context.types.slotOf(base->type, field);
    if (slot.bitCount == 0 && !slot.isAbsent) return partPlace(frame, base, slot.index);
    const ir::Type* type =
        frame.context.types.lower(sema::typeOf(memberOf(frame.context.types.sourceOf(base->type), field)));
    if (slot.isAbsent) return valuePlace(frame, frame.module.zero(type));
    return frame.add({.kind = Kind::Bits, .type = type, .base = partPlace(frame, base, slot.index), .bits = slot});
}

const Place* swizzlePlace(Frame& frame, const Place* base, std::span<const uint8_t> indices, const ir::Type* type) {
    // A property is read and written once, however many components are named.
    if (base->type->is(ir::TypeKind::Matrix) ? mayChangeWhatItGets(base)
                                             : base->type->is(ir::TypeKind::Vector) && indices.size() > 1) {
        Place place{.kind = Kind::Swizzle, .type = type, .base = base, .indices = {indices.begin(), indices.end()}};
        if (base->kind == Kind::Swizzle) {
            for (uint32_t& index : place.indices) index = base->indices[index];
            place.base = base->base;
        }
        return frame.add(place);
    }
    Places parts;
    for (const uint8_t index : indices) parts.push_back(componentPlace(frame, base, index));
    return parts.size() == 1 ? parts[0] : frame.add({.kind = Kind::Parts, .type = type, .parts = parts});
}

const Place* accessorPlace(Frame& frame, sema::DeclRef storage, Places operands, const ir::Type* type) {
    const Place* place =
        frame.add({.kind = Kind::Accessor, .type = type, .parts = std::move(operands), .term = storage});
    // An element of a buffer is in memory even when it can only be read, so a field of it loads no more than itself.
    if (!hasAccessor(storage, "set")) {
        for (const char* which : {"ref", "get"}) {
            sema::Decl* accessor = sema::accessorOf(storage->decl, which);
            if (accessor == nullptr || !givesPointer(accessor)) continue;
            return addressPlace(frame, callAccessor(frame, place, which), type);
        }
    }
    if (!hasAccessor(storage, "ref")) {
        // What cannot be written is a value, which is computed before any later operand.
        return hasAccessor(storage, "set") ? place : snapshot(frame, place);
    }
    return hasAccessor(storage, "get") ? place : addressPlace(frame, callAccessor(frame, place, "ref"), type);
}

const Place* convertedPlace(Frame& frame, const Place* base, const ir::Type* type, sema::Type owner) {
    if (base->type == type || refines(frame.context, base->type, type)) return base;
    if (base->kind == Kind::Erased) {
        if (base->inst->type == type) return valuePlace(frame, base->inst);
        const Union* wider = frame.context.unions.find(type);
        if (wider != nullptr && wider->isInterfaceValue()) return erasedPlace(frame, base->inst, base->term, type);
    }
    return frame.add({.kind = Kind::Converted, .type = type, .base = base, .term = owner});
}

const Place* erasedPlace(Frame& frame, ir::Inst* value, sema::Type concrete, const ir::Type* type) {
    if (frame.function->isDifferentiable && type->differential == nullptr && !isKnown(value) &&
        !sema::isLambda(concrete) && frame.module.differentialOf(value->type) != nullptr) {
        value = frame.out.emit(ir::Op::Detach, value->type, {value});
    }
    return frame.add({.kind = Kind::Erased, .type = type, .inst = value, .term = concrete});
}

const Place* snapshot(Frame& frame, const Place* place) {
    return place->kind == Kind::Erased || place->kind == Kind::Value ? place : valuePlace(frame, load(frame, place));
}

ir::Inst* load(Frame& frame, const Place* place) {
    Emitter& out = frame.out;
    if (place->constant != nullptr) return place->constant;
    switch (place->kind) {
    case Kind::Value: return place->inst;
    case Kind::Address: return coerceLoosely(out, out.load(place->inst), place->type);
    case Kind::Part: return projectPart(frame, valuePlace(frame, load(frame, place->base)), place->inst)->inst;
    case Kind::Swizzle: {
        ir::Inst* whole = load(frame, place->base);
        if (!isKnown(whole) && whole->type->is(ir::TypeKind::Vector)) return out.swizzle(whole, place->indices);
        Values parts;
        for (const uint32_t index : place->indices)
            parts.push_back(componentPlace(frame, valuePlace(frame, whole), index)->inst);
        return parts.size() > 1 ? out.assemble(place->type, parts) : parts[0];
    }
    case Kind::Parts: {
        Values parts;
        for (const Place* part : place->parts) {
            parts.push_back(coerce(out, load(frame, part), place->type->part(parts.size())));
        }
        return out.assemble(place->type, parts);
    }
    case Kind::Accessor: {
        if (!hasAccessor(place->term, "get"))
            frame.context.fail(diag::unsupported, "reading a property that has no 'get'");
        ir::Inst* value = callAccessor(frame, place, "get");
        if (givesPointer(sema::accessorOf(place->term->decl, "get"))) value = out.load(value);
        return coerceLoosely(out, value, place->type);
    }
    case Kind::Converted: return coerce(out, load(frame, place->base), place->type, place->term);
    case Kind::Bits: return loadBits(frame, place);
    case Kind::Erased: return coerce(out, place->inst, place->type, place->term);
    }
    return nullptr;
}

void store(Frame& frame, const Place* place, ir::Inst* value) {
    Emitter& out = frame.out;
    if (place->kind == Kind::Value || place->kind == Kind::Erased || value == nullptr) return;
    place = forWriting(frame, place);
    if (place->kind != Kind::Address) value = coerce(out, value, place->type);
    switch (place->kind) {
    case Kind::Value:
    case Kind::Erased: break;
    case Kind::Address:
        value = coerce(out, value, place->inst->type->element);
        out.store(place->inst, place->detaches ? out.emit(ir::Op::Detach, value->type, {value}) : value);
        break;
    case Kind::Part:
        modify(frame, place->base,
               [&](const Place* copy) { store(frame, projectPart(frame, copy, place->inst), value); });
        break;
    case Kind::Swizzle: storeSwizzle(frame, place->base, place->indices, value); break;
    case Kind::Parts:
        for (size_t index = 0; index < place->parts.size(); ++index)
            store(frame, place->parts[index], out.partOf(value, index));
        break;
    case Kind::Accessor: callAccessor(frame, place, "set", value); break;
    case Kind::Converted: store(frame, place->base, coerce(out, value, place->base->type, place->term)); break;
    case Kind::Bits: storeBits(frame, place, value); break;
    }
}

ir::Inst* addressOf(Frame& frame, const Place* place) {
    switch (place->kind) {
    case Kind::Address: return place->inst;
    case Kind::Accessor: return callAccessor(frame, place, "ref");
    case Kind::Part: {
        ir::Inst* whole = addressOf(frame, place->base);
        return whole != nullptr ? projectPart(frame, addressPlace(frame, whole), place->inst)->inst : nullptr;
    }
    default: return nullptr;
    }
}

const Place* forWriting(Frame& frame, const Place* place) {
    if (place->kind == Kind::Accessor && !hasAccessor(place->term, "set") && hasAccessor(place->term, "ref")) {
        return addressPlace(frame, callAccessor(frame, place, "ref"), place->type);
    }
    if (place->base == nullptr) return place;
    Place changed = *place;
    changed.base = forWriting(frame, place->base);
    if (changed.base == place->base) return place;
    return place->kind == Kind::Part ? projectPart(frame, changed.base, place->inst) : frame.add(changed);
}

const Place* copiedIn(Frame& frame, const Place* place) {
    place = forWriting(frame, place);
    if (place->kind == Kind::Address || place->kind == Kind::Value || place->kind == Kind::Erased) return place;
    Place copied = *place;
    copied.constant = load(frame, place);
    return frame.add(copied);
}

bool mayChangeWhatItGets(const Place* place) {
    if (place->kind == Kind::Accessor) return hasAccessor(place->term, "get") && !sema::isInLibrary(place->term->decl);
    return place->kind == Kind::Bits || (place->base != nullptr && mayChangeWhatItGets(place->base)) ||
           std::ranges::any_of(place->parts, mayChangeWhatItGets);
}

}  // namespace slanglens::lower
