// What a declaration says that it requires, and what its body names that requires something.
#pragma once

#include <optional>
#include <vector>

#include "base/diagnostic.h"
#include "sema/body.h"
#include "sema/flow/capability_set.h"

namespace slanglens::sema::flow {

/// A call, a type, `discard`, or a switch on targets or stages.
struct CapabilityUse {
    struct Case {
        /// Null for `default`.
        const CapabilitySet* label = nullptr;
        SourceRange range;
        std::vector<CapabilityUse> uses;
    };

    /// Null for a switch, and for a function whose needs follow from its body.
    const CapabilitySet* set = nullptr;
    /// Null for a statement.
    Decl* decl = nullptr;
    SourceRange range;
    std::vector<Case> cases;
};

/// The `module` declaration, if it has a `[require]`.
const syntax::Decl* moduleRequirementsOf(const Module& module);
/// What the declaration's own attributes say, if it has any. It reports what is wrong with them to `diagnostics`.
std::optional<CapabilitySet> writtenOn(const syntax::Decl* decl, Diagnostics* diagnostics = nullptr);
/// With the features that its parents and its module ask for. Without attributes of its own, it is what they say.
std::optional<CapabilitySet> declaredFor(const Decl* decl);
/// Only what is public is. Anything else needs what it declares and what it uses.
bool isHeldToDeclaration(Decl* decl);

/// Each once, in order. As in slangc, the bodies of accessors and the initializers outside bodies do not count.
std::vector<CapabilityUse> capabilityUsesOf(const Body& body);
/// Those of the type and its arguments. A generic type's own counts only in the signature of an entry point.
void addTypeUses(Type type, SourceRange range, bool withGenerics, Arena& arena, std::vector<CapabilityUse>& uses);

}  // namespace slanglens::sema::flow
