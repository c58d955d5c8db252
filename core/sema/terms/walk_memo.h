// What one walk over a term has found for its parts.
#pragma once

#include "base/hash.h"
#include "sema/term.h"

namespace slanglens::sema {

/// Terms share their parts: `T.A` holds both `T` and a witness that holds `T`, so a walk that forgot what it had seen
/// would take twice as long for each further `.A`. Shallow terms are nearly all there are, and need no table.
template <typename Result>
class WalkMemo {
public:
    template <typename Compute>
    Result get(const Term* term, const Compute& compute) {
        constexpr uint16_t shallowDepth = 6;
        if (term->depth <= shallowDepth) return compute();
        if (const auto found = known_.find(term); found != known_.end()) return found->second;
        const Result result = compute();
        return known_[term] = result;
    }

private:
    HashMap<const Term*, Result> known_;
};

}  // namespace slanglens::sema
