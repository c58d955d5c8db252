// The messages for what a comparison found.
#pragma once

#include "gradcheck/compare.h"

namespace slanglens::gradcheck {

const char* nameOf(ir::Derivation mode);
/// As it reads in a list of assumptions.
std::string describe(const Statement& statement);

/// For a mismatch of the rule itself.
Diagnostic& blameRule(Diagnostics& diagnostics, const Tested& tested, const Mismatch& mismatch);
/// For one of a generated derivative.
Diagnostic& blameDerivative(Diagnostics& diagnostics, const Tested& tested, const Mismatch& mismatch);
/// For one of a caller, in which all but this rule is known to be right.
Diagnostic& blameRuleInCaller(Diagnostics& diagnostics, const Tested& rule, const Tested& caller,
                              const Mismatch& mismatch);
/// It names the lines, and the other reasons.
Diagnostic uncheckedWarning(const SourceManager& sources, const Tested& tested, const std::vector<Untested>& untested,
                            const std::set<std::string>& reasons);

}  // namespace slanglens::gradcheck
