// The steps for one scalar's arithmetic. Each takes the quickest kernel that gives what `ir::evaluate` does.
#pragma once

#include "interp/run/kernels.h"
#include "interp/translate/assembler.h"

namespace slanglens::interp {

/// A row, and the kind that it is computed in.
struct Number {
    Row row;
    ScalarKind kind;
};

class Numbers {
public:
    Numbers(Assembler& out, const Shapes& shapes) : out_(out), shapes_(shapes) {}

    Number integer(uint64_t value, ScalarKind kind = ScalarKind::UInt32) {
        return {out_.constant(Scalar::ofInteger(kind, static_cast<int64_t>(value))), kind};
    }
    /// For an operation of one operand, give it twice.
    Number apply(ir::Op op, ScalarKind result, Number first, Number second);
    Number apply(ir::Op op, Number first, Number second) { return apply(op, first.kind, first, second); }
    Number convert(Number value, ScalarKind kind);
    Row select(Row condition, Number first, Row second);
    /// From lane `(lane & ~cleared) ^ flipped`.
    Number permute(Number value, uint32_t cleared, uint32_t flipped);
    /// Across a quad: along x for axis 0, and along y for 1.
    Number derivative(Number value, uint32_t axis, bool isCoarse);

    /// Between a value of a declared kind and the unsigned integer with its bits in memory.
    Number toBits(Row value, ScalarKind declared);
    Row fromBits(Row bits, ScalarKind declared);
    /// The same bits as a row of scalars of another size.
    Rows castBits(const Rows& values, ScalarKind from, ScalarKind to, size_t count);

private:
    /// Null when no kernels of words do it.
    std::optional<Number> applyToNarrow(ir::Op op, ScalarKind result, Number first, Number second);
    /// The low bits of a word, as a small integer.
    Number wrap(Row word, ScalarKind kind);

    Assembler& out_;
    const Shapes& shapes_;
};

}  // namespace slanglens::interp
