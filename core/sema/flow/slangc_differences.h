// Where differentiable code means something else to slangc, which most programs still ship with.
#pragma once

#include "base/diagnostic.h"
#include "sema/tree.h"

namespace slanglens::sema {
struct BodySummary;
}

namespace slanglens::sema::flow {

class DerivativeFlow;

/// For a call of `fwd_diff` or `bwd_diff` of something that only we differentiate.
void checkDerivativeOperator(const Expr& call, Decl* site, Diagnostics& diagnostics);
void checkNoDiffResult(const Body& body, Diagnostics& diagnostics);
void checkAgainstSlangc(const DerivativeFlow& flow, Diagnostics& diagnostics);
/// What goes wrong only under `fwd_diff` is noted in the summary.
void checkMiscompiles(const DerivativeFlow& flow, BodySummary& summary, Diagnostics& diagnostics);
/// For a Call or an Erase in any function: warns when it passes a lambda on as an `IDifferentiableFunc`.
void checkPassedLambdas(const Expr& expr, Decl* site, Diagnostics& diagnostics);

}  // namespace slanglens::sema::flow
