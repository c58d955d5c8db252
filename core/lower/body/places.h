// Places: whatever can be read and perhaps assigned, from a variable to a swizzle of a property.
#pragma once

#include <vector>

#include "ir/inst.h"
#include "lower/types.h"

namespace slanglens::lower {

struct Frame;
struct Place;
using Places = std::vector<const Place*>;

struct Place {
    enum class Kind : uint8_t {
        Value,      ///< `inst`, which is null for void
        Address,    ///< what `inst` points to, which may be the stored form of `type`
        Part,       ///< part `inst` of `base`, which has no address
        Swizzle,    ///< `indices` of the vector `base`
        Parts,      ///< a pack, or some scalars of a matrix or elements of a tuple
        Accessor,   ///< the property or subscript `term`, with the operands `parts`
        Converted,  ///< `base` as `type`; `term` is the type inside an interface value, when that is what changes
        Bits,       ///< the bit field `bits` of `base`
        Erased,     ///< `inst`, of the type `term`, as an interface value
    };

    Kind kind = Kind::Value;
    const ir::Type* type = nullptr;
    ir::Inst* inst = nullptr;
    const Place* base = nullptr;
    Places parts;
    std::vector<uint32_t> indices;
    const sema::Term* term = nullptr;
    FieldSlot bits;
    /// What it is known to hold, or what it held when it was `copiedIn`.
    ir::Inst* constant = nullptr;
    /// It is, or is in, a `no_diff` variable.
    bool detaches = false;
};

const Place* valuePlace(Frame& frame, ir::Inst* value);
const Place* addressPlace(Frame& frame, ir::Inst* address, const ir::Type* type = nullptr);
const Place* partPlace(Frame& frame, const Place* base, size_t index);
const Place* elementPlace(Frame& frame, const Place* base, ir::Inst* index);
const Place* fieldPlace(Frame& frame, const Place* base, sema::Decl* field);
/// With indices as in `sema::ExprKind::Swizzle`.
const Place* swizzlePlace(Frame& frame, const Place* base, std::span<const uint8_t> indices, const ir::Type* type);
const Place* accessorPlace(Frame& frame, sema::DeclRef storage, Places operands, const ir::Type* type);
const Place* convertedPlace(Frame& frame, const Place* base, const ir::Type* type, sema::Type owner = nullptr);

/// An interface value whose type is known. It becomes a union, and the type joins that union, only if it is loaded.
const Place* erasedPlace(Frame& frame, ir::Inst* value, sema::Type concrete, const ir::Type* type);
/// The same value whatever is assigned later: an Erased place, or a Value.
const Place* snapshot(Frame& frame, const Place* place);

ir::Inst* load(Frame& frame, const Place* place);
/// Storing to a Value does nothing: it is a temporary that a call has changed.
void store(Frame& frame, const Place* place, ir::Inst* value);
/// A pointer to it, through `ref` accessors if need be. Null when it has none.
ir::Inst* addressOf(Frame& frame, const Place* place);
/// The same place, with each `ref` accessor that writing it needs called now, and only once.
const Place* forWriting(Frame& frame, const Place* place);
/// Likewise for an `inout` operand. One with no address is read now, before any later operand is evaluated.
const Place* copiedIn(Frame& frame, const Place* place);
/// Whether reading it may give something other than what was last stored.
bool mayChangeWhatItGets(const Place* place);

}  // namespace slanglens::lower
