// The part of a hover that explains a function's derivatives.
#pragma once

#include "sema/term.h"
#include "server/features/hover.h"

#include "server/features/document.h"

namespace slanglens::server {

/// Takes a function's term, or `fwd_diff` or `bwd_diff` of one, which leaves out the other mode. Empty when the
/// function is not differentiable.
std::string describeDerivatives(const Document& document, const sema::Term* callable, const LinkMaker& link);
/// Says whose written derivative the function is, if anyone's.
std::string describeRuleRole(const Document& document, sema::Decl* function, const LinkMaker& link);
/// A clause about a type for which `sema::keepsGradients` holds.
std::string placeOfGradients(sema::Type type);

}  // namespace slanglens::server
