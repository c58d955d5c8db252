#include "gradcheck/nudge.h"

#include <bit>
#include <cmath>

namespace slanglens::gradcheck {

void Nudge::observe(const ir::Inst* inst, const interp::ValueOf& valueOf) {
    if (inst != choice_.value) return;
    const std::span<int64_t> cells = valueOf(inst);
    for (size_t i = 0; i < cells.size(); ++i) {
        if (choice_.operand != nullptr && valueOf(choice_.operand)[i] != cells[i]) continue;
        // It passes zero, so that a value which is only compared with a bound shows too. Components move by different
        // amounts, which cannot cancel.
        const auto number = std::bit_cast<double>(cells[i]);
        const double change = (1 + std::abs(number)) * (1.25 + 1 / static_cast<double>(3 + i));
        cells[i] = std::bit_cast<int64_t>(isUpward_ ? number + change : number - change);
    }
}

}  // namespace slanglens::gradcheck
