// Compares derivatives, written and generated, with central differences in double precision.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "gradcheck/reproduction.h"
#include "pipeline/views.h"

namespace slanglens::interp {
struct Input;
struct Bindings;
}  // namespace slanglens::interp

namespace slanglens::eval {
struct Given;
}

namespace slanglens::gradcheck {

/// Binds those of a function's inputs for which the user has values. What it throws ends the check.
using Supplier = std::function<void(std::span<const interp::Input>, interp::Bindings&)>;

/// Binds what an example's `where` gives, and returns false when it reported an error. An empty one reads no file.
using ExampleBinder =
    std::function<bool(std::span<const eval::Given>, std::span<const interp::Input>, interp::Bindings&, Diagnostics&)>;

struct Options {
    uint64_t seed = 1;
    /// The arguments' numbers in order, in place of seeded points: `0.5, float3(1, 2, 3)`.
    std::string at;
    Supplier supply = {};
    /// Also try each example and points near it, unless there is an `at` or a `supply`.
    bool triesExamples = true;
    ExampleBinder bindExample = {};
};

/// A function has the last of those that its derivatives and the rules that they reach have.
enum class Verdict : uint8_t {
    Passed,
    Skipped,  ///< it differs from calculus on purpose, or has nothing to compare
    Unchecked,
    Failed,
};

struct FunctionResult {
    /// Of each instance that was checked.
    std::string name;
    SourceRange range;
    Verdict verdict = Verdict::Skipped;
    std::vector<std::string> assumptions = {};
    /// Its value or its gradient can be a NaN or an infinity as it ships. Only at a stated point does that fail it.
    bool mayNotBeFinite = false;
};

/// How many functions have each verdict.
struct Tally {
    std::array<size_t, 4> counts{};
    /// Of any verdict.
    size_t notFinite = 0;

    void add(const FunctionResult& function);
    size_t& operator[](Verdict verdict) { return counts.at(static_cast<size_t>(verdict)); }
    size_t operator[](Verdict verdict) const { return counts.at(static_cast<size_t>(verdict)); }
    /// One line: `3 passed, 1 failed`.
    std::string verdicts() const;
    /// That, and how many can give a NaN or an infinity.
    std::string summary() const;
};

struct Result {
    /// Errors for wrong derivatives, warnings for what is unchecked, and notes for what was skipped.
    Diagnostics diagnostics;
    std::vector<FunctionResult> functions;
    /// For the wrong gradients and the NaNs whose inputs can be written as a call.
    std::vector<Reproduction> reproductions;

    /// Null when it has none.
    const Reproduction* reproductionOf(const Diagnostic& diagnostic) const;
    Tally tally() const;
    std::string summary() const { return tally().summary(); }
};

/// Checks the selected function, or with none every differentiable function of the file, and the rules they reach.
Result check(workspace::Workspace& workspace, const pipeline::Selection& selection, const Options& options);

}  // namespace slanglens::gradcheck
