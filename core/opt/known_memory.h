// What local memory is known to hold at a point of a forward walk.
#pragma once

#include <vector>

#include "base/hash.h"
#include "ir/inst.h"

namespace slanglens::opt {

/// Equal addresses must be one instruction, as they are after value numbering.
class KnownMemory {
public:
    ir::Inst* valueAt(ir::Inst* address) const;
    void remember(ir::Inst* address, ir::Inst* value);
    /// Forgets all that may overlap the address.
    void forget(ir::Inst* address);

    /// `rollBack` returns to what was known at a `mark`.
    size_t mark() { return lastMark_ = undo_.size(); }
    void rollBack(size_t mark);

private:
    struct Entry {
        ir::Inst* address;
        ir::Inst* value;
    };
    using Entries = std::vector<Entry>;
    Entries& edit(ir::Inst* root);

    HashMap<ir::Inst*, Entries> byRoot_;
    std::vector<std::pair<ir::Inst*, Entries>> undo_;
    size_t lastMark_ = 0;
};

}  // namespace slanglens::opt
