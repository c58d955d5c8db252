// `slanglens eval`.
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/diagnostics/projects.h"
#include "server/cli/running.h"
#include "server/run/evaluation.h"

namespace slanglens::server {
namespace {

using eval::Value;
using Json = nlohmann::ordered_json;

Json jsonOf(Scalar number) {
    if (number.kind == ScalarKind::Bool) return number.truth();
    if (isUnsignedInteger(number.kind)) return static_cast<uint64_t>(number.payload);
    if (!isFloat(number.kind)) return number.integer();
    if (!std::isfinite(number.real())) return toText(Value{.kind = Value::Kind::Number, .number = number});
    // A float's own shortest digits, and not those of the double that holds it.
    return number.kind == ScalarKind::Float ? Json::parse(number.toString()) : Json(number.real());
}

Json jsonOf(const Value& value);

Json byName(const std::vector<Value>& values) {
    Json object = Json::object();
    for (const Value& value : values) object[value.name] = jsonOf(value);
    return object;
}

Json jsonOf(const Value& value) {
    if (value.kind == Value::Kind::Nothing) return nullptr;
    if (value.kind == Value::Kind::Number) return jsonOf(value.number);
    if (value.kind == Value::Kind::Struct) return byName(value.parts);
    Json array = Json::array();
    for (const Value& part : value.parts) array.push_back(jsonOf(part));
    return array;
}

std::string asJson(const Evaluation& evaluation, const std::string& printed) {
    Json whole{{"value", jsonOf(evaluation.value)}, {"gradients", byName(evaluation.gradients)}};
    if (!evaluation.outputs.empty()) whole["outputs"] = byName(evaluation.outputs);
    if (!evaluation.buffers.empty()) whole["buffers"] = byName(evaluation.buffers);
    if (!printed.empty()) whole["printed"] = printed;
    return whole.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

/// A line for each field.
void addLines(std::string& text, const std::string& name, const Value& value) {
    if (value.kind == Value::Kind::Struct && !value.parts.empty()) {
        for (const Value& part : value.parts) addLines(text, name + (name.empty() ? "" : ".") + part.name, part);
    } else if (const std::string own = toText(value); !own.empty()) {
        text += name + (name.empty() ? "" : ": ") + own + '\n';
    }
}

std::string asLines(const Evaluation& evaluation) {
    std::string text;
    addLines(text, "", evaluation.value);
    for (const Value& output : evaluation.outputs) addLines(text, output.name, output);
    for (const Value& gradient : evaluation.gradients) addLines(text, gradient.name + ".grad", gradient);
    for (const Value& buffer : evaluation.buffers) addLines(text, buffer.name, buffer);
    return text;
}

}  // namespace

ExitStatus evalCommand(const Invocation& given) {
    Invocation invocation = given;
    Job job(invocation);
    const pipeline::Selection selection = job.selectionFor(job.onlyFile());
    const EvaluationOptions options{{argumentsOf(invocation), currentFolder(), ""},
                                    invocation.wantsGradient ? eval::Gradient::Required : eval::Gradient::Unwanted,
                                    invocation.stepLimit.value_or(interp::Budget().groupSteps)};
    std::optional<Evaluation> evaluation;
    Transcript transcript;
    std::exception_ptr failure;
    job.forEachFile([&](Analysis& analysis, const std::string& path) {
        Diagnostics& diagnostics = transcript.diagnostics;
        eval::Compiler compiler(analysis.workspace(), selection, diagnostics);
        if (sema::Module* module = compiler.module()) {
            const auto expression =
                eval::Expression::ofText(module->root, invocation.expression, options.inputs.locals());
            try {
                evaluation = evaluateExpression(compiler, *expression, options, transcript);
            } catch (const FileError&) {
                failure = std::current_exception();
            }
            if (evaluation) compareWithExpected(*expression, *evaluation, diagnostics);
            // One of them may be why a name is missing.
            const Diagnostics errors = pipeline::errorsOf(analysis.workspace(), compiler.request().modules);
            if (!evaluation)
                diagnostics.append(errors);
            else if (errors.size() > 0)
                diagnostics.report(errors.items()[0].range, diag::errorsElsewhere, errors.items()[0].message);
        }
        job.add(analysis, diagnostics, path);
    });
    if (failure) std::rethrow_exception(failure);
    if (given.format == ReportFormat::Text)
        writeOutput("", transcript.printed + (evaluation ? asLines(*evaluation) : ""));
    else if (evaluation)
        writeOutput("", asJson(*evaluation, transcript.printed));
    // Standard output holds one JSON value: the result, or else the errors.
    if (evaluation) invocation.format = ReportFormat::Text;
    return job.finish(stderr);
}

}  // namespace slanglens::server
