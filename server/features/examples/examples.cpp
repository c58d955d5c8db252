#include "server/features/examples.h"

#include <algorithm>
#include <cmath>

#include "base/cancellation.h"
#include "server/features/fixes/fixes.h"
#include "server/features/support/example_places.h"
#include "server/features/views.h"
#include "server/run/evaluation.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

constexpr size_t lineLength = 120;
/// Enough to be well within the tolerance, and few enough to read.
constexpr int recordedDigits = 6;
constexpr size_t mostRecorded = 256;

/// Breaks at spaces outside quotes, onto lines that continue the example. It starts in this column.
std::string wrapped(const std::string& text, size_t column, const std::string& indent) {
    const std::string continuation = indent + "//     ";
    std::string result;
    size_t start = 0;
    for (size_t at = 0, quotes = 0; at <= text.size(); ++at) {
        if (at < text.size() && text[at] == '"') ++quotes;
        if (at < text.size() && (text[at] != ' ' || quotes % 2 == 1 || at == 0 || text[at - 1] == '=')) continue;
        const bool breaks = start > 0 && column + at - start > lineLength;
        if (breaks) column = continuation.size() - 1;
        result +=
            breaks ? "\n" + continuation + text.substr(start + 1, at - start - 1) : text.substr(start, at - start);
        column += at - std::exchange(start, at);
    }
    return result;
}

bool takesExamples(const Decl* decl) {
    return decl->kind == DeclKind::Function || decl->kind == DeclKind::Constructor || decl->kind == DeclKind::Subscript;
}

}  // namespace

Diagnostics diagnoseExamples(const Document& document) {
    Diagnostics all;
    for (const eval::Example& example : examplesIn(document, wholeOf(document))) {
        checkCancelled();
        const Diagnostics found = eval::checked(example).diagnostics();
        for (Diagnostic diagnostic : found.items()) {
            diagnostic.severity = std::min(diagnostic.severity, Severity::Warning);
            all.add(std::move(diagnostic));
        }
    }
    return all;
}

ExpressionInputs inputsOfExamples(const Document& document) {
    return ExpressionInputs::ofExamples(document.path(), document.analysis.project().workspaceOf(document.path()));
}

TextEdit exampleAbove(const Decl* function, const std::string& text) {
    const SourceManager& sources = function->program().sources();
    const FileRange head = extentOf(function->kind == DeclKind::Accessor ? function->parent : function);
    const std::string indent = indentAt(sources, head);
    const std::string mark = fmt::format("// {} ", eval::exampleMark);
    const bool startsLine = sources.file(head.file).lineColumn(head.begin).column == indent.size();
    return insertion(
        sources, head.file, head.begin,
        (startsLine ? "" : "\n" + indent) + mark + wrapped(text, indent.size() + mark.size(), indent) + "\n" + indent);
}

std::vector<CodeAction> exampleActions(const Document& document, FileRange range) {
    Decl* function = declarationAround(document, range.begin);
    const FileRange body = bodyRangeOf(function);
    if (!takesExamples(function) || (body.valid() && body.begin < range.begin) || !isEditable(function) ||
        sema::isRequirement(function))
        return {};
    const std::string text = sampleCallOf(document, function);
    if (text.empty()) return {};
    return {{"Add an example of " + qualifiedName(function), {exampleAbove(function, text)}}};
}

TextEdit recordedValue(const Document& document, uint32_t offset) {
    const std::vector<eval::Example> examples = examplesIn(document, {document.file, offset, offset});
    if (examples.empty()) throw Refusal("there is no example here");
    const eval::Example& example = examples.front();
    const eval::Expression& expression = eval::checked(example);
    Transcript transcript;
    eval::Compiler compiler(document.analysis.workspace(), selectionOf(document.path(), document.settings()),
                            transcript.diagnostics);
    refuseOnError(document, transcript.diagnostics);
    const std::optional<Evaluation> evaluation =
        evaluateExpression(compiler, expression, {inputsOfExamples(document)}, transcript);
    refuseOnError(document, transcript.diagnostics);
    const std::vector<eval::Leaf> leaves = evaluation ? leavesOf(evaluation->value) : std::vector<eval::Leaf>();
    const std::string text = evaluation ? toSlang(evaluation->value, recordedDigits) : "";
    if (text.empty()) throw Refusal("this example has no value to record");
    if (leaves.size() > mostRecorded) throw Refusal(fmt::format("its value has more than {} numbers", mostRecorded));
    if (std::ranges::any_of(leaves, [](const eval::Leaf& leaf) { return !std::isfinite(leaf.number.real()); }))
        throw Refusal("its value is not finite: " + toText(evaluation->value));
    const std::string type = sema::toString(expression.value->type);
    const std::vector<eval::Local> locals{{"value", type}};
    if (eval::Expression::ofText(example.function->parent, "value ~= " + text, locals)->diagnostics().hasErrors())
        throw Refusal(fmt::format("a '{}' cannot be written from its fields; expect one of them", type));

    const SourceManager& sources = document.sources();
    const bool isNew = expression.expected == nullptr;
    FileRange place = expression.extentOf(isNew ? expression.valueRange : expression.expectationRange);
    if (isNew) place.begin = place.end;
    TextEdit edit = insertion(sources, place.file, place.begin,
                              wrapped((isNew ? " ~= " : "~= ") + text, document.source().lineColumn(place.begin).column,
                                      indentAt(sources, example.range)));
    edit.range = place;
    return edit;
}

void FailedChecks::add(const Document& document, uint32_t checked, std::span<const gradcheck::Reproduction> found) {
    const auto offsetOf = [&](SourceRange range) {
        const FileRange place = document.sources().resolve(range);
        return place.file == document.file ? place.begin : checked;
    };
    const std::lock_guard lock(mutex_);
    for (const gradcheck::Reproduction& each : found) {
        Failure failure{offsetOf(each.function), {offsetOf(each.range), checked}, each.call.expression};
        for (std::string uniform : each.call.uniforms) {
            failure.example += failure.example.find(" where ") == std::string::npos ? " where " : ", ";
            failure.example += uniform.replace(uniform.find('='), 1, " = ");
        }
        const Decl* function = functionAround(document, failure.function);
        if (function == nullptr || std::ranges::count(failures_, failure) > 0) continue;
        const Decl* holder = function->kind == DeclKind::Accessor ? function->parent : function;
        if (!eval::Expression::ofText(holder->parent, failure.example)->diagnostics().hasErrors())
            failures_.push_back(std::move(failure));
    }
}

std::vector<CodeAction> FailedChecks::actions(const Document& document, FileRange range) {
    const std::lock_guard lock(mutex_);
    std::vector<CodeAction> found;
    const Decl* around = failures_.empty() ? nullptr : functionAround(document, range.begin);
    for (const Failure& failure : around != nullptr ? std::span(failures_) : std::span<Failure>()) {
        const Decl* function = functionAround(document, failure.function);
        const auto isAround = [&](uint32_t offset) { return functionAround(document, offset) == around; };
        const bool isHere = function == around || std::ranges::any_of(failure.others, isAround);
        std::string title = "Add the failing input as an example: " +
                            failure.example.substr(0, bytesOfUnits(failure.example, 80, Encoding::Utf32));
        if (function != nullptr && isHere && std::ranges::count(found, title, &CodeAction::title) == 0)
            found.push_back({std::move(title), {exampleAbove(function, failure.example)}});
    }
    return found;
}

}  // namespace slanglens::server
