// slangc compares two vectors of a generic number through `IComparable`, which gives one `bool`. The language
// reference says that they compare by component. We follow it, except where only a `bool` will do.
#pragma once

#include "base/diagnostic.h"
#include "sema/body.h"

namespace slanglens::sema {

/// Whether the expression is such a comparison.
bool comparesWholes(Decl* site, const Expr& expr);
/// Warns of each one whose result is used in a way that tells the two meanings apart.
void checkWholeComparisons(const Body& body, Diagnostics& diagnostics);

}  // namespace slanglens::sema
