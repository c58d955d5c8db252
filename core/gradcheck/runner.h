// Runs a function and its two derivatives at a point.
#pragma once

#include <optional>

#include "gradcheck/group.h"

namespace slanglens::gradcheck {

/// A function with the derivatives to check. Either may be null.
struct Subject {
    ir::Function* primal = nullptr;
    ir::Function* forward = nullptr;
    ir::Function* backward = nullptr;
    /// The backward derivative is not generated.
    bool isWrittenRule = false;
    /// The primal runs before each run of the backward derivative.
    bool isPrimalFirst = false;
    /// The loops whose `[MaxIters]` a derivative counts on. Any other may run on.
    std::vector<SourceRange> boundedLoops = {};
    Group group = {};
    const Given* given = nullptr;
};

/// A number for each scalar that a function takes or gives: its value, its tangent or its adjoint.
struct State {
    std::vector<Numbers> arguments;
    Numbers result;
    std::map<std::string, Numbers> memory;
    /// Each byte address buffer again, taken as signed integers.
    std::map<std::string, Numbers> words = {};
};

/// A run gives nothing when the interpreter stops it. `problem` says why the first was.
class Runner {
public:
    Runner(ir::Module& module, const Subject& subject, const Inputs& inputs);

    std::optional<State> values(const Point& point);
    /// The outputs' values and tangents, for these tangents of the arguments.
    std::optional<std::pair<State, State>> forward(const Point& point, const std::vector<Numbers>& tangents);
    /// The arguments' adjoints and the memory afterwards, for these adjoints of the outputs.
    std::optional<State> backward(const Point& point, const State& adjoints);

    /// As `interp::Call::poisonsSharedMemory`.
    bool poisonsSharedMemory = false;
    interp::Observer* observer = nullptr;
    /// The first time that one of `Subject::boundedLoops` ran past its bound, which stops the run.
    std::optional<Diagnostic> overrun;
    /// For each buffer, the indices at which the last run found no element.
    std::map<std::string, std::vector<uint64_t>> missingIndices;
    std::string problem;
    /// The first race in a derivative, which does not stop the run. One in the function itself does.
    std::string race;
    size_t runs = 0;
    /// With one for each number that is copied in.
    uint64_t steps = 0;
    size_t stoppedRuns = 0;
    /// Those that reached the limit of steps, which take long.
    size_t endlessRuns = 0;

private:
    /// `argumentsFor` gets a thread's own arguments of the function, and its share of the adjoints.
    using ArgumentsFor = std::function<std::vector<Numbers>(std::vector<Numbers>, double)>;
    std::optional<interp::CallResult> call(ir::Function* function, const Point& point,
                                           const ArgumentsFor& argumentsFor);
    State memoryOf(const interp::CallResult& result, const ir::Function* function);
    /// What the interpreter calls this memory when it runs the function.
    std::string nameIn(const ir::Function* function, const std::string& memory) const;
    /// In the order of the type's differential.
    Numbers spread(const ir::Type* type, const std::vector<Leaf>& leaves, const Numbers& numbers) const;
    Numbers paired(size_t parameter, Numbers value, const Numbers& derivatives) const;

    ir::Module& module_;
    Subject subject_;
    const Inputs& inputs_;
    std::map<const ir::Function*, interp::Callable> callables_;
    uint64_t longestRun_ = 0;
};

}  // namespace slanglens::gradcheck
