// Checking what a declaration uses against its `[require]`, its stage, and what it extends and implements.
#pragma once

#include <optional>
#include <vector>

#include "base/diagnostic.h"
#include "sema/program.h"

namespace slanglens::sema::flow {

/// Gathers the declarations of a module that need a look, since few do.
class CapabilityCheck {
public:
    explicit CapabilityCheck(Module& module);
    /// Takes each declaration outside bodies, parents first.
    void visit(Decl* decl);
    void finish(Diagnostics& diagnostics);

private:
    Module& module_;
    bool hasRequirements_ = false;
    std::vector<Decl*> functions_;
    std::vector<Decl*> conformers_;
};

/// Reports what the entry point reaches that its stage lacks on the target or, without one, on all targets.
void checkEntryPoint(Decl* function, Stage stage, std::optional<Target> target, Diagnostics& diagnostics);
/// Such an error stops only the compiling of its own entry point.
bool isAboutEntryPoint(const Diagnostic& diagnostic);

}  // namespace slanglens::sema::flow
