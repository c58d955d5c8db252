#include "workspace/older_slang.h"

#include <array>

#include "base/diagnostics/constants.h"
#include "base/diagnostics/declarations.h"
#include "base/diagnostics/expressions.h"
#include "base/diagnostics/flow.h"
#include "base/diagnostics/initialization.h"
#include "base/diagnostics/overloads.h"
#include "base/diagnostics/places.h"
#include "base/diagnostics/projects.h"

namespace slanglens::workspace {
namespace {

struct LaterRule {
    const DiagnosticKind* kind;
    /// Where Slang's history does not date the rule, the last release with which a public project builds such code.
    Release lastWithout;
    /// If set, it holds only for an error at this name.
    std::string_view name = {};
    bool isOnlyForConstExpr = false;
    bool (*fits)(const Diagnostic&) = nullptr;
};

/// The library's operator that calls a method of `IArithmetic`. For one's own function the message offers an attribute.
bool isOfLibraryOperator(const Diagnostic& error) {
    return error.message.starts_with("'operator") && error.message.find("[Differentiable]") == std::string::npos;
}

/// Oldest first.
constexpr std::array rules{
    LaterRule{&diag::mutatingThroughSetter, {2024, 1}},
    LaterRule{&diag::ambiguousByList, {2024, 1}},
    LaterRule{&diag::importedTwinOfBuiltin, {2025, 5}},
    LaterRule{&diag::earlyEnumCast, {2025, 24}},
    LaterRule{&diag::systemValueStage, {2025, 24}},
    LaterRule{&diag::operationNeedsDerivative, {2026, 5}, "dzero"},
    LaterRule{&diag::operationNeedsDerivative, {2026, 5}, "dadd"},
    LaterRule{&diag::requirementNeedsForwardRule, {2026, 5}},
    LaterRule{&diag::noSuchMember, {2026, 5}, "dmul"},
    LaterRule{&diag::callLosesDerivative, {2026, 5}, {}, false, isOfLibraryOperator},
    LaterRule{&diag::meshOutputRead, {2026, 7}},
    LaterRule{&diag::meshOutputUsedAsValue, {2026, 7}},
    LaterRule{&diag::constantFromSpecialization, {2026, 8}},
    LaterRule{&diag::attributeAfterTypedef, {2026, 10}},
    LaterRule{&diag::constantFromSpecialization, {2026, 12}, {}, true},
    LaterRule{&diag::notAssignable, {2026, 12}, {}, true},
};

}  // namespace

std::optional<Release> lastAccepting(const Diagnostic& error, const std::function<Name()>& name,
                                     const std::function<bool()>& isOfConstExpr) {
    std::optional<Release> last;
    for (const LaterRule& rule : rules) {
        if (rule.kind == error.kind && (!rule.isOnlyForConstExpr || isOfConstExpr()) &&
            (rule.name.empty() || name() == rule.name) && (rule.fits == nullptr || rule.fits(error)))
            last = rule.lastWithout;
    }
    return last;
}

}  // namespace slanglens::workspace
