// What the engine finds while it runs a shader.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind outOfBounds{"L8101", Severity::Warning, "{} {} {}, which is outside {} of size {}"};
inline constexpr DiagnosticKind unwrittenRead{"L8105", Severity::Warning,
                                              "{} reads {} of '{}', which nothing has written"};
inline constexpr DiagnosticKind race{"L8106", Severity::Warning, "a race: {} {} {} of '{}', which {} {}, {}"};
inline constexpr DiagnosticKind divergentBarrier{
    "L8107", Severity::Warning, "{} waits at this barrier, which {} of the same group does not reach with it"};
inline constexpr DiagnosticKind badBinding{"L8108", Severity::Error, "what was given for '{}' does not fit: {}"};

}  // namespace slanglens::diag
