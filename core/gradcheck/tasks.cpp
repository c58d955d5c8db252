#include "gradcheck/tasks.h"

#include <algorithm>

#include "autodiff/callees.h"
#include "base/cancellation.h"
#include "base/diagnostics/gradcheck.h"
#include "pipeline/loop_bounds.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

/// A written rule runs other rules only where it asks for a derivative.
std::vector<Function*> reachedBy(Function* rule) {
    std::vector<Function*> differentiated;
    for (const Function* callee : reachableFunctions({&rule, 1})) {
        if (callee->primal != nullptr) differentiated.push_back(callee->primal);
    }
    std::vector<Function*> reached = reachableFunctions(differentiated, true);
    for (Function* callee : reachableFunctions({&rule, 1})) reached.push_back(callee);
    return reached;
}

std::string missingFor(const Statement& statement) {
    if (statement.kind == Statement::Kind::Gradient)
        return fmt::format("buffers '{}' and '{}' among its inputs", statement.subject, statement.holder);
    if (statement.kind == Statement::Kind::Thread) return fmt::format("integer parameter '{}'", statement.subject);
    if (statement.kind == Statement::Kind::Unit)
        return fmt::format("vector '{}' among its parameters and the uniforms", statement.subject);
    return fmt::format("input '{}' that can be in that range", statement.subject);
}

class Planner {
public:
    Planner(Module& module, const SourceManager& sources, Diagnostics& diagnostics)
        : module_(module), sources_(sources), diagnostics_(diagnostics) {}

    std::vector<Task> run() {
        const Derivation mode = module_.roots.front()->derivation;
        Function* root = module_.roots.front()->primal;
        bool reachesForwardRule = false;
        for (Function* function : reachableFunctions({&root, 1}, true)) {
            const auto isWritten = [](const Function* rule) { return rule != nullptr && !rule->isBuiltin; };
            reachesForwardRule |= isWritten(function->forwardRule);
            if (function == root || function->body == nullptr) continue;
            if (isWritten(function->backwardRule)) add(function, Derivation::Backward);
            if (isWritten(function->forwardRule)) add(function, Derivation::Forward);
        }
        if (mode == Derivation::Backward) add(root, mode);
        const bool hasForward = root->forwardRule != nullptr || root->backwardRule == nullptr;
        if (mode == Derivation::Forward || (reachesForwardRule && hasForward)) add(root, Derivation::Forward);
        return std::move(tasks_);
    }

private:
    Statements statementsOf(Function* primal, const Function* rule) {
        Statements found = statementsAbove(sources_, primal->isBuiltin ? SourceRange() : primal->range, diagnostics_);
        for (const Statement& each :
             rule != nullptr ? statementsAbove(sources_, rule->range, diagnostics_) : Statements())
            found.push_back(each);
        if (found.empty()) return found;
        Inputs inputs(module_, primal);
        for (const Statement& statement : found) {
            if (!inputs.state(statement))
                diagnostics_.report(statement.where, diag::statementNamesNothing, primal->name, missingFor(statement));
        }
        return found;
    }

    void add(Function* primal, Derivation mode) {
        checkCancelled();
        Function* rule = mode == Derivation::Forward ? primal->forwardRule : primal->backwardRule;
        const std::vector<Function*> reached =
            rule != nullptr ? reachedBy(rule) : reachableFunctions({&primal, 1}, true);
        Task task{.written = {primal, rule, mode},
                  .derivative = module_.derivative(primal, mode),
                  .reached = {reached.begin(), reached.end()},
                  .marked = markStops(module_, primal, mode),
                  .boundedLoops = {},
                  .statements = statementsOf(primal, rule),
                  .isDeclaredZero = !autodiff::passesDerivatives(primal, mode)};
        for (const auto [function, loop] : pipeline::sweptLoopsOf({&task.derivative, 1}))
            task.boundedLoops.push_back(loop->range);
        module_.roots.insert(module_.roots.end(), {primal, task.derivative});
        if (rule != nullptr) {
            // The rule stands for all of the body, so nothing in that ends a derivative by accident.
            std::erase_if(task.marked.stops, [](const Stop& stop) { return !stop.isExplicit; });
            task.marked.inner.reset();
            if (task.marked.stops.empty() && task.marked.substituted.empty()) task.marked.function = primal;
        } else {
            inherit(task);
        }
        tasks_.push_back(std::move(task));
    }

    /// From the rules that it reaches.
    void inherit(Task& task) {
        const auto [primal, rule, mode] = task.written;
        HashSet<const Function*> intended;
        for (const Task& inner : tasks_) {
            if (inner.written.mode != mode || inner.written.primal == primal) continue;
            if (states(inner.statements, Statement::Kind::Intended)) intended.insert(inner.written.primal);
            for (const Statement& statement : inner.statements) {
                if (statement.kind == Statement::Kind::Gradient) task.statements.push_back(statement);
            }
        }
        if (intended.empty()) return;
        task.cut = markStops(module_, primal, mode, intended);
        // Differentiation removes the marks of the copy that it is given.
        task.cutDerivative = module_.derivative(markStops(module_, primal, mode, intended).function, mode);
        module_.roots.push_back(task.cutDerivative);
    }

    Module& module_;
    const SourceManager& sources_;
    Diagnostics& diagnostics_;
    std::vector<Task> tasks_;
};

}  // namespace

std::vector<Task> planTasks(Module& module, const SourceManager& sources, Diagnostics& diagnostics) {
    return Planner(module, sources, diagnostics).run();
}

}  // namespace slanglens::gradcheck
