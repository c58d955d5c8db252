// An expression's value and gradient, with the inputs that its `where` and a user's flags give.
#pragma once

#include "eval/compile.h"
#include "gradcheck/gradcheck.h"
#include "server/run/arguments.h"

namespace slanglens::server {

struct ExpressionInputs {
    /// Those of flags. They go before `where`.
    std::vector<Argument> arguments;
    /// Where the paths in `where` start from.
    std::string folder;
    /// Unless it is empty, `where` can name no file outside it.
    std::string workspace;

    /// For the examples of a file. One that is in no workspace may read its own folder.
    static ExpressionInputs ofExamples(const std::string& path, const std::string& workspace);

    /// The names that the flags give, for `eval::Expression`.
    std::vector<eval::Local> locals() const;
    eval::FileBinder fileBinder() const;
    /// Also gives stand-ins for the textures that are used. Returns false when it reported an error. Throws
    /// `DataError` for a flag that does not fit.
    bool bind(std::span<const eval::Given> given, const ShaderInputs& inputs, interp::Bindings& bindings,
              Diagnostics& diagnostics) const;
    /// The same for a gradient check or a plot, where a texture has no stand-in.
    gradcheck::ExampleBinder binder() const;
};

/// Those in the lists have names.
struct Evaluation {
    eval::Value value;
    /// The variables that the expression wrote.
    std::vector<eval::Value> outputs;
    /// Of parameters, and of tensors that hold their own.
    std::vector<eval::Value> gradients;
    /// The other buffers that it or its derivative wrote.
    std::vector<eval::Value> buffers;
    bool hasGradient = false;
    /// What the derivative started from.
    interp::Bindings gradientStart;
    std::optional<eval::Value> expected;
    std::optional<double> tolerance;
};

struct EvaluationOptions {
    ExpressionInputs inputs;
    eval::Gradient gradient = eval::Gradient::Unwanted;
    uint64_t steps = eval::exampleSteps;
    /// The one that an example is above.
    const sema::Decl* function = nullptr;
};

/// Nothing, after an error.
std::optional<Evaluation> evaluateExpression(eval::Compiler& compiler, const eval::Expression& expression,
                                             const EvaluationOptions& options, Transcript& transcript);

/// Reports where the value is not the expected one. Floats agree within 0.1%, unless a tolerance is written.
void compareWithExpected(const eval::Expression& expression, const Evaluation& evaluation, Diagnostics& diagnostics);

}  // namespace slanglens::server
