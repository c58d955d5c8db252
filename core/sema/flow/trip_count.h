// Counts a loop's trips by running its counter, for the loops whose count has no formula.
#pragma once

#include <optional>
#include <vector>

#include "base/hash.h"
#include "sema/flow/value_graph.h"

namespace slanglens::sema::flow {

/// Where a body writes each of its variables, declarations included.
class Writes {
public:
    explicit Writes(const ValueGraph& graph);
    size_t count(const Decl* variable) const { return placesOf(variable).size(); }
    size_t countWithin(const Decl* variable, SourceRange range) const;
    /// The value in its declaration, or null.
    const Expr* initialValueOf(const Decl* variable) const;

private:
    std::span<const uint32_t> placesOf(const Decl* variable) const;

    HashMap<const Decl*, std::vector<uint32_t>> places_;
    HashMap<const Decl*, const Expr*> initialValues_;
};

/// Of a loop whose test reads constants and one variable, which each trip changes once by constants alone.
/// `initializer` is the statement before the first `;` of a `for`, or null.
std::optional<int64_t> runCounter(Program& program, const Writes& writes, const Stmt& loop, const Stmt* initializer);

}  // namespace slanglens::sema::flow
