#include "gradcheck/example_check.h"

#include <algorithm>

#include "base/diagnostics/examples.h"
#include "base/diagnostics/gradcheck.h"
#include "sema/flow/walk.h"

namespace slanglens::gradcheck {
namespace {

const sema::Decl* subjectOf(const eval::Example& example) {
    const sema::Expr* call = eval::checked(example).callOf(example.function);
    const sema::Term* callee = call == nullptr                      ? nullptr
                               : call->kind == sema::ExprKind::Call ? call->term
                                                                    : sema::flow::accessorFor(*call, false);
    return callee != nullptr && callee->decl != nullptr ? callee->decl : example.function;
}

}  // namespace

InstanceResult checkExample(eval::Compiler& compiler, const ExamplePoint& point, bool triesNearby, uint64_t seed,
                            Ledger& ledger, Diagnostics& diagnostics) {
    Diagnostics found;
    const std::unique_ptr<ir::Module> module = lowerDerivativeAt(compiler, point, found);
    if (module == nullptr) {
        diagnostics.report(point.range, diag::exampleUnchecked, found.items().back().message);
        return {Verdict::Unchecked};
    }
    found = {};
    const auto lowerAgain = [&] {
        Diagnostics repeated;
        return lowerDerivativeAt(compiler, point, repeated);
    };
    InstanceResult result = checkInstance(*module, lowerAgain, compiler.module()->unit.program, {seed}, ledger, found,
                                          {&point, std::span(&point, triesNearby ? 1 : 0)});
    for (Diagnostic diagnostic : found.items()) {
        if (diagnostic.severity == Severity::Error) diagnostic.note(point.range, "found from this example");
        if (diagnostic.severity == Severity::Error || diagnostic.kind == &diag::exampleUnchecked ||
            (result.verdict == Verdict::Unchecked && diagnostic.kind == &diag::gradientUnchecked))
            diagnostics.add(std::move(diagnostic));
    }
    result.reproductions.clear();
    return result;
}

std::vector<ExamplePoint> FileExamples::pointsOf(SourceRange function, Diagnostics& diagnostics) {
    const SourceManager& sources = workspace_.sources();
    const FileRange place = sources.resolve(function);
    sema::Module* module = workspace_.moduleOf(selection_.path);
    if (!place.valid() || module == nullptr) return {};
    const auto [known, isNew] = examples_.try_emplace(place.file);
    for (const eval::Example& example :
         isNew ? eval::examplesOf(workspace_, *module, place.file) : std::vector<eval::Example>()) {
        const FileRange subject =
            example.function != nullptr ? sources.resolve(subjectOf(example)->range) : FileRange();
        if (subject.file == place.file) known->second.emplace(subject.begin, example);
    }
    std::vector<ExamplePoint> points;
    for (auto [next, end] = known->second.equal_range(place.begin); next != end; ++next) {
        Diagnostics problems;
        if (!compiler_) compiler_.emplace(workspace_, selection_, problems);
        if (compiler_->module() != nullptr)
            std::ranges::move(pointsOfCalls(*compiler_, next->second, bind_, problems), std::back_inserter(points));
        const auto worst = std::ranges::max_element(problems.items(), {}, &Diagnostic::severity);
        if (worst != problems.items().end() && worst->kind == &diag::exampleUnchecked)
            diagnostics.add(*worst);
        else if (problems.hasErrors())
            diagnostics.report(sources.bytes(next->second.range), diag::exampleUnchecked, worst->message);
    }
    return points;
}

}  // namespace slanglens::gradcheck
