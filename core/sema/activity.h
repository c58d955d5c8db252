// Which variables of a differentiable function carry a derivative, for the editor.
#pragma once

#include <string>
#include <vector>

#include "sema/decl.h"

namespace slanglens::sema {

/// A local or a parameter at one place where it is declared, read or written.
struct VariableActivity {
    /// Of its name.
    SourceRange range;
    Decl* variable = nullptr;
    bool isActive = false;
    /// The parameters, `this`, and calls such as `load()`, whose derivatives reach this value.
    std::vector<std::string> inputs;
    /// The `out` parameters, `this`, `the result`, and calls, that its derivative reaches.
    std::vector<std::string> outputs;
    /// For one that is not active, a clause such as `its type has no derivative`.
    std::string whyZero;
};

/// Empty unless the function is marked differentiable and its body has no errors.
std::vector<VariableActivity> activityOf(Decl* function);
/// Whether it is a tensor or the like, or holds one: it has no differential, but its loads and stores have rules that
/// keep gradients in its memory.
bool keepsGradients(Decl* site, Type type);

}  // namespace slanglens::sema
