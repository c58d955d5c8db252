// The passes of a target as data, and the one runner of them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "emit/emit.h"
#include "ir/verifier.h"

namespace slanglens::emit {

/// What a pass works on.
struct Job {
    ir::Module& module;
    const Options& options;
    Diagnostics& diagnostics;
};

struct Pass {
    /// For the verifier's messages, and for its test `tests/passes/NAME.ir`. Targets that give one pass different
    /// settings give it the same name.
    std::string_view name;
    void (*run)(const Job& job);
    /// How it leaves the address spaces of pointer arguments. Unset when it leaves them as they were.
    std::optional<ir::Spaces> spaces;
};

/// A pass in a target's list.
struct Step {
    Step(Pass what, std::string_view why) : pass(what), reason(why) {}

    Pass pass;
    /// Why the target needs it, and why here.
    std::string_view reason;
};
using Steps = std::vector<Step>;

/// Stops after a pass that reports an error, and then returns false. With `SLANGLENS_VERIFY` it verifies after each.
bool runPasses(std::span<const Step> steps, const Job& job);

/// Makes a Pass's `run` of a function that takes the module, or the module and the diagnostics.
template <auto function>
void plainly(const Job& job) {
    if constexpr (std::is_invocable_v<decltype(function), ir::Module&>)
        function(job.module);
    else
        function(job.module, job.diagnostics);
}

/// The passes that several targets run with the same settings. `legalize` describes each.
namespace passes {
extern const Pass anyImageFormats;
extern const Pass vulkanVaryings;
extern const Pass splitVaryings;
extern const Pass interpolants;
extern const Pass queryObjects;
extern const Pass taskPayloads;
extern const Pass pointerArgumentsByRoot;
extern const Pass floatAtomics;
extern const Pass byteAccess;
extern const Pass emptyTypes;
extern const Pass transcendentalDoubles;
extern const Pass bitCounts;
extern const Pass exits;
extern const Pass unusedGlobals;
}  // namespace passes

}  // namespace slanglens::emit
