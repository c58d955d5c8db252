// The constants that slangc's checker knows. `foldConstant` knows more, which only linking and optimization may use.
#pragma once

#include <string>

#include "sema/tree.h"

namespace slanglens::sema {

/// For an expression that `foldConstant` folds: what keeps it from being a length, a generic argument or a case, or
/// nothing.
std::string obstacleToFolding(const Decl* site, const Expr* expr);
/// An `extern` or a specialization constant in the folded value, or null.
const Decl* lateConstantIn(const Term* value);

}  // namespace slanglens::sema
