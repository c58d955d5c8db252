#include "gradcheck/gradcheck.h"

#include <algorithm>
#include <set>

#include "base/diagnostics/gradcheck.h"
#include "base/diagnostics/projects.h"
#include "gradcheck/example_check.h"
#include "gradcheck/functions.h"
#include "gradcheck/given_choices.h"
#include "pipeline/compile.h"
#include "sema/header.h"

namespace slanglens::gradcheck {

namespace {

class FileCheck {
public:
    FileCheck(workspace::Workspace& workspace, const pipeline::Selection& file, std::span<sema::Module* const> modules,
              const Options& options)
        : workspace_(workspace),
          modules_(modules),
          options_(options),
          choices_(modules),
          examples_(workspace, file, options.bindExample) {}

    void checkFunction(const pipeline::Selection& selection) {
        Diagnostics problems;
        FunctionResult function;
        std::vector<RuleKey> awaited;
        std::set<std::string> instances;
        std::set<Verdict> verdicts;
        points_.clear();
        for (const std::vector<const sema::Term*>& arguments : variantsOf(modules_, selection.declaration)) {
            const std::unique_ptr<ir::Module> module = lowerDerivative(workspace_, selection, problems, arguments);
            const ir::Function* primal = module != nullptr ? module->roots.front()->primal : nullptr;
            if (primal == nullptr || !instances.insert(primal->name.str()).second) continue;
            std::string name = primal->name.str();
            function.range = primal->range;
            if (instances.size() == 1 && options_.triesExamples && options_.at.empty() && !options_.supply)
                points_ = examples_.pointsOf(primal->range, diagnostics_);
            Diagnostics found;
            InstanceResult one = checkLowered(*module, selection, arguments, found);
            if (one.isUnrunnable && arguments.empty()) trySmaller(selection, name, one, found);
            diagnostics_.append(found);
            function.name += (function.name.empty() ? "" : ", ") + name;
            verdicts.insert(one.verdict);
            function.mayNotBeFinite |= one.mayNotBeFinite;
            reproductions_.insert(reproductions_.end(), one.reproductions.begin(), one.reproductions.end());
            awaited.insert(awaited.end(), one.awaited.begin(), one.awaited.end());
            for (const std::string& each : one.assumptions) {
                if (std::ranges::count(function.assumptions, each) == 0) function.assumptions.push_back(each);
            }
        }
        for (const ExamplePoint& point : points_) {
            const InstanceResult one =
                checkExample(examples_.compiler(), point, true, options_.seed, ledger_, diagnostics_);
            if (one.verdict == Verdict::Failed) verdicts.insert(one.verdict);
            function.mayNotBeFinite |= one.mayNotBeFinite;
        }
        function.verdict = verdicts.empty() ? refuse(selection.declaration, problems) : *verdicts.rbegin();
        functions_.push_back(std::move(function));
        awaited_.push_back(std::move(awaited));
    }

    void finish(Result& result) {
        for (const auto& [key, rule] : ledger_.deferred) {
            if (rule.verdict == Verdict::Unchecked) diagnostics_.add(rule.warning);
        }
        for (size_t i = 0; i < functions_.size(); ++i) {
            for (const RuleKey& key : awaited_[i]) {
                const Ledger::Deferred& rule = ledger_.deferred.at(key);
                functions_[i].verdict = std::max(functions_[i].verdict, rule.verdict);
                functions_[i].assumptions.push_back(
                    fmt::format("the rule of '{}' is used as '{}' uses it", std::get<0>(key), rule.caller));
            }
        }
        result.functions = std::move(functions_);
        result.reproductions = std::move(reproductions_);
        // A rule is reported once for each function that reaches it.
        std::set<std::tuple<SegmentId, uint32_t, const DiagnosticKind*>> seen;
        for (const Diagnostic& diagnostic : diagnostics_.items()) {
            // At an example, the same operation is an error.
            if (diagnostic.kind == &diag::notFiniteAtStatedPoint)
                seen.emplace(diagnostic.range.segment, diagnostic.range.first, &diag::notFinite);
        }
        for (const Diagnostic& diagnostic : diagnostics_.items()) {
            if (seen.emplace(diagnostic.range.segment, diagnostic.range.first, diagnostic.kind).second)
                result.diagnostics.add(diagnostic);
        }
    }

private:
    InstanceResult checkLowered(ir::Module& module, const pipeline::Selection& selection, sema::Terms arguments,
                                Diagnostics& found) {
        const GivenChoices choices = choices_.find(module.roots.front()->primal);
        const auto lowerAgain = [&] {
            Diagnostics repeated;
            return lowerDerivative(workspace_, selection, repeated, arguments);
        };
        InstanceResult result = checkInstance(module, lowerAgain, modules_.front()->unit.program, options_, ledger_,
                                              found, {nullptr, points_});
        result.assumptions.insert(result.assumptions.end(), choices.assumptions.begin(), choices.assumptions.end());
        for (const auto& [range, name] : choices.switches) {
            if (result.verdict > Verdict::Unchecked || result.verdict == Verdict::Skipped ||
                isMarkedUnreachable(workspace_.sources(), range))
                continue;
            found.report(range, diag::gradientUnchecked, fmt::format("'{}'", name),
                         "only one case of this '__target_switch' was run");
            result.verdict = Verdict::Unchecked;
        }
        return result;
    }

    /// Replaces the last three by those of an instance that can be run, if there is one.
    void trySmaller(const pipeline::Selection& selection, std::string& name, InstanceResult& result,
                    Diagnostics& found) {
        for (const std::vector<const sema::Term*>& arguments : smallerVariantsOf(selection.declaration)) {
            Diagnostics others;
            const std::unique_ptr<ir::Module> module = lowerDerivative(workspace_, selection, others, arguments);
            if (module == nullptr) continue;
            const Name instance = module->roots.front()->primal->name;
            others = {};
            InstanceResult other = checkLowered(*module, selection, arguments, others);
            if (other.isUnrunnable) continue;
            std::tie(name, result, found) = std::tuple(instance.str(), std::move(other), std::move(others));
            return;
        }
    }

    /// For a function that could not be lowered.
    Verdict refuse(sema::Decl* function, const Diagnostics& problems) {
        const auto problem = std::ranges::find(problems.items(), Severity::Error, &Diagnostic::severity);
        if (problem == problems.items().end()) return Verdict::Unchecked;
        if (function == nullptr) {
            diagnostics_.add(*problem);
        } else {
            diagnostics_.report(function->range, diag::gradientUnchecked,
                                "'" + sema::toString(sema::selfRef(function)) + "'", problem->message);
        }
        return Verdict::Unchecked;
    }

    workspace::Workspace& workspace_;
    std::span<sema::Module* const> modules_;
    const Options& options_;
    ChoiceFinder choices_;
    FileExamples examples_;
    /// Those of the function at hand.
    std::vector<ExamplePoint> points_;
    Ledger ledger_;
    Diagnostics diagnostics_;
    std::vector<Reproduction> reproductions_;
    std::vector<FunctionResult> functions_;
    /// For each of those.
    std::vector<std::vector<RuleKey>> awaited_;
};

}  // namespace

void Tally::add(const FunctionResult& function) {
    ++(*this)[function.verdict];
    if (function.mayNotBeFinite) ++notFinite;
}

std::string Tally::summary() const {
    return verdicts() + (notFinite > 0 ? fmt::format("; {} can give a NaN or an infinity", notFinite) : "");
}

std::string Tally::verdicts() const {
    const Tally& self = *this;
    std::string text = fmt::format("{} passed, {} failed", self[Verdict::Passed], self[Verdict::Failed]);
    if (self[Verdict::Unchecked] > 0) text += fmt::format(", {} unchecked", self[Verdict::Unchecked]);
    if (self[Verdict::Skipped] > 0) text += fmt::format(", {} skipped", self[Verdict::Skipped]);
    return text;
}

const Reproduction* Result::reproductionOf(const Diagnostic& diagnostic) const {
    const auto found = std::ranges::find_if(reproductions, [&](const Reproduction& each) {
        return each.range == diagnostic.range && each.message == diagnostic.message;
    });
    return found != reproductions.end() ? &*found : nullptr;
}

Tally Result::tally() const {
    Tally found;
    for (const FunctionResult& function : functions) found.add(function);
    return found;
}

Result check(workspace::Workspace& workspace, const pipeline::Selection& selection, const Options& options) {
    Result result;
    const std::vector<sema::Module*> modules = pipeline::modulesOf(workspace, selection.path, result.diagnostics);
    if (modules.empty()) return result;
    result.diagnostics = pipeline::errorsOf(workspace, modules);
    for (sema::Module* module : modules) {
        const Diagnostics found = workspace.diagnosticsOf(*module);
        for (const Diagnostic& diagnostic : found.items()) {
            if (diagnostic.kind == &diag::assumedValue) result.diagnostics.add(diagnostic);
        }
    }

    const bool isNamed = selection.declaration != nullptr || !selection.function.empty();
    FileCheck file(workspace, selection, modules, options);
    for (sema::Decl* function :
         isNamed ? std::vector{selection.declaration} : functionsOf(workspace, modules.front(), selection.path)) {
        pipeline::Selection one = selection;
        one.declaration = function;
        file.checkFunction(one);
    }
    file.finish(result);
    return result;
}

}  // namespace slanglens::gradcheck
