#include "workspace/older_slang.h"

#include <algorithm>
#include <array>

#include "base/diagnostics/constants.h"
#include "base/diagnostics/declarations.h"
#include "base/diagnostics/expressions.h"
#include "base/diagnostics/flow.h"
#include "base/diagnostics/overloads.h"
#include "base/diagnostics/places.h"
#include "base/diagnostics/projects.h"

namespace slanglens::workspace {
namespace {

struct LaterRule {
    const DiagnosticKind* kind;
    /// Where Slang's history does not date the rule, the last release with which a public project builds such code.
    Release lastWithout;
    bool isOnlyForConstExpr = false;
};

constexpr std::array rules{
    LaterRule{&diag::conflictingUses, {2024, 1}},
    LaterRule{&diag::mutatingThroughSetter, {2024, 1}},
    LaterRule{&diag::importedTwinOfBuiltin, {2025, 5}},
    LaterRule{&diag::systemValueStage, {2025, 24}},
    LaterRule{&diag::meshOutputRead, {2026, 7}},
    LaterRule{&diag::meshOutputUsedAsValue, {2026, 7}},
    LaterRule{&diag::constantFromSpecialization, {2026, 8}},
    LaterRule{&diag::attributeAfterTypedef, {2026, 10}},
    LaterRule{&diag::constantFromSpecialization, {2026, 12}, true},
    LaterRule{&diag::notAssignable, {2026, 12}, true},
};

}  // namespace

bool wasAccepted(const Diagnostic& error, Release release, const std::function<bool()>& isOfConstExpr) {
    return std::ranges::any_of(rules, [&](const LaterRule& rule) {
        return rule.kind == error.kind && release <= rule.lastWithout && (!rule.isOnlyForConstExpr || isOfConstExpr());
    });
}

}  // namespace slanglens::workspace
