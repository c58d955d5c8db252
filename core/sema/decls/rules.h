// Written derivatives, and the attributes that make a function differentiable.
#pragma once

#include "sema/decls/state.h"

namespace slanglens::sema {

/// `[ForwardDerivativeOf]`, `[BackwardDerivativeOf]` or `[PrimalSubstituteOf]`.
bool isReverseRuleAttribute(const syntax::Attribute& attribute);
/// One of those, or one without `Of`.
bool isRuleAttribute(const syntax::Attribute& attribute);
/// By its own attributes.
bool isMarkedDifferentiable(const Decl* callable);

/// What the declaration's attributes attach, from either side. Those that do not fit are reported and left out.
std::span<const WrittenRule> rulesOf(Decl* callable);
/// Whether the primal's own module gives it several rules of one kind. Then none of them counts.
bool hasRivalRules(DeclRef primal, RuleKind kind);

}  // namespace slanglens::sema
