#include "gradcheck/hunt/report.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

#include "base/diagnostics/gradcheck.h"

namespace slanglens::gradcheck {

using ir::Op;

namespace {

constexpr size_t longestQuote = 60;
constexpr size_t mostNamed = 3;
constexpr size_t mostSteps = 8;

std::string shown(double number) { return std::isnan(number) ? "NaN" : fmt::format("{:.6g}", number + 0.0); }

std::string quoted(const SourceManager& sources, SourceRange range) {
    const std::string_view text = sources.resolve(range).valid() ? sources.text(range) : "";
    if (text.empty()) return "an operation";
    const size_t end =
        std::min(text.find_first_of("\r\n"), text.size() > longestQuote ? text.rfind(' ', longestQuote) : text.size());
    return end < text.size() ? fmt::format("'{} ...'", text.substr(0, end)) : fmt::format("'{}'", text);
}

/// Such as `0 / 0` or `exp(100) overflows float`.
std::string arithmeticOf(const Origin& origin) {
    const Numbers& operands = origin.operands;
    const std::optional<BinaryOp> binary = ir::asBinary(origin.op);
    std::string text = shown(operands.at(0));
    if (binary) {
        text += fmt::format(" {} {}", spelling(*binary), shown(operands.at(1)));
    } else if (origin.op != Op::Convert) {
        text =
            fmt::format("{}({}{})", ir::opName(origin.op), text, operands.size() > 1 ? ", " + shown(operands[1]) : "");
        text[0] = static_cast<char>(std::tolower(text[0]));
    }
    const bool overflows = std::isinf(origin.value) && origin.op != Op::Atanh &&
                           std::ranges::all_of(operands, [](double each) { return each != 0 && std::isfinite(each); });
    return overflows ? fmt::format("{} overflows {}", text, scalarName(origin.kind)) : text;
}

std::string listed(const std::vector<std::string>& names) {
    std::string text;
    for (size_t i = 0; i < std::min(names.size(), mostNamed); ++i) {
        const bool isResult = names[i].starts_with("the result");
        text += i == 0 ? "" : i + 1 == names.size() ? " and " : ", ";
        text += isResult ? names[i] : "'" + names[i] + "'";
    }
    return names.size() > mostNamed ? fmt::format("{} and {} more", text, names.size() - mostNamed) : text;
}

std::string consequenceOf(const ir::Function& function, const NonFinite& finding) {
    const std::string outcome = shown(finding.outcome);
    if (!finding.spoilsValue)
        return fmt::format("the {} of '{}' is {} for {}", finding.isForward ? "tangent" : "gradient", function.name,
                           outcome, listed(finding.spoiled));
    const std::string truth = finding.trueValue ? shown(*finding.trueValue) : "finite";
    return fmt::format("'{}' gives {} for {}, whose true value is {}", function.name, outcome,
                       listed({finding.spoiled.front()}), truth);
}

/// One note for each line, and for a long path its two ends.
void notePath(Diagnostic& diagnostic, const SourceManager& sources, const NonFinite& finding) {
    std::set<std::pair<FileId, uint32_t>> lines;
    const auto isOnNewLine = [&](SourceRange range) {
        const FileRange place = sources.resolve(range);
        // A bare name is where an adjoint is gathered, which says nothing.
        return place.valid() && range.first != range.last &&
               lines.emplace(place.file, sources.file(place.file).lineColumn(place.begin).line).second;
    };
    isOnNewLine(finding.origin.range);
    std::vector<SourceRange> steps;
    std::ranges::copy_if(finding.origin.path, std::back_inserter(steps), isOnNewLine);
    if (steps.size() > mostSteps) steps.erase(steps.begin() + mostSteps / 2, steps.end() - mostSteps / 2);
    for (const SourceRange step : steps) diagnostic.note(step, "it goes on through " + quoted(sources, step));
}

}  // namespace

Diagnostic& reportNonFinite(Diagnostics& diagnostics, const SourceManager& sources, const ir::Function& function,
                            const NonFinite& finding, const CallText& text, bool isAtStatedPoint) {
    const Origin& origin = finding.origin;
    const SourceRange range = sources.resolve(origin.range).valid() ? origin.range : function.range;
    Diagnostic& diagnostic = diagnostics.report(
        range, isAtStatedPoint ? diag::notFiniteAtStatedPoint : diag::notFinite,
        (finding.isInDerivative ? "the derivative of " : "") + quoted(sources, range),
        fmt::format("{} ({})", shown(origin.value), arithmeticOf(origin)), finding.point,
        consequenceOf(function, finding),
        finding.isInOwnBuild ? "slangc's build and ours both have this" : "only slangc's build has this");
    notePath(diagnostic, sources, finding);
    std::string call = text.expression;
    for (const std::string& uniform : text.uniforms) call += call.empty() ? "" : " --set " + uniform;
    return diagnostic.note(function.range, call.empty() ? "the function is here" : "the call is " + call);
}

}  // namespace slanglens::gradcheck
