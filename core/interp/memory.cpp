#include "interp/memory.h"

#include "base/diagnostics/common.h"
#include "base/diagnostics/execution.h"

namespace slanglens::interp {

using namespace ir;

namespace {

constexpr size_t maxCells = size_t{1} << 26;
constexpr Cell overrun = Cell{1} << 61;

[[noreturn]] void tooLarge() { trap(diag::limitExceeded, "the memory that this run needs", "512 MB"); }

}  // namespace

size_t Widths::of(const Type* type) {
    switch (type->kind) {
    case TypeKind::Void: return 0;
    case TypeKind::Vector: return type->count;
    case TypeKind::Matrix: return size_t{type->count} * type->columns;
    case TypeKind::Array:
    case TypeKind::Struct: break;
    default: return type->is(OpaqueKind::CoopVec) ? static_cast<size_t>(type->arguments.at(0)) : 1;
    }
    if (const auto found = known_.find(type); found != known_.end()) return found->second;
    const size_t width =
        type->is(TypeKind::Array) ? lengthOf(type) * of(type->element) : offsetOfField(type, type->fields.size());
    if (width > maxCells) tooLarge();
    return known_[type] = width;
}

size_t Widths::offsetOfField(const Type* type, size_t field) {
    size_t offset = 0;
    for (size_t index = 0; index < field; ++index) offset += of(type->fields[index].type);
    return offset;
}

uint32_t lengthOf(const Type* type) {
    constexpr uint32_t unsizedLength = 64;
    if (type->is(OpaqueKind::CoopVec)) return static_cast<uint32_t>(type->arguments.at(0));
    return type->count == unsized ? unsizedLength : type->count;
}

void Memory::reserve(size_t cells) {
    used_ += cells;
    if (used_ > maxCells) tooLarge();
}

Cell Memory::allocate(size_t cells, Contents contents) {
    reserve(cells);
    blocks_.emplace_back(cells);
    contents_.push_back(contents);
    return firstAddress + (static_cast<Cell>(blocks_.size() - 1) << offsetBits);
}

const Contents* Memory::contentsAt(Cell address) const {
    const size_t block = blockOf(address);
    return block > 0 && block < contents_.size() ? &contents_[block] : nullptr;
}

std::vector<Cell>& Memory::blockAt(Cell address) { return blocks_[blockOf(address)]; }

void Memory::grow(Cell address, size_t cells) {
    std::vector<Cell>& block = blockAt(address);
    if (cells <= block.size()) return;
    reserve(cells - block.size());
    block.resize(cells);
}

std::span<Cell> Memory::at(Cell address, size_t cells) {
    const size_t block = blockOf(address);
    const auto offset = static_cast<size_t>(offsetOf(address));
    if (block < blocks_.size() && offset + cells <= blocks_[block].size())
        return {blocks_[block].data() + offset, cells};
    if (address >= nowhere) {
        scratch_.assign(cells, 0);
        return scratch_;
    }
    if (address >= overrun) trap(diag::indexOverrun, lastOverrun_.first, lastOverrun_.second);
    trap(diag::badPointer);
}

Cell Memory::outOfRange(int64_t index, uint32_t length) {
    lastOverrun_ = {index, length};
    return overrun;
}

}  // namespace slanglens::interp
