// A builder that folds constants as it goes, so that lowering knows which branches are dead.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "ir/builder.h"
#include "lower/context.h"

namespace slanglens::lower {

/// How many parts of one value are spelled out.
inline constexpr uint32_t partLimit = 1 << 20;

using Values = std::vector<ir::Inst*>;

class Emitter : public ir::Builder {
public:
    Emitter(Context& owner, ir::Region* region) : Builder(owner.module, region), context(owner) {}

    Context& context;

    ir::Inst* compute(UnaryOp op, ir::Inst* value);
    ir::Inst* compute(BinaryOp op, ir::Inst* left, ir::Inst* right);
    ir::Inst* choose(ir::Inst* condition, ir::Inst* whenTrue, ir::Inst* whenFalse);
    ir::Inst* cast(ir::Inst* value, ScalarKind kind);
    /// One value for each part of the type. A scalar is its own only part.
    ir::Inst* assemble(const ir::Type* type, const Values& parts);
    ir::Inst* fill(const ir::Type* type, ir::Inst* value);
    ir::Inst* partOf(ir::Inst* value, size_t index);
    ir::Inst* elementOf(ir::Inst* value, ir::Inst* index);
    /// The scalars of a scalar, a vector or a matrix, row by row, and the reverse.
    Values scalarsOf(ir::Inst* value);
    ir::Inst* fromScalars(const ir::Type* type, const Values& scalars);
    ir::Inst* integer(const ir::Type* type, int64_t value);
    /// Computes here what `Globals::specialized` gives outside any function.
    ir::Inst* repeat(ir::Inst* specialized);
    /// A Zero, or null for void.
    ir::Inst* nothing(const ir::Type* type);

    /// Whether the code so far has left the region, so that what follows cannot run.
    bool isClosed() const { return region()->endsInExit(); }
    void inside(ir::Region* inner, const std::function<void()>& write);
    /// Whether code here may use the value.
    bool sees(const ir::Inst* value) const;
    /// Writes the case whose label equals the selector; the last serves for any other value. Gives its result.
    ir::Inst* cases(ir::Inst* selector, const std::vector<int64_t>& labels, const ir::Type* result,
                    const std::function<ir::Inst*(size_t)>& write);
};

std::optional<bool> knownTruth(const ir::Inst* value);
/// A constant with a definite value.
bool isKnown(const ir::Inst* value);

}  // namespace slanglens::lower
