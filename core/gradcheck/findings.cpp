#include "gradcheck/findings.h"

#include <algorithm>
#include <map>

#include "base/diagnostics/gradcheck.h"
#include "base/paths.h"

namespace slanglens::gradcheck {

namespace {

constexpr size_t mostRunsNamed = 12;

std::string shown(double number) { return fmt::format("{:.6g}", number); }

/// Lines that follow one another.
struct Run {
    FileId file = FileId::None;
    uint32_t first = 0;
    uint32_t last = 0;
    const Untested* start = nullptr;
};

std::vector<Run> runsOf(const SourceManager& sources, const std::vector<Untested>& untested) {
    std::map<std::pair<FileId, uint32_t>, const Untested*> lines;
    for (const Untested& each : untested) {
        const FileRange place = each.range.valid() ? sources.resolve(each.range) : FileRange();
        if (place.valid())
            lines.try_emplace({place.file, sources.file(place.file).lineColumn(place.begin).line + 1}, &each);
    }
    std::vector<Run> runs;
    for (const auto& [place, start] : lines) {
        const auto [file, line] = place;
        if (runs.empty() || runs.back().file != file || runs.back().last + 1 != line)
            runs.push_back({file, line, line, start});
        runs.back().last = line;
    }
    return runs;
}

/// Such as `lines 3, 7 to 9 and 4 of lobes.slang`.
std::string linesIn(const SourceManager& sources, const std::vector<Run>& runs, FileId own) {
    std::string text = runs.size() == 1 && runs[0].first == runs[0].last ? "line " : "lines ";
    for (size_t i = 0; i < runs.size(); ++i) {
        const Run& run = runs[i];
        if (i == mostRunsNamed) return text + " and more";
        if (i > 0) text += i + 1 == runs.size() ? " and " : ", ";
        text += run.first == run.last ? fmt::format("{}", run.first) : fmt::format("{} to {}", run.first, run.last);
        const std::string& path = sources.file(run.file).path();
        if (run.file != own) text.append(" of ").append(fileName(path));
    }
    return text;
}

}  // namespace

const char* nameOf(ir::Derivation mode) { return mode == ir::Derivation::Forward ? "forward" : "backward"; }

std::string describe(const Statement& statement) {
    switch (statement.kind) {
    case Statement::Kind::InRange:
        return fmt::format("'{}' is from {} to {}, as stated", statement.subject, statement.range.low,
                           statement.range.high);
    case Statement::Kind::Unit: return fmt::format("'{}' has the length 1, as stated", statement.subject);
    case Statement::Kind::Overwrites: return "each element is used only once, as stated";
    case Statement::Kind::Thread: return fmt::format("'{}' says which thread runs, as stated", statement.subject);
    case Statement::Kind::Threads:
    case Statement::Kind::Intended:
    case Statement::Kind::Gradient: break;
    }
    return {};
}

Diagnostic& blameDerivative(Diagnostics& diagnostics, const Tested& tested, const Mismatch& mismatch) {
    const ir::Function* primal = tested.primal;
    if (mismatch.kind == Mismatch::Kind::Overrun)
        return diagnostics.report(mismatch.loop, diag::boundOverrun, primal->name, mismatch.point, mismatch.what);
    return diagnostics.report(primal->range, diag::wrongDerivative, nameOf(tested.mode), primal->name,
                              shown(mismatch.found), mismatch.what, shown(mismatch.expected), mismatch.point);
}

Diagnostic& blameRule(Diagnostics& diagnostics, const Tested& tested, const Mismatch& mismatch) {
    const SourceRange range = tested.rule->range;
    const Name name = tested.primal->name;
    const std::string found = shown(mismatch.found);
    const std::string expected = shown(mismatch.expected);
    switch (mismatch.kind) {
    case Mismatch::Kind::Place: return diagnostics.report(range, diag::gradientsCollide, name, mismatch.what);
    case Mismatch::Kind::Overwrite: return diagnostics.report(range, diag::gradientOverwritten, name, mismatch.what);
    case Mismatch::Kind::Overrun: return blameDerivative(diagnostics, tested, mismatch);
    case Mismatch::Kind::Value:
        return diagnostics.report(range, diag::wrongRuleValue, name, found, mismatch.what, expected, mismatch.point);
    case Mismatch::Kind::OtherRule:
        return diagnostics.report(range, diag::rulesDisagree, name, found, mismatch.what, expected, mismatch.point);
    case Mismatch::Kind::Slope: break;
    }
    return diagnostics.report(range, diag::wrongRule, nameOf(tested.mode), name, found, mismatch.what, expected,
                              mismatch.point);
}

Diagnostic& blameRuleInCaller(Diagnostics& diagnostics, const Tested& rule, const Tested& caller,
                              const Mismatch& mismatch) {
    return diagnostics
        .report(rule.rule->range, diag::wrongRuleInCaller, nameOf(caller.mode), rule.primal->name, caller.primal->name,
                shown(mismatch.found), mismatch.what, shown(mismatch.expected), mismatch.point)
        .note(caller.primal->range, "the caller is here");
}

Diagnostic uncheckedWarning(const SourceManager& sources, const Tested& tested, const std::vector<Untested>& untested,
                            const std::set<std::string>& reasons) {
    const SourceRange range = (tested.rule != nullptr ? tested.rule : tested.primal)->range;
    const std::vector<Run> runs = runsOf(sources, untested);
    std::string text;
    for (const std::string& reason : reasons) text += (text.empty() ? "" : "; ") + reason;
    if (!runs.empty()) {
        text += fmt::format("{}{} never ran with a gradient that is not zero", text.empty() ? "" : "; ",
                            linesIn(sources, runs, range.valid() ? sources.resolve(range).file : FileId::None));
    }
    Diagnostics one;
    Diagnostic& warning =
        one.report(range, diag::gradientUnchecked,
                   fmt::format("the {}{} derivative of '{}'", tested.rule != nullptr ? "written " : "",
                               nameOf(tested.mode), tested.primal->name),
                   text.empty() ? "some of its code never ran" : text);
    for (size_t i = 0; i < std::min(runs.size(), mostRunsNamed) && reasons.empty(); ++i) {
        const Untested& start = *runs[i].start;
        warning.note(start.range, start.branch.valid() ? "no point that could be compared came here"
                                                       : "this ran only where it, or the gradient, was zero");
    }
    return warning;
}

}  // namespace slanglens::gradcheck
