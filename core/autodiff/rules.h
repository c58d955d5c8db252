// The derivative of each primitive that `ops.def` flags with `rule`. Forward and reverse mode both come from these.
#pragma once

#include <vector>

#include "autodiff/cost.h"
#include "ir/builder.h"

namespace slanglens::autodiff {

/// One use of a primitive, with the values that its partial derivatives may read.
struct Primitive {
    const ir::Inst* inst = nullptr;
    std::vector<ir::Inst*> operands;
    ir::Inst* result = nullptr;
    /// For a sine or a cosine, the other of the two, where that is at hand.
    ir::Inst* cofunction = nullptr;
    Rules rules = Rules::Own;
    /// Whether its last operand has a derivative. slangc has a rule for each case of a divisor.
    bool isLastActive = true;
};

/// If it is the library's `rcp`, gives its division the rule that slangc has for that function.
void markReciprocal(ir::Function* function);

/// Whether it can turn finite numbers into an infinity or a NaN.
bool isSingular(const ir::Inst* inst);
/// Whether the partial derivative for this operand is a constant or a choice, and so always finite.
bool hasBoundedPartial(const ir::Inst* inst, size_t operand);

/// Whether a partial derivative is infinite at the edge of its domain, where the result is finite.
bool hasSteepEdge(const ir::Inst* inst);

/// What a tangent of one operand adds to the tangent of the result.
ir::Inst* pushForward(ir::Builder& builder, const Primitive& primitive, size_t operand, ir::Inst* tangent);
/// What the result's adjoint adds to the adjoint of one operand. With `guard`, a zero adjoint gives zero even when
/// the partial derivative is not finite.
ir::Inst* pullBack(ir::Builder& builder, const Primitive& primitive, size_t operand, ir::Inst* adjoint, bool guard);

/// `product`, which is `factor` times something, or zero when `factor` is zero.
ir::Inst* guardedProduct(ir::Builder& builder, ir::Inst* factor, ir::Inst* product);

/// A guard tests for a NaN as well as for a zero adjoint, since a higher order needs the product's derivative even
/// where the adjoint is zero. Once no order is left to take, this drops the first test.
void relaxZeroGuard(ir::Inst* inst);
/// Keeps both tests for good, in code that is about to be differentiated again.
void pinZeroGuard(ir::Inst* inst);

}  // namespace slanglens::autodiff
