// What a pointer leads to, as far as that is known before the run, and the steps that load and store there.
#pragma once

#include "interp/translate/numbers.h"

namespace slanglens::interp {

struct Place {
    Placement placement;
    /// A variable's first row, or the row that holds a resource's handle.
    Row base = noRow;
    /// It is at `offset + shift`, in rows or in bytes. The first may be a `noRow`.
    Row offset = noRow;
    uint64_t shift = 0;
    /// A variable's: the regions around its declaration. A store that is no deeper needs no mask.
    uint32_t depth = 0;
    /// A variable's name in `Code::texts`, if it starts as `unwrittenWord`.
    uint32_t watchedAs = 0;
    /// When it came from a pointer: that number, without `shift`. It is exact even where `offset` is a `badOffset`.
    Row pointer = noRow;

    bool isVariable() const { return placement.unit == Placement::Unit::Rows; }
};

class Places {
public:
    Places(Code& code, Assembler& out, Shapes& shapes, Numbers& numbers, MatrixLayout matrices)
        : code_(code), out_(out), shapes_(shapes), numbers_(numbers), matrices_(matrices) {}

    /// The regions around the steps that come next.
    uint32_t depth = 0;

    /// It starts as zeros, so that no run depends on what its rows held before.
    Place declare(const ir::Type* type, const std::string& watchedAs = {});
    /// Call it before each jump.
    void finishDeclarations();
    Place start(uint32_t resource) { return {code_.resources[resource].placement, out_.constant(resource)}; }
    /// Of element `index` of a resource whose elements are `stride` apart.
    Place elementOfBuffer(Row handle, const Placement& placement, uint64_t stride, Number index);
    Place field(Place place, const ir::Type* type, size_t index);
    Place element(Place place, const ir::Type* type, Number index);

    Rows load(const Place& place, const ir::Type* type);
    void store(const Place& place, const ir::Type* type, const Rows& values);
    /// Gives the old value.
    Rows atomic(ir::Op op, const Place& place, const ir::Type* type, const Rows& values, const Rows& compared);

    /// How memory lies behind a pointer of this type, when nothing else is known of the pointer.
    Placement placementBehind(const ir::Type* target, ir::AddressSpace space) const;
    Row moved(Row pointer, Number count, uint64_t stride);
    Row toPointer(const Place& place);
    Place fromPointer(Row pointer, const ir::Type* type);

private:
    Row indexOf(Number index);
    /// With all but `run`, `out` and `c`.
    Step accessTo(const Place& place, const Leaf& leaf, bool writes);
    Row loadFromVariable(const Place& place, const Leaf& leaf, bool mayWarn);
    Row loadFromMemory(const Place& place, const Leaf& leaf);
    void fillNow(Row variable);

    Code& code_;
    Assembler& out_;
    Shapes& shapes_;
    Numbers& numbers_;
    MatrixLayout matrices_;
    /// The steps that fill new variables. Most are never needed, as a store of the whole comes first.
    std::map<Row, Step> unfilled_;
};

}  // namespace slanglens::interp
