#include "server/features/examples/testing.h"

#include <algorithm>
#include <cmath>

#include "base/diagnostics/alignment.h"
#include "base/diagnostics/examples.h"
#include "base/diagnostics/running.h"
#include "sema/flow/walk.h"
#include "sema/types.h"
#include "server/features/examples.h"
#include "server/features/views.h"
#include "syntax/file_tokens.h"

namespace slanglens::server {
namespace {

using eval::Value;

/// Reports the first number that is not finite. Returns whether there is one.
bool reportNotFinite(SourceRange range, std::string_view kind, const Value& value, Diagnostics& diagnostics) {
    for (const eval::Leaf& leaf : leavesOf(value)) {
        if (std::isfinite(leaf.number.real())) continue;
        const std::string name = (value.name.empty() && !leaf.path.empty() ? "value" : value.name) + leaf.path;
        diagnostics.report(range, diag::exampleNotFinite,
                           name.empty() ? "the value" : fmt::format("{}'{}'", kind, name),
                           toText(Value{.kind = Value::Kind::Number, .number = leaf.number}));
        return true;
    }
    return false;
}

/// Such as `f(2) == 4` or `all(f(2) > 0)`, which would otherwise pass when it is false.
bool isClaim(const eval::Expression& expression) {
    const sema::Expr* call = expression.callOf(nullptr);
    const sema::Decl* callee = call != nullptr ? sema::flow::calleeOf(*call) : nullptr;
    const bool isOperation = callee != nullptr
                                 ? sema::isInLibrary(callee) || callee->name.text().starts_with("operator")
                                 : expression.value->kind != sema::ExprKind::Field;
    return expression.expected == nullptr && isOperation &&
           sema::scalarKindOf(sema::componentType(expression.value->type)) == ScalarKind::Bool;
}

/// What the run does there is its own choice, so a GPU may give another value.
bool isUndefined(const Diagnostic& finding) {
    return finding.kind == &diag::outOfBounds || finding.kind == &diag::unwrittenRead ||
           finding.kind == &diag::misalignedAccess;
}

/// Makes such findings errors, and leads from each failure elsewhere back to the example.
Diagnostics asFailures(const Diagnostics& ofRun, const eval::Example& example, SourceRange range) {
    Diagnostics noted;
    for (Diagnostic diagnostic : ofRun.items()) {
        if (isUndefined(diagnostic)) diagnostic.severity = Severity::Error;
        const FileRange where = example.file->tokens->sources.resolve(diagnostic.range);
        if (!example.range.touches(where.file, where.begin)) diagnostic.note(range, "found from this example");
        noted.add(std::move(diagnostic));
    }
    return noted;
}

}  // namespace

ExampleTester::ExampleTester(const Document& document, std::optional<uint64_t> steps, Diagnostics& diagnostics)
    : compiler_(document.analysis.workspace(), selectionOf(document.path(), document.settings()), diagnostics),
      options_{inputsOfExamples(document), eval::Gradient::IfAny, steps.value_or(eval::exampleSteps)} {}

bool ExampleTester::checkGradient(const eval::Example& example, Diagnostics& diagnostics) {
    Diagnostics problems;
    const std::vector<gradcheck::ExamplePoint> points =
        gradcheck::pointsOfCalls(compiler_, example, options_.inputs.binder(), problems);
    // The run has shown the others.
    for (const Diagnostic& problem : problems.items()) {
        if (problem.kind == &diag::exampleUnchecked || problem.severity == Severity::Error) diagnostics.add(problem);
    }
    bool isCompared = false;
    for (const gradcheck::ExamplePoint& point : points) {
        isCompared |= gradcheck::checkExample(compiler_, point, false, 1, ledger_, diagnostics).verdict ==
                      gradcheck::Verdict::Passed;
    }
    return isCompared;
}

ExampleResult ExampleTester::test(const eval::Example& example) {
    ExampleResult result;
    Diagnostics& diagnostics = result.transcript.diagnostics;
    const eval::Expression& expression = eval::checked(example);
    const SourceRange range = expression.lasting(expression.valueRange);
    if (compiler_.module() == nullptr) {
        diagnostics.report(range, diag::badExpression, "the settings have an error");
        return result;
    }
    options_.function = example.function;
    const std::optional<Evaluation> evaluation = evaluateExpression(compiler_, expression, options_, result.transcript);
    if (!evaluation || std::ranges::any_of(diagnostics.items(), isUndefined)) {
        diagnostics = asFailures(diagnostics, example, range);
        return result;
    }
    result.value = toText(evaluation->value);
    const auto anyIn = [&](const std::vector<Value>& values, std::string_view kind) {
        return std::ranges::any_of(
            values, [&](const Value& value) { return reportNotFinite(range, kind, value, diagnostics); });
    };
    if (reportNotFinite(range, "", evaluation->value, diagnostics) || anyIn(evaluation->outputs, "")) return result;
    compareWithExpected(expression, *evaluation, diagnostics);
    const std::vector<eval::Leaf> leaves = leavesOf(evaluation->value);
    if (isClaim(expression) && !std::ranges::all_of(leaves, &Scalar::truth, &eval::Leaf::number))
        diagnostics.report(range, diag::missedExpectation, "the value", result.value, "true");
    result.comparedValue = expression.expected != nullptr || isClaim(expression);

    // The check says where a NaN comes from, so it goes first.
    Diagnostics ofGradient;
    result.comparedGradient = checkGradient(example, ofGradient);
    if (ofGradient.hasErrors() || !(anyIn(evaluation->gradients, "the gradient of ") || anyIn(evaluation->buffers, "")))
        diagnostics.append(ofGradient);
    return result;
}

}  // namespace slanglens::server
