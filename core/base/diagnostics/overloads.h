// Calls that no overload or several fit, where the cause is known.
#pragma once

#include "base/diagnostic.h"

namespace slanglens::diag {

inline constexpr DiagnosticKind importedTwinOfBuiltin{
    "E39999", Severity::Error, "an imported '{}' and the built-in one both take ({}); rename the imported one"};
inline constexpr DiagnosticKind ambiguousByList{
    "E39999", Severity::Error,
    "more than one '{}' may take ({}), since a list does not choose an overload; name its type, as in 'Type(...)'"};
inline constexpr DiagnosticKind rivalRules{"E39999", Severity::Error,
                                           "'{}' has more than one {} derivative; remove all but one"};
inline constexpr DiagnosticKind hiddenRule{"E30600", Severity::Error,
                                           "'{}', the derivative of '{}', is not visible from here"};
inline constexpr DiagnosticKind noOverloadConverts{"E30019", Severity::Error, "no '{}' takes ({}){}"};
inline constexpr DiagnosticKind numberBesideGeneric{
    "E39999", Severity::Error,
    "no '{}' takes ({}); a number does not become a generic type by itself, so cast it, as in 'T(2)'"};

}  // namespace slanglens::diag
