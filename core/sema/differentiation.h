// What the declarations say about derivatives.
#pragma once

#include <vector>

#include "sema/decl.h"

namespace slanglens::sema {

/// `type.Differential`, or null when the type is neither `IDifferentiable` nor `IDifferentiablePtrType`.
Type differentialOf(Decl* site, Type type);
/// `DifferentialPair<type>` or `DifferentialPtrPair<type>`, or null likewise.
Type pairOf(Decl* site, Type type);
/// The field of the struct's `Differential` that holds this field's derivative, or null when it has none.
Decl* derivativeFieldOf(Decl* field);

/// The requirement `dzero` or `dadd` of the type's conformance to `IDifferentiable`, or null without one.
DeclRef derivativeOperationOf(Decl* site, Type type, std::string_view name);

/// Backward implies forward.
enum class Differentiability : uint8_t { None, Forward, Backward };
/// By the function's attributes, or by a rule for it that is visible from `site`. Takes any callable term.
Differentiability differentiabilityOf(Decl* site, const Term* callable);

enum class RuleKind : uint8_t { Forward, Backward, PrimalSubstitute };

/// The written rule for a function, constructor or accessor, attached from either side, with the generic arguments
/// that match those of `primal`. A rule that needs conversions comes behind an adapter. Null when there is none.
/// `...Of` attributes count in every module that `from` reaches by imports, and in the primal's own.
DeclRef writtenRuleOf(Module* from, DeclRef primal, RuleKind kind);

struct RuleLink {
    RuleKind kind;
    Decl* primal;
    Decl* rule;
};
/// Every rule that an attribute in this module attaches.
std::vector<RuleLink> ruleLinksOf(Module* module);

}  // namespace slanglens::sema
