// The counter of a `for` loop.
#pragma once

#include <optional>

#include "sema/tree.h"

namespace slanglens::sema::flow {

struct Start {
    const Decl* counter = nullptr;
    const Expr* value = nullptr;
};

/// From `int i = 0` or `i = 0`.
Start startOf(const Stmt& initializer);
/// From `i++`, `i -= 2` and so on.
std::optional<int64_t> strideOf(Decl* site, const Expr* step, const Decl* counter);

}  // namespace slanglens::sema::flow
