// Errors that older releases of Slang did not have.
#pragma once

#include <functional>

#include "base/diagnostic.h"
#include "base/name.h"
#include "base/release.h"

namespace slanglens::workspace {

/// The last release that did not have the error, if any. `name` gives the name that the error is at, and
/// `isOfConstExpr` whether that is a `constexpr` variable's.
std::optional<Release> lastAccepting(const Diagnostic& error, const std::function<Name()>& name,
                                     const std::function<bool()>& isOfConstExpr);

}  // namespace slanglens::workspace
