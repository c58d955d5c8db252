// Turns the source's names into identifiers that are valid and unique in a target.
#pragma once

#include <string>
#include <string_view>

#include "base/hash.h"

namespace slanglens::emit {

class NameScope {
public:
    /// Its names differ from those that `outer` has so far.
    explicit NameScope(const NameScope* outer = nullptr) : outer_(outer) {}

    /// Takes words that spaces separate.
    void reserve(std::string_view words);
    /// As near to `wanted` as is free: `Lobe.eval<float>` gives `Lobe_eval_float`.
    std::string claim(std::string_view wanted);
    bool isTaken(const std::string& name) const;

private:
    const NameScope* outer_;
    HashSet<std::string> taken_;
    HashMap<std::string, int> lastSuffix_;
};

}  // namespace slanglens::emit
