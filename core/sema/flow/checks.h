// The flow checks. Each takes a body with no errors.
#pragma once

#include "base/diagnostic.h"
#include "sema/flow/summary.h"
#include "sema/flow/value_graph.h"

namespace slanglens::sema::flow {

// control.cpp
void checkReturns(const ValueGraph& graph, Diagnostics& diagnostics);
void checkUnreachable(const Body& body, Diagnostics& diagnostics);

// initialization.cpp
void checkInitialization(const ValueGraph& graph, Diagnostics& diagnostics);
/// Notes the uses of the module's globals that start with no value.
void noteUnsetGlobals(const ValueGraph& graph, BodySummary& summary);
/// Takes the summaries that have such uses or an error.
void checkUnsetGlobals(const std::vector<const BodySummary*>& summaries, Diagnostics& diagnostics);

// constant_arguments.cpp
void checkConstantArguments(const ValueGraph& graph, Diagnostics& diagnostics);

// divisions.cpp
void checkDivision(const Body& body, const Expr& expr, Diagnostics& diagnostics);

// loop_bounds.cpp
void checkLoopBounds(const ValueGraph& graph, const Body& body, Diagnostics& diagnostics);

// lost_derivatives.cpp
/// For a function that asks for a derivative.
void checkDerivatives(const ValueGraph& graph, BodySummary& summary, Diagnostics& diagnostics);
/// The members that a differentiable method uses of a struct that has no derivative.
void checkPlainThis(const ValueGraph& graph, Diagnostics& diagnostics);
/// It crosses bodies, so its result is not kept.
void confirmSuspicions(const BodySummary& summary, Diagnostics& diagnostics);

// written_rules.cpp
std::vector<Decl*> unwrittenPairsOf(const ValueGraph& graph);
std::vector<BodySummary::Call> readPairsOf(const ValueGraph& graph);
std::vector<Decl*> unreadDerivativesOf(const ValueGraph& graph);
/// These two cross bodies, so their results are not kept.
void checkWrittenRules(Module& module, Diagnostics& diagnostics);
void checkOpaqueCalls(Module& module, const std::vector<const BodySummary*>& summaries, Diagnostics& diagnostics);

// derivative_calls.cpp
/// Whether it writes, by itself, to memory that outlives the function.
bool hasSideEffect(const Expr& expr);
/// Looks through all that the body's `fwd_diff` and `bwd_diff` calls reach. It crosses bodies too.
void checkDerivativeCalls(Module& module, const std::vector<const BodySummary*>& summaries, Diagnostics& diagnostics);

}  // namespace slanglens::sema::flow
