// From a checked expression to IR.
#pragma once

#include "eval/expression.h"
#include "eval/run.h"
#include "pipeline/own_roots.h"

namespace slanglens::eval {

enum class Gradient : uint8_t { Unwanted, IfAny, Required };

/// As lowered: `pipeline::finish`, or the like, comes next. It does not refer to its expression.
struct Compiled {
    std::unique_ptr<ir::Module> module;
    /// Returns the value. Its parameters are the expression's locals in their order, then the variables of `where` and
    /// the undeclared names of `out` arguments. It is the first root, and has the compute stage and one thread.
    ir::Function* value = nullptr;
    /// Null without a gradient. It is the same up to the call, for which it runs the derivative with an adjoint of
    /// ones. It returns a struct with a field for each differentiable parameter, and is the second root.
    ir::Function* gradient = nullptr;
    /// With a gradient: the call in `value`, and the mode. Only a function with no reverse mode takes forward mode.
    ir::Inst* call = nullptr;
    ir::Derivation mode = ir::Derivation::None;
    /// For `bindGiven`.
    std::vector<Given> given;
};

/// A file with its imports, checked once for any number of expressions. It is valid until the workspace changes.
class Compiler {
public:
    /// Of the selection, only the path and the settings count.
    Compiler(workspace::Workspace& workspace, const pipeline::Selection& selection, Diagnostics& diagnostics);

    /// Null when the file cannot be read, or the settings have an error.
    sema::Module* module() const { return roots_.module(); }
    /// What each expression is lowered with, for options to be set.
    lower::Request& request() { return roots_.request; }
    const pipeline::OwnRoots& roots() const { return roots_; }

    /// Reports the expression's own diagnostics too, and gives nothing after an error. The gradient is that of
    /// `chosen`, or else of `expression.callOf(function)`.
    std::optional<Compiled> compile(const Expression& expression, Gradient gradient, Diagnostics& diagnostics,
                                    const sema::Decl* function = nullptr, const sema::Expr* chosen = nullptr);
    /// Its value is a tuple of the expected value and, if that is written, the tolerance.
    std::optional<Compiled> compileExpected(const Expression& expression, Diagnostics& diagnostics);

private:
    std::optional<Compiled> lower(const Expression& expression, const sema::Expr* value, bool isDifferentiable,
                                  Diagnostics& diagnostics);
    bool findGiven(const Expression& expression, Compiled& compiled, Diagnostics& diagnostics);

    pipeline::OwnRoots roots_;
};

/// A further root that is like `value` up to the call, and then returns a struct of its arguments but the `out` ones.
/// A last field says whether the call was reached.
ir::Function* addArgumentsForm(Compiled& compiled);

}  // namespace slanglens::eval
