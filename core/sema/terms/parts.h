// Questions about all the parts of a term.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sema/terms/walk_memo.h"

namespace slanglens::sema {

inline constexpr uint16_t termDepthLimit = 256;
inline constexpr int64_t writtenSizeLimit = 20'000;

/// Whether it takes more than `writtenSizeLimit` names and numbers to write the term. `Pair<T, T>` doubles that with
/// each level, so the depth alone does not bound the work on a term.
bool isTooLongToWrite(const Term* term);

/// Whether the term, or a part of it, names a generic parameter and passes the test.
template <typename Test>
bool anyGenericPart(const Term* term, const Test& test) {
    WalkMemo<bool> memo;
    const auto search = [&](const auto& self, const Term* part) -> bool {
        if (!part->hasParameters) return false;
        return test(part) || memo.get(part, [&] {
            return std::ranges::any_of(part->arguments, [&](const Term* inner) { return self(self, inner); });
        });
    };
    return search(search, term);
}

}  // namespace slanglens::sema
