// How the engine gives up.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::interp {

/// Ends a translation or a run. The diagnostic has no range until the step at fault gives it one.
struct Trap {
    Diagnostic diagnostic;
};

template <typename... Arguments>
[[noreturn]] void trap(const DiagnosticKind& kind, const Arguments&... arguments) {
    Diagnostics one;
    throw Trap{one.report({}, kind, arguments...)};
}

inline void report(Trap& stop, SourceRange fallback, Diagnostics& diagnostics) {
    if (!stop.diagnostic.range.valid()) stop.diagnostic.range = fallback;
    diagnostics.add(std::move(stop.diagnostic));
}

}  // namespace slanglens::interp
