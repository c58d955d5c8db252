// Each written rule is checked by itself, innermost first, so the blame for a wrong gradient falls on its cause.
#include "gradcheck/function_check.h"

#include <algorithm>
#include <cmath>

#include "autodiff/differentials.h"
#include "autodiff/differentiate.h"
#include "base/diagnostics/examples.h"
#include "base/diagnostics/gradcheck.h"
#include "gradcheck/findings.h"
#include "gradcheck/given.h"
#include "gradcheck/hunt/report.h"
#include "gradcheck/tangents.h"
#include "gradcheck/tasks.h"
#include "opt/index_in_memory.h"

namespace slanglens::gradcheck {

using ir::Derivation;

namespace {

RuleKey keyOf(const Task& task) {
    const SourceRange range = task.written.rule->range;
    return {task.written.primal->name.str(), range.segment, range.first};
}

/// A kernel runs once for its tensors. The library's and SlangPy's tensors have loads that are documented to store.
bool mayOverwrite(const Task& task) {
    const ir::Function* primal = task.written.primal;
    const bool isTensors = !primal->parameters.empty() && isTensor(autodiff::valueTypeOf(primal->parameters[0]));
    return states(task.statements, Statement::Kind::Overwrites) || primal->has(AttributeKind::CudaKernel) ||
           primal->isBuiltin || (isTensors && primal->name.text().find(".load_once") != std::string_view::npos);
}

class FunctionCheck {
public:
    FunctionCheck(ir::Module& module, const sema::Program& program, const Options& options, Ledger& ledger,
                  Diagnostics& diagnostics)
        : module_(module),
          program_(program),
          sources_(program.sources()),
          options_(options),
          ledger_(ledger),
          diagnostics_(diagnostics),
          mode_(module.roots.front()->derivation),
          function_(module.roots.front()->primal) {}

    InstanceResult run(const Lowering& lowerAgain, const Examples& examples) {
        if (!options_.at.empty() && !readPoint()) return {Verdict::Failed};
        Diagnostics problems;
        tasks_ = planTasks(module_, sources_, problems);
        diagnostics_.append(problems);
        if (problems.hasErrors()) return {Verdict::Failed};
        if (!autodiff::differentiate(module_, problems)) {
            diagnostics_.add(
                uncheckedWarning(sources_, {function_, nullptr, mode_}, {}, {problems.items().back().message}));
            return {Verdict::Unchecked};
        }
        opt::hoistArrayFields(module_);
        if (!takeExamples(examples)) return {Verdict::Unchecked};
        const bool isSettled = examples.only != nullptr && agreesAt(*examples.only);
        for (const Task& task : isSettled ? std::span<Task>() : std::span(tasks_)) {
            const Verdict one = runTask(task);
            const bool isMain =
                task.written.primal == function_ && (task.written.mode == mode_ || task.written.rule != nullptr);
            if (isMain || one != Verdict::Skipped) result_.verdict = std::max(result_.verdict, one);
        }
        huntNaNs(lowerAgain);
        return std::move(result_);
    }

private:
    bool takeExamples(const Examples& examples) {
        for (const ExamplePoint& example : examples.near) {
            std::optional<Start> start =
                function_->name == sema::toString(example.callee) ? startOf(example, module_, function_) : std::nullopt;
            if (start) starts_.push_back(std::move(*start));
        }
        if (examples.only == nullptr) return true;
        example_ = startOf(*examples.only, module_, function_);
        if (example_)
            at_ = example_->at;
        else
            diagnostics_.report(examples.only->range, diag::exampleUnchecked,
                                "an interface value in it has a generic type, or none");
        return example_.has_value();
    }

    /// Whether the function's own derivatives show nothing wrong there, so that no rule needs blame.
    bool agreesAt(const ExamplePoint& example) {
        std::string obstacle;
        result_.verdict = Verdict::Skipped;
        for (const Task& task : tasks_) {
            if (task.written.primal != function_ || task.isDeclaredZero ||
                (task.written.rule != nullptr && states(task.statements, Statement::Kind::Intended)))
                continue;
            const Comparison comparison = comparisonOf(task);
            if (comparison.mismatch) {
                result_ = {};
                return false;
            }
            result_.isUnrunnable |= comparison.isUnrunnable || comparison.needsCaller;
            if (comparison.count > 0) result_.verdict = Verdict::Passed;
            if (comparison.count == 0 && !comparison.obstacle.empty()) obstacle = comparison.obstacle;
        }
        if (obstacle.empty()) return true;
        diagnostics_.report(example.range, diag::exampleUnchecked, obstacle);
        result_.verdict = Verdict::Unchecked;
        return true;
    }

    Given givenFor(const ir::Function* primal) const {
        if (example_ && primal == function_) return example_->given;
        return findGiven(module_, primal, primal == function_ && !at_, options_.supply);
    }

    void huntNaNs(const Lowering& lowerAgain) {
        const Task& task = *std::ranges::find_if(
            tasks_, [&](const Task& each) { return each.written.primal == function_ && each.written.mode == mode_; });
        // A rule that counts on its caller would get memory that no caller leaves.
        if (result_.isUnrunnable || std::ranges::count(deferred_, &task) > 0) return;
        const Given given = givenFor(function_);
        const Hunt plan{task.statements, &given, options_.seed, at_, task.written.rule != nullptr, starts_};
        for (const NonFinite& found : hunt(module_, lowerAgain, plan)) {
            const CallText call = textOf(program_, *function_, found.call);
            keepCall(reportNonFinite(diagnostics_, sources_, *function_, found, call, at_.has_value()), function_, call,
                     !found.isInOwnBuild);
            result_.mayNotBeFinite = true;
            if (at_) result_.verdict = Verdict::Failed;
        }
    }

    void keepCall(const Diagnostic& finding, const ir::Function* function, const CallText& call, bool needsSlangc) {
        if (!call.expression.empty())
            result_.reproductions.push_back({finding.range, finding.message, function->range, call, needsSlangc});
    }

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

    bool isAtPoint(const Task& task) const { return at_ && task.written.primal == function_; }

    Verdict skip(const Task& task, const std::string& reason, SourceRange cause = {}) {
        const ir::Function* primal = task.written.primal;
        Diagnostic& note = diagnostics_.report(primal->range, diag::gradientSkipped, primal->name, reason);
        if (cause.valid()) note.note(cause, "the derivative ends here");
        return Verdict::Skipped;
    }

    Verdict skip(const Task& task, const Excuse& excuse) {
        return skip(task,
                    fmt::format("for {} its derivative {}, and but for that it agrees with differences", excuse.input,
                                excuse.reason),
                    excuse.range);
    }

    /// Those of the rules that the task runs.
    static std::vector<const Task*> reachedAmong(const Task& task, std::vector<const Task*> rules) {
        std::erase_if(rules, [&](const Task* inner) {
            const bool isUsed = task.written.rule != nullptr || inner->written.mode == task.written.mode;
            return !isUsed || inner->written.primal == task.written.primal ||
                   !task.reached.contains(inner->written.rule);
        });
        return rules;
    }

    /// The rules that this task tests, since they cannot be tested alone.
    std::vector<const Task*> wardsOf(const Task& task) const {
        return task.written.rule == nullptr ? reachedAmong(task, deferred_) : std::vector<const Task*>();
    }

    Comparison compareWith(const Task& task, const MarkedFunction& marked, ir::Function* derivative) {
        const auto [primal, rule, mode] = task.written;
        Trial trial{.subject = {marked.function},
                    .tested = {{marked.function, rule, mode}},
                    .statements = task.statements,
                    .stops = marked.stops,
                    .mayOverwrite = mayOverwrite(task),
                    .seed = options_.seed,
                    .at = isAtPoint(task) ? at_ : std::nullopt};
        (mode == Derivation::Forward ? trial.subject.forward : trial.subject.backward) = derivative;
        trial.subject.isWrittenRule = rule != nullptr && mode == Derivation::Backward;
        trial.subject.boundedLoops = task.boundedLoops;
        trial.subject.group = groupOf(primal, task.statements);
        const Given given = givenFor(primal);
        if (primal == function_) trial.examples = starts_;
        trial.subject.given = &given;
        for (const Task* ward : wardsOf(task)) trial.tested.push_back(ward->written);
        Comparison comparison = compare(module_, trial);
        if (!comparison.hasGradient && !comparison.mismatch && !comparison.needsCaller)
            comparison = withOtherRule(task, std::move(comparison));
        for (const Statement& statement : task.statements) comparison.assumptions.insert(describe(statement));
        comparison.assumptions.insert(given.assumptions.begin(), given.assumptions.end());
        for (const Name name : marked.substituted)
            comparison.assumptions.insert(fmt::format("'{}' computes what its primal substitute does", name));
        if (isAtPoint(task)) comparison.assumptions.insert("the given point is the only one");
        if (std::erase_if(comparison.untested, [&](const Untested& each) { return isStatedUnreachable(each); }) > 0)
            comparison.assumptions.insert("the lines that are marked as unreachable never run");
        comparison.assumptions.erase("");
        return comparison;
    }

    bool isStatedUnreachable(const Untested& untested) const {
        return isMarkedUnreachable(sources_, untested.range) || isMarkedUnreachable(sources_, untested.branch);
    }

    Comparison comparisonOf(const Task& task) {
        const bool hasOwnValues =
            isAtPoint(task) || ((options_.supply || !starts_.empty()) && task.written.primal == function_);
        if (task.written.rule == nullptr || hasOwnValues) return compareWith(task, task.marked, task.derivative);
        const auto known = ledger_.comparisons.find(keyOf(task));
        if (known != ledger_.comparisons.end()) return known->second;
        Comparison comparison = compareWith(task, task.marked, task.derivative);
        return ledger_.comparisons[keyOf(task)] = std::move(comparison);
    }

    /// Where differences have nothing to move, a written backward derivative may still be held to the forward one.
    Comparison withOtherRule(const Task& task, Comparison failed) {
        const auto other = std::ranges::find_if(tasks_, [&](const Task& each) {
            return each.written.primal == task.written.primal && each.written.mode != task.written.mode &&
                   each.written.rule != nullptr;
        });
        if (task.written.rule == nullptr || other == tasks_.end()) return failed;
        const bool isForward = task.written.mode == Derivation::Forward;
        Comparison comparison = compareRules(
            module_,
            {task.written.primal, (isForward ? task : *other).derivative, (isForward ? *other : task).derivative},
            options_.seed);
        // One error is enough, and the backward rule gets it.
        if (comparison.count == 0 || (isForward && comparison.mismatch)) return failed;
        comparison.assumptions.insert("its two rules must agree, since no input holds what it returns");
        return comparison;
    }

    Verdict runTask(const Task& task) {
        const bool isRule = task.written.rule != nullptr;
        if (isRule && states(task.statements, Statement::Kind::Intended)) {
            intended_.push_back(&task);
            return skip(task, fmt::format("its {} derivative is marked as intended", nameOf(task.written.mode)));
        }
        if (task.isDeclaredZero) return skip(task, "its derivative is declared to be zero");
        Comparison comparison = comparisonOf(task);
        if (comparison.mismatch && task.cutDerivative != nullptr && reachedAmong(task, wrong_).empty()) {
            const std::string input = comparison.mismatch->what;
            comparison = compareWith(task, task.cut, task.cutDerivative);
            const Task& rule = *reachedAmong(task, intended_).at(0);
            if (!comparison.mismatch) {
                return skip(task,
                            {rule.written.rule->range,
                             fmt::format("goes through the intended rule of '{}'", rule.written.primal->name), input});
            }
        }
        result_.isUnrunnable |= task.written.primal == function_ && comparison.isUnrunnable;
        const size_t before = diagnostics_.size();
        const Verdict verdict = comparison.mismatch ? explain(task, *comparison.mismatch) : judge(task, comparison);
        if (verdict == Verdict::Failed && diagnostics_.size() > before)
            keepCall(diagnostics_.items().back(), task.written.primal,
                     textOf(program_, *task.written.primal, comparison.mismatch->call), false);
        if (verdict == Verdict::Passed || verdict == Verdict::Skipped) {
            if (isRule && comparison.overwritesInput) unsure_.push_back(&task);
            for (const std::string& each : comparison.assumptions) assume(task, each);
        } else if (diagnostics_.size() > before) {
            Diagnostic last = diagnostics_.items().back();
            for (const std::string& each : comparison.assumptions) last.note(last.range, "assumed: " + each);
            diagnostics_.truncate(diagnostics_.size() - 1);
            diagnostics_.add(std::move(last));
        }
        return verdict;
    }

    void assume(const Task& task, const std::string& text) {
        const ir::Function* primal = task.written.primal;
        const std::string line = primal == function_ ? text : fmt::format("in '{}', {}", primal->name, text);
        std::erase_if(result_.assumptions, [&](const std::string& inner) { return inner.ends_with("', " + line); });
        if (std::ranges::count(result_.assumptions, line) == 0) result_.assumptions.push_back(line);
    }

    static std::vector<Untested> untestedOf(const Comparison& comparison, size_t part) {
        std::vector<Untested> found = comparison.untested;
        std::erase_if(found, [&](const Untested& each) { return each.part != part; });
        return found;
    }

    /// The differences found nothing wrong.
    Verdict judge(const Task& task, const Comparison& comparison) {
        const bool isRule = task.written.rule != nullptr;
        const std::vector<Untested> untested = untestedOf(comparison, 0);
        std::set<std::string> reasons = comparison.doubts;
        if (comparison.count == 0 && !comparison.obstacle.empty()) reasons = {comparison.obstacle};
        if (isRule && comparison.needsCaller) {
            deferred_.push_back(&task);
            ledger_.deferred.try_emplace(keyOf(task), uncheckedWarning(sources_, task.written, untested, reasons));
            result_.awaited.push_back(keyOf(task));
            return Verdict::Passed;
        }
        if (comparison.hasGradient) judgeWards(task, comparison);
        if (!comparison.hasGradient && reasons.empty()) {
            if (comparison.excuse) return skip(task, *comparison.excuse);
            if (comparison.count == 0 && !isRule) return skip(task, "none of its inputs has a derivative");
            if (comparison.count > 0 && comparison.hasTakenEverySide && (untested.empty() || !isRule))
                return skip(task, "its gradient is zero in every branch, and so are the differences");
            reasons.insert(comparison.count > 0 ? "its gradient was zero at every point"
                                                : "none of its inputs has a derivative");
        }
        if (reasons.empty() && (untested.empty() || isAtPoint(task)))
            return comparison.excuse ? skip(task, *comparison.excuse) : Verdict::Passed;
        if (isRule) unsure_.push_back(&task);
        diagnostics_.add(uncheckedWarning(sources_, task.written, untested, reasons));
        return Verdict::Unchecked;
    }

    void judgeWards(const Task& task, const Comparison& comparison) {
        const std::vector<const Task*> wards = wardsOf(task);
        for (size_t i = 0; i < wards.size(); ++i) {
            Ledger::Deferred& record = ledger_.deferred.at(keyOf(*wards[i]));
            if (record.verdict != Verdict::Unchecked) continue;
            const std::vector<Untested> untested = untestedOf(comparison, i + 1);
            if (untested.empty()) record.verdict = Verdict::Passed;
            record.warning = uncheckedWarning(sources_, wards[i]->written, untested, {});
            record.caller = task.written.primal->name.str();
        }
    }

    Verdict explain(const Task& task, const Mismatch& mismatch) {
        const bool isRule = task.written.rule != nullptr;
        const bool isOwn = mismatch.kind == Mismatch::Kind::Overrun;
        const std::vector<const Task*> culprits = isOwn ? std::vector<const Task*>() : reachedAmong(task, wrong_);
        if (!culprits.empty()) {
            // One error for one fault: a caller is named only when the user asked about it at a point.
            if (at_) {
                blameDerivative(diagnostics_, task.written, mismatch)
                    .note(culprits[0]->written.rule->range, "this written derivative is wrong");
            } else if (isRule) {
                wrong_.push_back(&task);
            }
            return Verdict::Failed;
        }
        std::vector<const Task*> suspects = reachedAmong(task, deferred_);
        for (const Task* inner : reachedAmong(task, unsure_)) suspects.push_back(inner);
        for (const Task* inner : isRule ? reachedAmong(task, intended_) : std::vector<const Task*>())
            suspects.push_back(inner);
        const bool isBlamable = suspects.size() == 1 && !isRule && !comparisonOf(*suspects[0]).overwritesInput;
        if (!isOwn && task.marked.inner)
            return doubt(task, mismatch, "a derivative that it computes " + task.marked.inner->reason);
        if (!isOwn && !suspects.empty() && !isBlamable)
            return doubt(task, mismatch,
                         fmt::format("it goes through the rule of '{}'", suspects[0]->written.primal->name));
        if (!isOwn && !isRule && suspects.empty() &&
            Slope{mismatch.expected, 5e-3 * std::abs(mismatch.expected)}.agreesWith(mismatch.found))
            return doubt(task, mismatch, "generated code folds constants in single precision");
        if (isRule) {
            wrong_.push_back(&task);
            Diagnostic& error = blameRule(diagnostics_, task.written, mismatch);
            if (!task.written.primal->isBuiltin) error.note(task.written.primal->range, "the function is here");
        } else if (isBlamable && !isOwn) {
            blameRuleInCaller(diagnostics_, suspects[0]->written, task.written, mismatch);
            if (const auto record = ledger_.deferred.find(keyOf(*suspects[0])); record != ledger_.deferred.end())
                record->second.verdict = Verdict::Failed;
        } else {
            blameDerivative(diagnostics_, task.written, mismatch);
        }
        return Verdict::Failed;
    }

    /// For a mismatch that may be intended, which cannot be shown.
    Verdict doubt(const Task& task, const Mismatch& mismatch, const std::string& cause) {
        diagnostics_.add(uncheckedWarning(
            sources_, task.written, {},
            {fmt::format("it gives {:.6g} for {} and differences give {:.6g}, at {}, perhaps because {}",
                         mismatch.found, mismatch.what, mismatch.expected, mismatch.point, cause)}));
        if (task.written.rule != nullptr) unsure_.push_back(&task);
        return Verdict::Unchecked;
    }

    ir::Module& module_;
    const sema::Program& program_;
    const SourceManager& sources_;
    const Options& options_;
    Ledger& ledger_;
    Diagnostics& diagnostics_;
    Derivation mode_;
    ir::Function* function_;
    std::optional<Numbers> at_;
    std::optional<Start> example_;
    std::vector<Start> starts_;
    std::vector<Task> tasks_;
    InstanceResult result_;
    /// Rules that differ from calculus, those that do on purpose, those that may, and those that only a caller can
    /// check.
    std::vector<const Task*> wrong_;
    std::vector<const Task*> intended_;
    std::vector<const Task*> unsure_;
    std::vector<const Task*> deferred_;
};

}  // namespace

InstanceResult checkInstance(ir::Module& module, const Lowering& lowerAgain, const sema::Program& program,
                             const Options& options, Ledger& ledger, Diagnostics& diagnostics,
                             const Examples& examples) {
    return FunctionCheck(module, program, options, ledger, diagnostics).run(lowerAgain, examples);
}

}  // namespace slanglens::gradcheck
