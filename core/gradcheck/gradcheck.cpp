// Each written rule is checked by itself, innermost first, so the blame for a wrong gradient falls on its cause.
#include "gradcheck/gradcheck.h"

#include <algorithm>
#include <set>

#include "autodiff/differentiate.h"
#include "base/diagnostics/gradcheck.h"
#include "gradcheck/compare.h"
#include "gradcheck/functions.h"
#include "gradcheck/stops.h"
#include "gradcheck/tangents.h"
#include "opt/index_in_memory.h"
#include "pipeline/compile.h"
#include "sema/header.h"

namespace slanglens::gradcheck {

using ir::Derivation;

namespace {

constexpr std::string_view intendedMark = "gradcheck: intended";

const char* nameOf(Derivation mode) { return mode == Derivation::Forward ? "forward" : "backward"; }
std::string shown(double number) { return fmt::format("{:.6g}", number); }

/// Whether the mark is on the function's first line, or among the comments and attributes above it.
bool isMarkedIntended(const SourceManager& sources, const ir::Function* function) {
    const FileRange range = function->range.valid() ? sources.resolve(function->range) : FileRange();
    if (!range.valid()) return false;
    const SourceFile& file = sources.file(range.file);
    const uint32_t first = file.lineColumn(range.begin).line;
    for (uint32_t line = first + 1; line-- > 0;) {
        const std::string_view text = file.lineText(line);
        const size_t start = text.find_first_not_of(" \t");
        const bool isAttribute =
            start != std::string_view::npos && text[start] == '[' && text.find_first_of("{;") == std::string_view::npos;
        if (line < first && !isAttribute && (start == std::string_view::npos || text[start] != '/')) return false;
        if (text.find(intendedMark) != std::string_view::npos) return true;
    }
    return false;
}

/// A written rule runs other rules only where it asks for a derivative.
std::vector<ir::Function*> reachedBy(ir::Function* rule) {
    std::vector<ir::Function*> differentiated;
    for (const ir::Function* callee : ir::reachableFunctions({&rule, 1})) {
        if (callee->primal != nullptr) differentiated.push_back(callee->primal);
    }
    std::vector<ir::Function*> reached = ir::reachableFunctions(differentiated, true);
    for (ir::Function* callee : ir::reachableFunctions({&rule, 1})) reached.push_back(callee);
    return reached;
}

/// One derivative of one function.
struct Task {
    ir::Function* primal = nullptr;
    Derivation mode = Derivation::Backward;
    /// Null when it is generated.
    const ir::Function* rule = nullptr;
    ir::Function* derivative = nullptr;
    /// All that it can run.
    std::vector<ir::Function*> reached;
    std::optional<Stop> stop;
};

enum class Verdict : uint8_t { Skipped, Passed, Failed };

class FunctionCheck {
public:
    FunctionCheck(ir::Module& module, const SourceManager& sources, const Options& options, Diagnostics& diagnostics)
        : module_(module),
          sources_(sources),
          options_(options),
          diagnostics_(diagnostics),
          mode_(module.roots.front()->derivation),
          function_(module.roots.front()->primal) {}

    Verdict run() {
        if (!options_.at.empty() && !readPoint()) return Verdict::Failed;
        plan();
        Diagnostics problems;
        if (!autodiff::differentiate(module_, problems)) {
            skip(function_, problems.items().front().message);
            return Verdict::Skipped;
        }
        opt::hoistArrayFields(module_);
        Verdict verdict = Verdict::Skipped;
        for (const Task& task : tasks_) {
            const Verdict one = runTask(task);
            if (task.primal == function_ || one == Verdict::Failed) verdict = std::max(verdict, one);
        }
        return verdict;
    }

private:
    bool readPoint() {
        at_ = numbersIn(options_.at);
        const Inputs inputs(module_, function_);
        std::string names;
        for (const Leaf* leaf : inputs.given()) names += (names.empty() ? "" : ", ") + leaf->name;
        if (at_->size() == inputs.given().size()) return true;
        diagnostics_.report(function_->range, diag::badCheckPoint, function_->name, inputs.given().size(), names,
                            at_->size());
        return false;
    }

    void addTask(ir::Function* primal, Derivation mode) {
        ir::Function* rule = mode == Derivation::Forward ? primal->forwardRule : primal->backwardRule;
        tasks_.push_back({primal, mode, rule, module_.derivative(primal, mode),
                          rule != nullptr ? reachedBy(rule) : ir::reachableFunctions({&primal, 1}, true),
                          rule != nullptr ? std::nullopt : findStop(module_, primal, mode)});
        module_.roots.insert(module_.roots.end(), {primal, tasks_.back().derivative});
    }

    void plan() {
        bool reachesForwardRule = false;
        for (ir::Function* function : ir::reachableFunctions({&function_, 1}, true)) {
            const auto isWritten = [](const ir::Function* rule) { return rule != nullptr && !rule->isBuiltin; };
            reachesForwardRule |= isWritten(function->forwardRule);
            if (function == function_ || function->body == nullptr) continue;
            if (isWritten(function->backwardRule)) addTask(function, Derivation::Backward);
            if (isWritten(function->forwardRule)) addTask(function, Derivation::Forward);
        }
        if (mode_ == Derivation::Backward) addTask(function_, mode_);
        const bool hasForward = function_->forwardRule != nullptr || function_->backwardRule == nullptr;
        if (mode_ == Derivation::Forward || (reachesForwardRule && hasForward)) addTask(function_, Derivation::Forward);
    }

    void skip(const ir::Function* function, const std::string& reason, SourceRange cause = {}) {
        Diagnostic& note = diagnostics_.report(function->range, diag::gradientNotChecked, function->name, reason);
        if (cause.valid()) note.note(cause, "the derivative ends here");
    }

    /// Those of the rules that the task runs.
    static std::vector<const Task*> reachedAmong(const Task& task, std::vector<const Task*> rules) {
        std::erase_if(rules, [&](const Task* inner) {
            const bool isUsed = task.rule != nullptr || inner->mode == task.mode;
            return !isUsed || inner->primal == task.primal ||
                   std::find(task.reached.begin(), task.reached.end(), inner->rule) == task.reached.end();
        });
        return rules;
    }

    Verdict runTask(const Task& task) {
        if (task.rule != nullptr &&
            (isMarkedIntended(sources_, task.rule) || isMarkedIntended(sources_, task.primal))) {
            skip(task.primal, fmt::format("its {} derivative is marked as intended", nameOf(task.mode)));
            excused_.push_back(&task);
            return Verdict::Skipped;
        }
        Subject subject{task.primal};
        (task.mode == Derivation::Forward ? subject.forward : subject.backward) = task.derivative;
        subject.isWrittenRule = task.rule != nullptr && task.mode == Derivation::Backward;
        Comparison comparison = compare(module_, subject, options_.seed, task.primal == function_ ? at_ : std::nullopt);
        const bool isUnsure = comparison.count == 0 || comparison.overwritesInput;
        if (comparison.count == 0 && !comparison.needsCaller) comparison = withOtherRule(task, std::move(comparison));
        if (comparison.mismatch) return explain(task, *comparison.mismatch);
        if (task.rule != nullptr && isUnsure) (comparison.needsCaller ? deferred_ : excused_).push_back(&task);
        if (comparison.count > 0) return Verdict::Passed;
        if (comparison.needsCaller && task.stop) {
            skip(task.primal, "differences do not apply, since its derivative " + task.stop->reason, task.stop->range);
            return Verdict::Skipped;
        }
        skip(task.primal, (task.mode != mode_ ? "in forward mode, " : "") + comparison.obstacle);
        return Verdict::Skipped;
    }

    /// Where differences have nothing to move, a written backward derivative may still be held to the forward one.
    Comparison withOtherRule(const Task& task, Comparison failed) {
        const auto other = std::find_if(tasks_.begin(), tasks_.end(), [&](const Task& each) {
            return each.primal == task.primal && each.mode == Derivation::Forward && each.rule != nullptr;
        });
        if (task.rule == nullptr || task.mode != Derivation::Backward || other == tasks_.end()) return failed;
        Comparison comparison = compareRules(module_, {task.primal, other->derivative, task.derivative}, options_.seed);
        return comparison.count > 0 ? comparison : failed;
    }

    Verdict explain(const Task& task, const Mismatch& mismatch) {
        const std::vector<const Task*> culprits = reachedAmong(task, wrong_);
        if (!culprits.empty()) {
            // One error for one fault: a caller is named only when the user asked about it at a point.
            if (!options_.at.empty())
                blameDerivative(task, mismatch).note(culprits[0]->rule->range, "this written derivative is wrong");
            else if (task.rule != nullptr)
                wrong_.push_back(&task);
            return Verdict::Failed;
        }
        std::vector<const Task*> excuses = reachedAmong(task, excused_);
        const std::vector<const Task*> suspects = reachedAmong(task, deferred_);
        if (suspects.size() > (task.rule == nullptr ? 1U : 0U)) excuses.push_back(suspects[0]);
        if (task.stop || !excuses.empty()) {
            const std::string reason =
                task.stop ? task.stop->reason
                          : fmt::format("goes through the unchecked rule of '{}'", excuses[0]->primal->name);
            skip(task.primal,
                 fmt::format("differences do not apply to {}, since its derivative {}", mismatch.what, reason),
                 task.stop ? task.stop->range : SourceRange());
            return Verdict::Skipped;
        }
        if (task.rule != nullptr) {
            wrong_.push_back(&task);
            Diagnostic& error = blameRule(task, mismatch);
            if (!task.primal->isBuiltin) error.note(task.primal->range, "the function is here");
        } else if (!suspects.empty()) {
            // All else that the generated derivative runs is known to be right.
            diagnostics_
                .report(suspects[0]->rule->range, diag::wrongRuleInCaller, nameOf(task.mode), suspects[0]->primal->name,
                        task.primal->name, shown(mismatch.found), mismatch.what, shown(mismatch.expected),
                        mismatch.point)
                .note(task.primal->range, "the caller is here");
        } else {
            blameDerivative(task, mismatch);
        }
        return Verdict::Failed;
    }

    Diagnostic& blameDerivative(const Task& task, const Mismatch& mismatch) {
        return diagnostics_.report(task.primal->range, diag::wrongDerivative, nameOf(task.mode), task.primal->name,
                                   shown(mismatch.found), mismatch.what, shown(mismatch.expected), mismatch.point);
    }

    Diagnostic& blameRule(const Task& task, const Mismatch& mismatch) {
        const SourceRange range = task.rule->range;
        const Name name = task.primal->name;
        const std::string found = shown(mismatch.found);
        const std::string expected = shown(mismatch.expected);
        switch (mismatch.kind) {
        case Mismatch::Kind::Place: return diagnostics_.report(range, diag::gradientsCollide, name, mismatch.what);
        case Mismatch::Kind::Value:
            return diagnostics_.report(range, diag::wrongRuleValue, name, found, mismatch.what, expected,
                                       mismatch.point);
        case Mismatch::Kind::OtherRule:
            return diagnostics_.report(range, diag::rulesDisagree, name, found, mismatch.what, expected,
                                       mismatch.point);
        case Mismatch::Kind::Slope: break;
        }
        return diagnostics_.report(range, diag::wrongRule, nameOf(task.mode), name, found, mismatch.what, expected,
                                   mismatch.point);
    }

    ir::Module& module_;
    const SourceManager& sources_;
    const Options& options_;
    Diagnostics& diagnostics_;
    Derivation mode_;
    ir::Function* function_;
    std::optional<Numbers> at_;
    std::vector<Task> tasks_;
    /// Rules that differ from calculus, those that may, and those that only a caller can check.
    std::vector<const Task*> wrong_;
    std::vector<const Task*> excused_;
    std::vector<const Task*> deferred_;
};

Verdict checkOne(workspace::Workspace& workspace, const pipeline::Selection& selection, const Options& options,
                 Diagnostics& diagnostics) {
    Diagnostics problems;
    std::optional<Verdict> verdict;
    for (const std::vector<const sema::Term*>& arguments : variantsOf(selection.declaration)) {
        const std::unique_ptr<ir::Module> module = lowerDerivative(workspace, selection, problems, arguments);
        if (module == nullptr) continue;
        const Verdict one = FunctionCheck(*module, workspace.sources(), options, diagnostics).run();
        verdict = std::max(verdict.value_or(one), one);
    }
    if (verdict) return *verdict;
    const sema::Decl* decl = selection.declaration;
    for (const Diagnostic& problem : problems.items()) {
        if (problem.severity != Severity::Error) continue;
        if (decl == nullptr) {
            diagnostics.add(problem);
        } else {
            diagnostics.report(decl->range, diag::gradientNotChecked,
                               sema::toString(sema::selfRef(selection.declaration)), problem.message);
        }
        break;
    }
    return Verdict::Skipped;
}

}  // namespace

std::string Result::summary() const {
    std::string text = fmt::format("{} passed, {} failed", passed, failed);
    return skipped > 0 ? fmt::format("{}, {} skipped", text, skipped) : text;
}

Result check(workspace::Workspace& workspace, const pipeline::Selection& selection, const Options& options) {
    Result result;
    Diagnostics ofSource;
    const std::vector<sema::Module*> modules = pipeline::checkedModules(workspace, selection.path, ofSource);
    for (const Diagnostic& diagnostic : ofSource.items()) {
        if (diagnostic.severity == Severity::Error) result.diagnostics.add(diagnostic);
    }
    if (modules.empty()) return result;

    const bool isNamed = selection.declaration != nullptr || !selection.function.empty();
    Diagnostics all;
    for (sema::Decl* function :
         isNamed ? std::vector{selection.declaration} : functionsOf(workspace, modules.front(), selection.path)) {
        pipeline::Selection one = selection;
        one.declaration = function;
        const Verdict verdict = checkOne(workspace, one, options, all);
        ++(verdict == Verdict::Passed ? result.passed : verdict == Verdict::Failed ? result.failed : result.skipped);
    }
    // A rule is checked once for each function that reaches it.
    std::set<std::string> seen;
    for (const Diagnostic& diagnostic : all.items()) {
        const SourceRange range = diagnostic.range;
        const std::string key =
            fmt::format("{} {} {}", static_cast<uint32_t>(range.segment), range.first, diagnostic.kind->code);
        if (seen.insert(key).second) result.diagnostics.add(diagnostic);
    }
    return result;
}

}  // namespace slanglens::gradcheck
