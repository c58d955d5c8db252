// Diagnostics about the parameters of a program and of its entry points, which slangc gives only with a target.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind stageHasNoOutputs{"E39017", Severity::Error, "a {} shader cannot return a value"};
inline constexpr DiagnosticKind stageHasNoInputs{"E39018", Severity::Error,
                                                 "a {} shader has no 'in' parameters; make '{}' 'inout' or 'uniform'"};
inline constexpr DiagnosticKind interfaceVaries{"E39028", Severity::Error,
                                                "an interface value cannot pass into or out of a {} shader"};
inline constexpr DiagnosticKind locationOnResource{
    "E39021", Severity::Error, "'[vk::location]' is for a stage's inputs and outputs; bind '{}' with '[vk::binding]'"};
inline constexpr DiagnosticKind unknownRegisterClass{"E39007", Severity::Error,
                                                     "'{}' is not a register such as 'b0', 't0', 'u0' or 's0'"};
inline constexpr DiagnosticKind registerNeedsIndex{"E39008", Severity::Error, "the register '{}' needs a number"};
inline constexpr DiagnosticKind expectedSpace{"E39009", Severity::Error,
                                              "expected a space such as 'space1', but found '{}'"};
inline constexpr DiagnosticKind spaceNeedsIndex{"E39010", Severity::Error, "'space' needs a number"};
inline constexpr DiagnosticKind mixedLocations{
    "E39023", Severity::Error,
    "'{}' has a '[vk::location]', so every varying field of its struct needs one, and '{}' has none"};

}  // namespace slanglens::diag
