// What both modes share for code that has the debug mode's probes. docs/internals/debugging.md has the method.
#pragma once

#include "ir/builder.h"
#include "ir/source_map.h"

namespace slanglens::autodiff {

inline bool isProbed(const ir::Module& module, const ir::Function* function) {
    return module.sourceMap != nullptr && ir::hasProbes(function);
}
/// For a function with probes: its place in the source map.
uint32_t sourceFunctionOf(const ir::Module& module, const ir::Function* function);

/// Fills in `SourceMap::rules` and `SourceMap::unprobed`.
void surveyDerivatives(ir::Module& module);

/// Answers a Describe or an Assigned with the address of its operand's derivative.
void showDerivative(ir::Builder& builder, const ir::Inst* probe, ir::Inst* address, ir::Inst* moment = nullptr);
/// Any of `inputs` may be null.
void checkFinite(ir::Builder& builder, ir::Inst* derivative, const std::vector<ir::Inst*>& inputs);

}  // namespace slanglens::autodiff
