#include "lower/body/unset_interfaces.h"

#include <algorithm>

#include "base/diagnostics/target_rules.h"

namespace slanglens::lower {
namespace {

class Search {
public:
    explicit Search(const ir::Inst* variable) : variable_(variable) {}

    /// Gives whether the variable may be unset at the region's end. One that control leaves counts as set.
    bool walk(const ir::Region* region, bool isUnset) {
        for (const ir::Inst* inst : *region) {
            if (ir::isProbe(inst->op)) continue;
            if (inst == variable_) isUnset = true;
            if (isUnset && std::ranges::find(inst->operands(), variable_) != inst->operands().end()) {
                if (inst->op != ir::Op::Store && inst->op != ir::Op::Call && use == nullptr) use = inst;
                isUnset = false;
            }
            if (inst->op == ir::Op::Break && isUnset) leftUnset_.insert(inst->target);
            if (ir::effectOf(inst->op) == ir::Effect::Exit) return false;
            if (!inst->regions.empty()) isUnset = walkControl(inst, isUnset);
        }
        return isUnset;
    }

    const ir::Inst* use = nullptr;

private:
    bool walkControl(const ir::Inst* control, bool isUnset) {
        const auto isDefault = [](const ir::Region* region) { return region->isDefault; };
        bool after = control->op == ir::Op::Switch && isUnset && std::ranges::none_of(control->regions, isDefault);
        if (control->op == ir::Op::Loop) {
            walk(control->regions[0], isUnset);
        } else {
            for (const ir::Region* region : control->regions) after = walk(region, isUnset) || after;
        }
        return after || leftUnset_.contains(control);
    }

    const ir::Inst* variable_;
    HashSet<const ir::Inst*> leftUnset_;
};

}  // namespace

void reportUnsetInterfaces(Context& context, const ir::Function* function, const std::vector<ir::Inst*>& variables) {
    for (const ir::Inst* variable : variables) {
        Search search(variable);
        search.walk(function->body, false);
        if (search.use != nullptr)
            context.diagnostics.report(search.use->range, diag::interfaceMayBeUnset, variable->name);
    }
}

}  // namespace slanglens::lower
