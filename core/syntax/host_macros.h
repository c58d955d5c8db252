// Macros that no setting defines, but that the project's host program or build does.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/hash.h"
#include "base/name.h"

namespace slanglens::syntax {

struct HostMacro {
    /// One that ends in `_` stands for every name that starts so.
    Name name;
    /// Unset when the host computes it.
    std::optional<std::string> value;
    /// `path:line`.
    std::string origin;
    /// The command or call that compiles this very file defines it. Otherwise it is supplied only where code cannot
    /// do without it, since it may be optional, or meant for another file.
    bool isCertain = false;
    /// Some shader declares the name, so in code it may mean that.
    bool isAlsoDeclared = false;
    /// Another command or call gives it another value.
    bool varies = false;
    bool operator==(const HostMacro&) const = default;
};

struct HostMacroTable {
    HashMap<Name, HostMacro> byName;
    std::vector<HostMacro> prefixes;
    bool operator==(const HostMacroTable&) const = default;
};

/// Those that apply to one file.
struct HostMacros {
    std::shared_ptr<const HostMacroTable> ofProject;
    /// These come first.
    std::vector<HostMacro> own;
    bool operator==(const HostMacros&) const = default;

    const HostMacro* find(Name name) const {
        for (const HostMacro& macro : own) {
            if (macro.name == name) return &macro;
        }
        if (const auto found = ofProject->byName.find(name); found != ofProject->byName.end()) return &found->second;
        for (const HostMacro& macro : ofProject->prefixes) {
            if (name.text().starts_with(macro.name.text())) return &macro;
        }
        return nullptr;
    }
};

}  // namespace slanglens::syntax
