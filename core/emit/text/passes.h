// The last rewrites before printing, which only text needs.
#pragma once

#include "emit/pass_list.h"
#include "ir/builder.h"
#include "legalize/passes.h"

namespace slanglens::emit {

/// Turns each composite operation that `isMissing` picks into a call of a small function, which keeps its name.
void outlineComposites(ir::Module& module, const legalize::InstPredicate& isMissing);
/// Does the by-component operations that `wanted` picks a row or a component at a time.
void splitByParts(ir::Module& module, const legalize::InstPredicate& wanted);
/// Rewrites what has no expression in most targets: choosing between aggregates, a Splat of anything but a vector,
/// and passing one component of a vector by reference.
void simplifyForText(ir::Module& module);
/// For targets where a lane's index and the wave's size are inputs of the entry point.
void readLanesFromInputs(ir::Module& module);
/// An instruction that is printed from a template, as an `__intrinsic_asm` is.
ir::Inst* targetCode(ir::Builder& builder, std::string_view text, const ir::Type* type,
                     std::initializer_list<ir::Inst*> operands);
/// Inlines until every instruction that `picks` picks and that the function can reach is in its own body.
void inlineCallsThatReach(ir::Module& module, ir::Function* function, const legalize::InstPredicate& picks);
/// Adds the steps that clean up after a target's own, and leave only single-level exits. `hasContinuing` says that
/// the language has a block for a loop's step, whatever is in it.
Steps withTextSteps(Steps steps, bool hasContinuing = false);

namespace passes {
extern const Pass laneInputs;
/// `lowerMatrices` with `floatMatricesOnly`.
extern const Pass floatMatrices;
}  // namespace passes

/// Whether a composite operation is on operands for which GLSL, Metal and WGSL have no function.
bool needsFloatVectors(const ir::Inst* inst);
/// The matrices that those three lack, and the operations that they do not have on the rest.
legalize::MatrixOptions floatMatricesOnly();

}  // namespace slanglens::emit
