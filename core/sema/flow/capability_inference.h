// What a function needs, from its uses and those of all that it calls, and which chain of calls is to blame.
#pragma once

#include <functional>
#include <string>

#include "base/hash.h"
#include "sema/flow/capability_uses.h"

namespace slanglens::sema::flow {

class CapabilityInference {
public:
    enum class Detail : uint8_t { Places, Features };
    using Uses = std::vector<CapabilityUse>;
    using Chain = std::vector<const CapabilityUse*>;
    using Test = std::function<bool(const CapabilitySet&)>;

    /// With a `home`, no body of another module is checked for it.
    explicit CapabilityInference(Detail detail, const Module* home = nullptr) : detail_(detail), home_(home) {}

    CapabilitySet of(const CapabilityUse& use);
    /// A use that conflicts with those before it is left out, since that is reported by itself.
    CapabilitySet of(const Uses& uses);
    /// Where a case of the switch is chosen.
    static Places placesOf(const CapabilityUse& choice, const CapabilityUse::Case& branch);
    /// From the first use that `fails` down to the built-in, declaration or statement that is the cause.
    Chain blame(const Uses& uses, const Test& fails);

private:
    const Uses* usesInside(const CapabilityUse& use) const;
    CapabilitySet ofSwitch(const CapabilityUse& choice);

    Detail detail_;
    const Module* home_;
    HashMap<Decl*, CapabilitySet> known_;
    size_t depth_ = 0;
};

/// As a message names it.
std::string describe(const CapabilityUse& use);
void noteChain(Diagnostic& diagnostic, const CapabilityInference::Chain& chain);

}  // namespace slanglens::sema::flow
