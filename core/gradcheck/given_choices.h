// What a build or a host may choose in another way than the interpreter does. The IR no longer shows it.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "ir/module.h"
#include "sema/decl.h"

namespace slanglens::gradcheck {

struct GivenChoices {
    std::set<std::string> assumptions;
    /// The `__target_switch`es of the function itself and of the written rules, each with the name of its function.
    std::vector<std::pair<SourceRange, Name>> switches;
};

class ChoiceFinder {
public:
    explicit ChoiceFinder(std::span<sema::Module* const> modules);

    /// In all that the function reaches, before any derivative is generated.
    GivenChoices find(ir::Function* function) const;

private:
    /// By the place of the name.
    std::map<std::pair<SegmentId, uint32_t>, sema::Decl*> functions_;
};

}  // namespace slanglens::gradcheck
