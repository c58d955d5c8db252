#include "server/run/evaluation.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/diagnostics/examples.h"
#include "base/diagnostics/running.h"
#include "base/paths.h"
#include "server/run/buffer_data.h"
#include "server/run/supplies.h"

namespace slanglens::server {
namespace {

using eval::Value;
using Kind = interp::Input::Kind;
using Flag = Argument::Flag;

std::vector<interp::Input> plainInputs(const ShaderInputs& inputs) { return {inputs.begin(), inputs.end()}; }

/// The elements from `first` on, by the sizes.
Value nested(std::span<Value>& elements, std::span<const uint32_t> shape) {
    if (shape.empty()) return std::move(std::exchange(elements, elements.subspan(1)).front());
    Value list{Value::Kind::List};
    while (list.parts.size() < shape[0]) list.parts.push_back(nested(elements, shape.subspan(1)));
    return list;
}

Value valueOf(const interp::Input& input, const interp::Buffer& buffer, std::string name) {
    const interp::Values scalars = interp::unpack(input, buffer.bytes);
    Value list{Value::Kind::List};
    for (std::span<const Scalar> rest = scalars; !rest.empty();)
        list.parts.push_back(eval::takeValue(input.element, rest));
    if (std::span<Value> elements = list.parts; buffer.shape.size() > 1) list = nested(elements, buffer.shape);
    list.name = std::move(name);
    return list;
}

class Evaluator {
public:
    Evaluator(eval::Compiled& compiled, const EvaluationOptions& options, Transcript& transcript)
        : compiled_(compiled), options_(options), transcript_(transcript) {}

    std::optional<Evaluation> run(const eval::Expression& expression) {
        const bool hasRule = compiled_.gradient != nullptr && compiled_.call->callee->backwardRule != nullptr;
        const std::optional<eval::Runner> runner = prepare(compiled_);
        if (!runner) return {};
        for (const interp::Input& input : runner->inputs()) inputs_.push_back({input, runner->uses(input)});
        if (!options_.inputs.bind(compiled_.given, inputs_, start_, transcript_.diagnostics)) return {};
        interp::Bindings after = start_;
        std::optional<eval::Outcome> outcome =
            runner->run(after, options_.steps, transcript_.printed, transcript_.diagnostics);
        if (!outcome) return {};
        result_.value = std::move(outcome->result);
        nameCases(result_.value, expression.value->type);
        for (sema::Decl* output : expression.outputs) {
            result_.outputs.push_back(*std::ranges::find(outcome->parameters, output->name.text(), &Value::name));
            nameCases(result_.outputs.back(), sema::typeOf(output));
        }
        addBuffers(*outcome, start_, after);
        // A written rule may count on what its function leaves in memory. A generated one runs the function itself.
        if (compiled_.gradient != nullptr && !addGradient(hasRule ? std::move(after) : start_)) return {};
        return std::move(result_);
    }

    /// After `run`.
    bool addExpected(eval::Compiled& compiled, Evaluation& evaluation) {
        const std::optional<eval::Runner> runner = prepare(compiled);
        std::string printed;
        std::optional<eval::Outcome> outcome =
            runner ? runner->run(start_, options_.steps, printed, transcript_.diagnostics) : std::nullopt;
        if (!outcome) return false;
        evaluation.expected = std::move(outcome->result.parts[0]);
        if (outcome->result.parts.size() > 1) evaluation.tolerance = outcome->result.parts[1].number.real();
        return true;
    }

private:
    std::optional<eval::Runner> prepare(eval::Compiled& compiled) {
        if (!pipeline::finish(*compiled.module, transcript_.diagnostics)) return {};
        return eval::Runner::prepare(*compiled.module, compiled.value, transcript_.diagnostics);
    }

    void addBuffers(const eval::Outcome& outcome, const interp::Bindings& before, const interp::Bindings& after) {
        for (const ShaderInput& input : inputs_) {
            const auto now = after.buffers.find(input.name);
            const auto old = before.buffers.find(input.name);
            if (!input.isWritable || now == after.buffers.end() || holdsGradients_.contains(input.name)) continue;
            const bool hasChanged =
                old != before.buffers.end()
                    ? old->second.bytes != now->second.bytes
                    : std::ranges::any_of(now->second.bytes, [](uint8_t byte) { return byte != 0; });
            if (!hasChanged && std::ranges::count(outcome.written, input.name) == 0) continue;
            std::erase_if(result_.buffers, [&](const Value& earlier) { return earlier.name == input.name; });
            result_.buffers.push_back(valueOf(input, now->second, input.name));
        }
    }

    /// A tensor that the function wrote is a result, so its adjoints are 1. Returns those that get a gradient.
    std::vector<const ShaderInput*> seedTensors(interp::Bindings& bindings) {
        std::vector<const ShaderInput*> receivers;
        const ShaderInput* primal = nullptr;
        for (const ShaderInput& input : inputs_) {
            if (input.kind == Kind::Tensor && input.name.ends_with("primal")) primal = &input;
            if (input.kind != Kind::Tensor || primal == nullptr || primal == &input ||
                holderOf(*primal) != holderOf(input) || !bindings.buffers.contains(primal->name))
                continue;
            holdsGradients_.insert(input.name);
            if (std::ranges::count(result_.buffers, primal->name, &Value::name) == 0) {
                if (input.isWritable) receivers.push_back(&input);
            } else if (!start_.buffers.contains(input.name) && !input.name.ends_with("_grad_out")) {
                const interp::Buffer& values = bindings.buffers[primal->name];
                const size_t count = values.bytes.size() / interp::strideOf(*primal) * kindsOf(input).size();
                bindings.buffers[input.name] = {interp::pack(input, interp::Values(count, Scalar::ofBool(true))),
                                                values.shape};
            }
        }
        return receivers;
    }

    static std::string holderOf(const ShaderInput& tensor) { return tensor.name.substr(0, tensor.name.rfind('.')); }

    bool addGradient(interp::Bindings bindings) {
        const std::optional<eval::Runner> runner =
            eval::Runner::prepare(*compiled_.module, compiled_.gradient, transcript_.diagnostics);
        // One that is missing can grow.
        std::erase_if(bindings.buffers, [](const auto& buffer) { return buffer.second.bytes.empty(); });
        const std::vector<const ShaderInput*> receivers = seedTensors(bindings);
        result_.gradientStart = bindings;
        Transcript own;
        std::optional<eval::Outcome> outcome =
            runner ? runner->run(bindings, options_.steps, own.printed, own.diagnostics) : std::nullopt;
        // A rule adds to a buffer of gradients, which need not be given.
        for (const Diagnostic& diagnostic : own.diagnostics.items()) {
            if (diagnostic.kind != &diag::unwrittenRead) transcript_.diagnostics.add(diagnostic);
        }
        if (!outcome) return false;
        result_.hasGradient = true;
        result_.gradients = std::move(outcome->result.parts);
        for (const ShaderInput* input : receivers)
            result_.gradients.push_back(valueOf(*input, bindings.buffers[input->name], holderOf(*input)));
        addBuffers(*outcome, result_.gradientStart, bindings);
        return true;
    }

    eval::Compiled& compiled_;
    const EvaluationOptions& options_;
    Transcript& transcript_;
    ShaderInputs inputs_;
    interp::Bindings start_;
    std::set<std::string> holdsGradients_;
    Evaluation result_;
};

bool agree(Scalar found, Scalar expected, std::optional<double> tolerance) {
    if (!tolerance && !isFloat(found.kind))
        return isFloat(expected.kind) ? found.real() == expected.real() : found.payload == expected.payload;
    const double error = std::abs(found.real() - expected.real());
    if (tolerance) return error <= *tolerance;
    // The last term is for rounding, so that three digits of a third are enough.
    const double size = std::max(std::abs(found.real()), std::abs(expected.real()));
    const double rounding = found.kind == ScalarKind::Half ? 1e-3 : 1e-6;
    return expected.real() == 0 ? error <= rounding : std::isfinite(error) && error <= (1e-3 + rounding) * size;
}

}  // namespace

ExpressionInputs ExpressionInputs::ofExamples(const std::string& path, const std::string& workspace) {
    const std::string folder = parentPath(path);
    // An unsaved file has no folder, and this is none that a file can be in.
    return {{}, folder, !workspace.empty() ? workspace : !folder.empty() ? folder : path};
}

std::vector<eval::Local> ExpressionInputs::locals() const {
    std::vector<eval::Local> names;
    names.reserve(arguments.size());
    for (const Argument& argument : arguments)
        names.push_back({argument.name.substr(0, argument.name.find_first_of(".["))});
    return names;
}

eval::FileBinder ExpressionInputs::fileBinder() const {
    return [folder = folder, root = workspace](const eval::Given& given, const interp::Input& input,
                                               interp::Bindings& bindings) -> std::string {
        std::vector<Argument> own;
        if (given.file.empty()) {
            std::string texel;
            for (const Scalar value : given.values) texel += (texel.empty() ? "" : ",") + value.toString();
            own = {{Flag::Set, input.name, "1x1"}, {Flag::Buffer, input.name, texel}};
        } else if (const std::string path = canonicalPath(appendPath(folder, given.file));
                   root.empty() || (given.file.find('\0') == std::string::npos && isWithin(path, root))) {
            if (input.kind == Kind::Sampler) return "a sampler takes no file";
            own = {{Flag::Buffer, input.name, "@" + path}};
        } else {
            return fmt::format("'{}' is outside the workspace, where an example may not read", given.file);
        }
        try {
            Binder().bind({{input}}, own, bindings);
        } catch (const FileError& error) {
            return error.what();
        }
        return {};
    };
}

bool ExpressionInputs::bind(std::span<const eval::Given> given, const ShaderInputs& inputs, interp::Bindings& bindings,
                            Diagnostics& diagnostics) const {
    const std::vector<interp::Input> plain = plainInputs(inputs);
    if (!eval::bindGiven(given, plain, fileBinder(), bindings, diagnostics)) return false;
    std::vector<Argument> flags = arguments;
    for (Argument& flag : flags) {
        const interp::Input* input = eval::inputNamed(plain, flag.name);
        if (input != nullptr && input->kind == Kind::Tensor) flag.name = input->name;
    }
    Binder binder;
    binder.bind(inputs, flags, bindings);
    ShaderInputs used = inputs;
    std::erase_if(used, [](const ShaderInput& input) { return input.kind != Kind::Uniform && !input.isUsed; });
    const Supplies supplies;
    supplies.addResources(used, binder, bindings, diagnostics);
    supplies.addUniforms(used, bindings);
    return true;
}

gradcheck::ExampleBinder ExpressionInputs::binder() const {
    return [self = *this](std::span<const eval::Given> given, std::span<const interp::Input> listed,
                          interp::Bindings& bindings, Diagnostics& diagnostics) {
        ShaderInputs inputs;
        for (const interp::Input& input : listed) inputs.push_back({input, input.kind != Kind::Texture});
        return self.bind(given, inputs, bindings, diagnostics);
    };
}

std::optional<Evaluation> evaluateExpression(eval::Compiler& compiler, const eval::Expression& expression,
                                             const EvaluationOptions& options, Transcript& transcript) {
    std::optional<eval::Compiled> compiled =
        compiler.compile(expression, options.gradient, transcript.diagnostics, options.function);
    if (!compiled) return {};
    Evaluator evaluator(*compiled, options, transcript);
    std::optional<Evaluation> evaluation = evaluator.run(expression);
    if (!evaluation || expression.expected == nullptr) return evaluation;
    std::optional<eval::Compiled> expected = compiler.compileExpected(expression, transcript.diagnostics);
    if (!expected || !evaluator.addExpected(*expected, *evaluation)) return {};
    nameCases(*evaluation->expected, expression.expected->type);
    return evaluation;
}

void compareWithExpected(const eval::Expression& expression, const Evaluation& evaluation, Diagnostics& diagnostics) {
    if (!evaluation.expected) return;
    const std::vector<eval::Leaf> found = leavesOf(evaluation.value);
    const std::vector<eval::Leaf> expected = leavesOf(*evaluation.expected);
    const auto [left, right] = std::ranges::mismatch(found, expected, [&](const eval::Leaf& a, const eval::Leaf& b) {
        return a.path == b.path && agree(a.number, b.number, evaluation.tolerance);
    });
    if (left == found.end() && right == expected.end()) return;
    const SourceRange range = expression.lasting(expression.valueRange.to(expression.expectationRange));
    constexpr size_t mostShown = 4;
    if (found.size() <= mostShown || left == found.end() || right == expected.end() || left->path != right->path) {
        diagnostics.report(range, diag::missedExpectation, "the value", toText(evaluation.value),
                           toText(*evaluation.expected));
        return;
    }
    const auto textOf = [](Scalar number) { return toText(Value{.kind = Value::Kind::Number, .number = number}); };
    diagnostics.report(range, diag::missedExpectation, fmt::format("'value{}'", left->path), textOf(left->number),
                       textOf(right->number));
}

}  // namespace slanglens::server
