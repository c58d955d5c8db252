// Errors that older releases of Slang did not have.
#pragma once

#include <functional>

#include "base/diagnostic.h"
#include "base/release.h"

namespace slanglens::workspace {

/// `isOfConstExpr` says whether the error is at the name of a `constexpr` variable.
bool wasAccepted(const Diagnostic& error, Release release, const std::function<bool()>& isOfConstExpr);

}  // namespace slanglens::workspace
