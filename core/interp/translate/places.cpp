#include "interp/translate/places.h"

#include <bit>

namespace slanglens::interp {

using namespace ir;

namespace {

bool isBytes(const Place& place) { return place.placement.unit == Placement::Unit::Bytes; }

/// The most elements whose offsets all stay below `badOffset`.
uint32_t mostElements(uint64_t stride) {
    return static_cast<uint32_t>((badOffset - 1) / std::max<uint64_t>(stride, 1));
}

}  // namespace

Place Places::declare(const Type* type, const std::string& watchedAs) {
    const Placement inRows{Placement::Unit::Rows};
    const uint64_t count = shapes_.strideOf(type, inRows);
    const Row first = out_.addRows(count);
    unfilled_[first] = {.run = moveKernels().fill,
                        .out = first,
                        .x = static_cast<uint32_t>(count),
                        .y = watchedAs.empty() ? 0 : unwrittenWord};
    return {
        .placement = inRows, .base = first, .depth = depth, .watchedAs = watchedAs.empty() ? 0 : out_.text(watchedAs)};
}

void Places::finishDeclarations() {
    for (const auto& [row, step] : unfilled_) out_.add(step, Draft::alike | Draft::scatters);
    unfilled_.clear();
}

void Places::fillNow(Row variable) {
    if (const auto found = unfilled_.extract(variable)) out_.add(found.mapped(), Draft::alike | Draft::scatters);
}

Row Places::indexOf(Number index) {
    if (isWide(index.kind))
        index =
            numbers_.apply(Op::Min, {index.row, ScalarKind::UInt64}, numbers_.integer(UINT32_MAX, ScalarKind::UInt64));
    return numbers_.convert(index, ScalarKind::UInt32).row;
}

Place Places::elementOfBuffer(Row handle, const Placement& placement, uint64_t stride, Number index) {
    Place place{placement, handle};
    const Row position = indexOf(index);
    const std::optional<Cell> known = out_.constantIn(position);
    if (code_.isCall()) {
        place.offset = out_.compute({.run = kernels::findElement, .a = handle, .b = position}, 1, Draft::none);
    } else if (known && *known < mostElements(stride)) {
        place.shift = *known * stride;
    } else {
        place.offset = out_.compute({.run = moveKernels().index,
                                     .a = out_.constant(0),
                                     .b = position,
                                     .x = static_cast<uint32_t>(stride),
                                     .y = mostElements(stride)},
                                    1);
    }
    return place;
}

Place Places::field(Place place, const Type* type, size_t index) {
    const Shapes::Part part = shapes_.partOf(type, place.placement, index);
    place.placement = part.placement;
    place.shift += part.offset;
    return place;
}

Place Places::element(Place place, const Type* type, Number index) {
    const Shapes::Part second = shapes_.partOf(type, place.placement, 1);
    const bool isEndless = type->count == unsized && isBytes(place);
    const uint32_t length = isEndless ? mostElements(second.offset) : lengthOf(type);
    const Row position = indexOf(index);
    if (const std::optional<Cell> known = out_.constantIn(position); known && *known < length)
        return field(place, type, *known);
    place.placement = second.placement;
    if (place.pointer != noRow) place.pointer = moved(place.pointer, index, second.offset);
    place.offset = out_.compute({.run = moveKernels().index,
                                 .a = place.offset != noRow ? place.offset : out_.constant(0),
                                 .b = position,
                                 .x = static_cast<uint32_t>(second.offset),
                                 .y = length,
                                 .z = isEndless ? 0U : 1U},
                                1);
    return place;
}

Step Places::accessTo(const Place& place, const Leaf& leaf, bool writes) {
    const auto handle = static_cast<uint32_t>(out_.constantIn(place.base).value_or(0));
    if (handle == 0 || handle >= code_.resources.size())
        (writes ? code_.writesAnyResource : code_.readsAnyResource) = true;
    else
        (writes ? code_.resources[handle].isWritten : code_.resources[handle].isRead) = true;
    return {.a = place.base,
            .b = place.offset != noRow ? place.offset : out_.constant(0),
            .x = handle,
            .y = static_cast<uint32_t>(std::min<uint64_t>(place.shift + leaf.offset, badOffset)),
            .z = leaf.size | (place.pointer != noRow ? throughPointer : 0)};
}

Row Places::loadFromVariable(const Place& place, const Leaf& leaf, bool mayWarn) {
    const auto row = static_cast<Row>(place.base + place.shift + leaf.offset);
    const Row value = place.offset == noRow
                          ? out_.compute({.run = moveKernels().copy, .a = row, .x = leaf.size}, leaf.size,
                                         Draft::pure | Draft::alike | Draft::snapshot)
                          : out_.compute({.run = moveKernels().loadRow[leaf.size - 1], .a = row, .b = place.offset},
                                         leaf.size, Draft::pure | Draft::alike | Draft::gathers);
    if (place.watchedAs == 0) return value;
    return out_.compute({.run = moveKernels().checkWritten, .a = value, .x = mayWarn ? place.watchedAs : 0}, 1);
}

Row Places::loadFromMemory(const Place& place, const Leaf& leaf) {
    const Cell handle = out_.constantIn(place.base).value_or(0);
    if (handle < code_.resources.size() && place.offset == noRow && !isBytes(place)) {
        const Resource& resource = code_.resources[handle];
        const uint64_t cell = (place.shift + leaf.offset) / sizeof(Cell);
        if (cell < resource.image.size() && (resource.kind == Resource::Kind::Table || leaf.role == Leaf::Role::Handle))
            return out_.constant(resource.image[cell], leaf.size == 8);
    }
    if (leaf.size == 0) return out_.constant(0);
    Step step = accessTo(place, leaf, false);
    step.run = leaf.size == 4 ? moveKernels().loadWord : kernels::load;
    const Row bits = out_.compute(step, leaf.size == 8 ? 2 : 1);
    return isBytes(place) ? numbers_.fromBits(bits, leaf.kind) : bits;
}

Rows Places::load(const Place& place, const Type* type) {
    if (place.isVariable()) fillNow(place.base);
    Rows rows;
    for (const Leaf& leaf : shapes_.leavesOf(type, place.placement)) {
        // A copy of an aggregate may well take parts that nothing has written and nothing will use.
        rows.push_back(place.isVariable() ? loadFromVariable(place, leaf, type->isNumeric())
                                          : loadFromMemory(place, leaf));
    }
    return rows;
}

void Places::store(const Place& place, const Type* type, const Rows& values) {
    const std::vector<Leaf> leaves = shapes_.leavesOf(type, place.placement);
    if (const auto found = unfilled_.find(place.base); place.isVariable() && found != unfilled_.end()) {
        if (place.offset == noRow && !leaves.empty() && found->second.x == shapes_.strideOf(type, place.placement))
            unfilled_.erase(found);
        fillNow(place.base);
    }
    const MoveKernels& moves = moveKernels();
    for (size_t at = 0; at < leaves.size(); ++at) {
        const Leaf& leaf = leaves[at];
        const auto row = static_cast<Row>(place.base + place.shift + leaf.offset);
        if (place.isVariable() && place.offset != noRow) {
            out_.add({.run = moves.storeRow[leaf.size - 1], .out = row, .b = place.offset, .c = values.at(at)},
                     Draft::alike | Draft::scatters);
        } else if (place.isVariable()) {
            out_.add({.run = place.depth == depth ? moves.copy : moves.blend[leaf.size - 1],
                      .out = row,
                      .a = values.at(at),
                      .x = leaf.size},
                     Draft::alike | Draft::assigns);
        } else if (leaf.size != 0) {
            Step step = accessTo(place, leaf, true);
            step.run = leaf.size == 4 ? moves.storeWord : kernels::store;
            step.c = isBytes(place) ? numbers_.toBits(values.at(at), leaf.kind).row : values.at(at);
            out_.add(step);
        }
    }
}

Rows Places::atomic(Op op, const Place& place, const Type* type, const Rows& values, const Rows& compared) {
    code_.hasAtomics = true;
    Rows results;
    for (const Leaf& leaf : shapes_.dataOf(type, place.placement)) {
        const auto stored = [&](const Rows& rows) {
            const Row row = rows.at(results.size());
            return isBytes(place) ? numbers_.toBits(row, leaf.kind).row : row;
        };
        Step step = accessTo(place, leaf, true);
        step.run = kernels::atomic;
        step.x = std::bit_cast<uint32_t>(Operation{op, isBytes(place) ? leaf.kind : shapes_.computedAs(leaf.kind)});
        if (!values.empty()) step.c = stored(values);
        if (!compared.empty()) step.detail = out_.addDetail({.operands = {{stored(compared)}}});
        const Row old = out_.compute(step, leaf.size == 8 ? 2 : 1, Draft::none);
        results.push_back(isBytes(place) ? numbers_.fromBits(old, leaf.kind) : old);
    }
    return results;
}

Placement Places::placementBehind(const Type* target, AddressSpace space) const {
    if (space == AddressSpace::Uniform || holdsOpaque(target)) return {};
    return shapes_.heldAs(space == AddressSpace::Storage ? layout::Rules::Std430 : layout::Rules::Scalar, matrices_);
}

Row Places::moved(Row pointer, Number count, uint64_t stride) {
    Number distance = numbers_.convert(count, ScalarKind::UInt64);
    if (stride != 1) distance = numbers_.apply(Op::Multiply, distance, numbers_.integer(stride, distance.kind));
    return numbers_.apply(Op::Add, {pointer, distance.kind}, distance).row;
}

Row Places::toPointer(const Place& place) {
    if (place.isVariable()) throw InternalError("the address of a variable that is kept in rows");
    if (place.pointer != noRow)
        return place.shift == 0 ? place.pointer : moved(place.pointer, numbers_.integer(1), place.shift);
    const auto wide = [&](Row row) { return numbers_.convert({row, ScalarKind::UInt32}, ScalarKind::UInt64); };
    Number pointer = numbers_.apply(Op::ShiftLeft, wide(place.base), numbers_.integer(handleShift, ScalarKind::UInt64));
    if (place.shift != 0) pointer = numbers_.apply(Op::Add, pointer, numbers_.integer(place.shift, pointer.kind));
    return place.offset != noRow ? numbers_.apply(Op::Add, pointer, wide(place.offset)).row : pointer.row;
}

Place Places::fromPointer(Row pointer, const Type* type) {
    const Number whole{pointer, ScalarKind::UInt64};
    const auto number = [&](uint64_t value) { return numbers_.integer(value, whole.kind); };
    // The nearest handle, since the pointer may be just before the start of its resource.
    const uint64_t span = uint64_t{1} << handleShift;
    const Number handle =
        numbers_.apply(Op::ShiftRight, numbers_.apply(Op::Add, whole, number(span / 2)), number(handleShift));
    return {.placement = placementBehind(type->element, type->space),
            .base = numbers_.convert(handle, ScalarKind::UInt32).row,
            .offset = indexOf(numbers_.apply(Op::BitAnd, whole, number(span - 1))),
            .pointer = pointer};
}

}  // namespace slanglens::interp
