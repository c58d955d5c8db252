// Evaluates Slang expressions at a spot of a run. A path such as `ray.origin.x` is read from the recording. Anything
// else is compiled, with a parameter for each path in it, and runs on copies: it never changes the program.
#pragma once

#include "eval/compile.h"
#include "server/dap/surroundings.h"

namespace slanglens::server::dap {

struct Computed {
    eval::Value value;
    std::string type;
};
/// A part of the program's state, or else something new.
using Result = std::variant<debug::Value, Computed>;

/// Each of these throws `Refusal` with the reason why it could not.
class Watches {
public:
    explicit Watches(Debuggee& debuggee);
    ~Watches();

    Result evaluate(const std::string& text, Spot spot);
    /// For an expression that must be a path.
    debug::Value placeOf(const std::string& text, Spot spot);
    /// One that names a gradient does not hold in a forward sweep.
    bool holds(const std::string& condition, Spot spot);
    /// The scalars to give `target` for what the user typed: an expression, or numbers as `textOf` shows them.
    interp::Values valueFor(const debug::Value& target, const std::string& text, Spot spot);
    std::string textOf(const Result& result, size_t width = 120);

private:
    struct Operand;
    struct Program;

    std::optional<int64_t> indexOf(const std::string& text, Spot spot);
    interp::Values scalarsOf(const Result& result);
    /// The text, with the name of a new operand for each path.
    std::string withOperands(const Phrase& phrase, Scope& scope, Spot spot, std::vector<Operand>& operands);
    Computed compute(const Phrase& phrase, Scope& scope, Spot spot);
    std::unique_ptr<Program> compile(const std::string& text, const std::vector<Operand>& operands, sema::Decl* scope,
                                     Scope& variables);
    void takeOverStatics(Program& program, Scope& variables) const;
    Computed run(const Program& program, const std::vector<Operand>& operands, Spot spot);

    Debuggee& debuggee_;
    debug::Recording& recording_;
    std::optional<eval::Compiler> compiler_;
    std::map<const ir::SourceFunction*, Surroundings> surroundings_;
    /// By scope, and by text with the operands' types. A condition is compiled once for all its hits.
    std::map<std::pair<sema::Decl*, std::string>, std::unique_ptr<Program>> programs_;
};

}  // namespace slanglens::server::dap
