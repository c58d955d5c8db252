#include "ir/source_map.h"

#include <algorithm>

namespace slanglens::ir {

bool hasProbes(const Function* function) {
    return function->body != nullptr &&
           std::ranges::any_of(instsOfBody(function->body), [](const Inst* inst) { return isProbe(inst->op); });
}

void removeProbes(Function* function) {
    for (Inst* inst : allInsts(function->body)) {
        if (isProbe(inst->op)) inst->remove();
    }
}

}  // namespace slanglens::ir
