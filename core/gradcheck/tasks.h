// The derivatives that the check of one function compares, with all that must be known before differentiation.
#pragma once

#include "gradcheck/compare.h"

namespace slanglens::gradcheck {

/// One derivative of one function.
struct Task {
    /// As they are written. The rule is null when the derivative is generated.
    Tested written;
    ir::Function* derivative = nullptr;
    /// All that it can run.
    HashSet<const ir::Function*> reached;
    MarkedFunction marked;
    std::vector<SourceRange> boundedLoops;
    Statements statements;
    bool isDeclaredZero = false;
    /// When it reaches rules that are marked as intended: the function with those cut out, and its derivative.
    MarkedFunction cut = {};
    ir::Function* cutDerivative = nullptr;
};

/// The written rules that the root's primal reaches, innermost first, and then its own derivatives. They become roots
/// of the module. It reports the comments that are wrong.
std::vector<Task> planTasks(ir::Module& module, const SourceManager& sources, Diagnostics& diagnostics);

}  // namespace slanglens::gradcheck
