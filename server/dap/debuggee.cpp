#include "server/dap/debuggee.h"

#include <fmt/format.h>

#include "autodiff/cost.h"
#include "autodiff/differentials.h"
#include "eval/compile.h"
#include "ir/builder.h"
#include "sema/header.h"
#include "server/features/pictures.h"
#include "server/features/support/declarations.h"
#include "server/features/support/directives.h"
#include "server/features/views.h"
#include "server/run/evaluation.h"
#include "server/run/random_inputs.h"
#include "server/run/scene.h"
#include "server/system/text.h"

namespace slanglens::server::dap {
namespace {

/// Stands in a scene for the shader that is debugged. It runs nothing, and keeps what it was to be run with.
class Interceptor final : public Shader {
public:
    Interceptor(const debug::Recording& recording, std::optional<Groups>& groups,
                decltype(interp::Bindings::uniforms)& uniforms)
        : groups_(groups), uniforms_(uniforms) {
        for (const interp::Input& input : recording.inputs()) inputs.push_back({input});
        groupSize = recording.groupSize();
    }

    bool dispatch(Groups groups, interp::Bindings& bindings, Transcript&) const override {
        groups_ = groups;
        uniforms_ = bindings.uniforms;
        return false;
    }
    bool draw(Picture&, interp::Bindings& bindings, Transcript& transcript) const override {
        return dispatch({}, bindings, transcript);
    }

private:
    std::optional<Groups>& groups_;
    decltype(interp::Bindings::uniforms)& uniforms_;
};

/// A written rule takes the place of both sweeps, so the function itself would never be seen.
void runFunctionFirst(eval::Compiled& compiled) {
    ir::Builder builder(*compiled.module, compiled.gradient->body->first);
    std::vector<ir::Inst*> arguments;
    for (ir::Inst* parameter : compiled.gradient->parameters) {
        const bool isValue = parameter->direction == ir::Direction::In;
        arguments.push_back(isValue ? parameter : builder.variableWith(builder.load(parameter)));
    }
    compiled.value->stage.reset();
    builder.call(compiled.value, arguments);
}

bool isWritableTensor(const ShaderInput& input) {
    return input.kind == interp::Input::Kind::Tensor && input.isWritable;
}

/// A tensor that the call writes is a result, whose gradient starts as ones. Only a run can tell which those are.
bool seedTensors(eval::Compiler& compiler, const eval::Expression& expression, const EvaluationOptions& options,
                 const ShaderInputs& inputs, interp::Bindings& bindings) {
    compiler.request().keepsSource = false;
    Transcript unseen;
    std::optional<Evaluation> evaluation = evaluateExpression(compiler, expression, options, unseen);
    if (!evaluation) return false;
    for (const ShaderInput& input : inputs) {
        const auto seed = evaluation->gradientStart.buffers.find(input.name);
        const bool isWritten = std::ranges::count(evaluation->buffers, input.name, &eval::Value::name) != 0;
        if (input.kind != interp::Input::Kind::Tensor || isWritten || seed == evaluation->gradientStart.buffers.end())
            continue;
        if (interp::Buffer& own = bindings.buffers[input.name]; own.bytes.empty()) own = std::move(seed->second);
    }
    return true;
}

Project::Options optionsOf(const Launch& launch) {
    Project::Options options{.flags = launch.flags.settings, .editorSettings = launch.flags.editorSettings};
    if (!launch.root.empty()) options.roots = {launch.root};
    return options;
}

}  // namespace

Debuggee::Debuggee(Launch wanted) : launch(std::move(wanted)), project(optionsOf(launch)), analysis(project) {
    project.selectProfile(launch.flags.profile);
    analysis.pollProject();
    for (const auto& [path, text] : launch.unsaved) analysis.setBuffer(path, std::make_shared<const std::string>(text));
    const std::string profile = launch.flags.profile.value_or("");
    if (!profile.empty() && std::ranges::count(project.profilesFor(launch.program), profile) == 0)
        throw Refusal("no settings file has the profile '" + profile + "' in slanglens.profiles");
    selection = selectionOf(launch.program, project.settingsFor(launch.program));
    if (!launch.expression.empty()) {
        startExpression();
    } else if (launch.isPicture) {
        startPicture();
    } else {
        startThread();
    }
    if (diagnostics.hasErrors()) recording.reset();
}

void Debuggee::prepare(std::unique_ptr<ir::Module> module, Diagnostics& found) {
    const RunOptions& options = launch.flags.options;
    recording =
        debug::Recording::prepare(std::move(module), {options.doublePrecision, options.checks, options.groupSize},
                                  found, launch.usesSlangcRules ? autodiff::Rules::Slangc : autodiff::Rules::Own);
}

RunOptions Debuggee::recordingOptions() {
    RunOptions options = launch.flags.options;
    options.debugger = [this](std::unique_ptr<ir::Module> module, Diagnostics& found) -> std::unique_ptr<Shader> {
        prepare(std::move(module), found);
        return recording != nullptr ? std::make_unique<Interceptor>(*recording, dispatched_, uniforms_) : nullptr;
    };
    return options;
}

void Debuggee::bind(const ShaderInputs& inputs) {
    binder_.bind(inputs, launch.flags.arguments, bindings_);
    if (launch.flags.fillSeed) addRandomInputs(inputs, *launch.flags.fillSeed, binder_, bindings_);
}

void Debuggee::start(const debug::Start& start) {
    debug::Limits limits;
    if (launch.flags.options.stepLimit) limits.steps = *launch.flags.options.stepLimit;
    if (!diagnostics.hasErrors()) recording->start(start, std::move(bindings_), limits, diagnostics);
}

debug::GridStart Debuggee::gridStart(Groups groups, Groups thread) {
    const Groups size = recording->groupSize();
    for (size_t axis = 0; axis < 3; ++axis) {
        followsOtherGroups = followsOtherGroups || thread[axis] >= size[axis];
        if (thread[axis] / size[axis] < groups[axis]) continue;
        throw Refusal(fmt::format("there is no thread ({}) in {} groups of {}", fmt::join(thread, ", "),
                                  fmt::join(groups, "x"), fmt::join(size, "x")));
    }
    debug::GridStart start{groups, thread};
    // The other thread of a race may be in any earlier group.
    if (std::ranges::count(launch.filters, "race") != 0) start.runsEarlierGroups = true;
    return start;
}

void Debuggee::startExpression() {
    eval::Compiler compiler(analysis.workspace(), selection, diagnostics);
    if (compiler.module() == nullptr) return;
    compiler.request().keepsSource = true;
    // An example is written in the scope of its function, and its gradient is that function's.
    sema::Decl* function = nullptr;
    if (const std::optional<Document> document = openDocument(analysis, launch.program); document && launch.position)
        function = functionAround(*document, offsetIn(*document));
    ExpressionInputs inputs = ExpressionInputs::ofExamples(launch.program, project.workspaceOf(launch.program));
    inputs.arguments = launch.flags.arguments;
    expression_ = eval::Expression::ofText(function != nullptr ? function->parent : compiler.module()->root,
                                           launch.expression, inputs.locals());
    std::optional<eval::Compiled> compiled =
        compiler.compile(*expression_, launch.wantsGradient ? eval::Gradient::Required : eval::Gradient::Unwanted,
                         diagnostics, function);
    if (!compiled) return;
    if (launch.wantsGradient && compiled->call->callee->backwardRule != nullptr) runFunctionFirst(*compiled);
    compiled->module->roots = {launch.wantsGradient ? compiled->gradient : compiled->value};
    const std::unique_ptr<Shader> shader =
        makeShader(recordingOptions(), std::move(compiled->module), selection, diagnostics);
    if (shader == nullptr) return;
    if (launch.flags.fillSeed) bind(shader->inputs);
    if (!inputs.bind(compiled->given, shader->inputs, bindings_, diagnostics)) return;
    if (launch.wantsGradient && std::ranges::any_of(shader->inputs, isWritableTensor)) {
        const EvaluationOptions options{inputs, eval::Gradient::Required,
                                        launch.flags.options.stepLimit.value_or(eval::exampleSteps), function};
        if (!seedTensors(compiler, *expression_, options, shader->inputs, bindings_))
            remarks.emplace_back("The call does not run to its end, so no tensor starts with a gradient of 1.");
    }
    start(debug::GridStart{});
}

void Debuggee::startThread() {
    workspace::Workspace& workspace = analysis.workspace();
    pipeline::Selection chosen = selection;
    if (!launch.entry.empty()) chosen.entries = {launch.entry};
    chosen.function = launch.function;
    const Stage stage = launch.flags.stage.value_or(stageToRun(workspace, chosen));
    chosen.stages = {stage};
    const auto isLaunched = [&](const pipeline::Selection& call) {
        return launch.entry.empty() || call.declaration->name == launch.entry;
    };
    const bool isPlayground = !launch.flags.groups && launch.function.empty() &&
                              std::ranges::any_of(playgroundCallsOf(workspace, selection), isLaunched);
    if (isPlayground || (stage == Stage::Fragment && launch.function.empty())) return startPicture();

    const RunOptions options = recordingOptions();
    std::unique_ptr<ir::Module> module = lowerFor(options, workspace, chosen, diagnostics);
    if (module == nullptr) return;
    if (const ir::Function& root = *module->roots.front(); root.stage && root.stage != Stage::Compute) {
        throw Refusal(
            fmt::format("'{}' is a {} shader, and only compute and fragment ones can be launched; "
                        "call it in an 'expression'",
                        root.name, stageName(*root.stage)));
    }
    const std::unique_ptr<Shader> shader = makeShader(options, std::move(module), chosen, diagnostics);
    if (shader == nullptr) return;
    bind(shader->inputs);
    const Groups thread = launch.thread.value_or(Groups{});
    Groups groups{};
    for (size_t axis = 0; axis < 3; ++axis)
        groups[axis] = launch.flags.groups ? (*launch.flags.groups)[axis] : thread[axis] / shader->groupSize[axis] + 1;
    supplyForDispatch(*shader, groups, binder_, bindings_, diagnostics);
    start(gridStart(groups, thread));
}

void Debuggee::startPicture() {
    const std::optional<Document> document = openDocument(analysis, launch.program);
    if (!document) throw Refusal("cannot read '" + launch.writtenProgram + "'");
    pipeline::Selection named = selection;
    named.entries = {launch.entry};
    named.stages = {launch.flags.stage};
    Subject subject = !launch.entry.empty()
                          ? subjectOf(analysis.workspace(), named, diagnostics)
                          : subjectAt(*document, "", launch.function,
                                      launch.position ? std::optional(offsetIn(*document)) : std::nullopt, diagnostics);
    // The calls of a playground program that come before the chosen one run first, unrecorded.
    const auto chosen = std::ranges::find_if(subject.parts, [&](const pipeline::Selection& part) {
        return part.declaration != nullptr && part.declaration->name == launch.entry;
    });
    if (chosen != subject.parts.end()) subject.parts.erase(chosen + 1, subject.parts.end());
    const std::optional<Scene> scene = Scene::compile(analysis.workspace(), subject, recordingOptions(), diagnostics);
    if (!scene) return;
    bind(scene->inputs);
    Frame frame = launch.flags.frame;
    scene->fitToScreen(bindings_, launch.flags.hasSize, frame);
    scene->begin(frame, binder_, bindings_, diagnostics);
    Transcript earlier;
    scene->draw(frame, true, bindings_, earlier);
    diagnostics.append(earlier.diagnostics);
    if (!dispatched_) return;
    bindings_.uniforms = std::move(uniforms_);
    if (subject.kind == Drawable::Playground && frame.number != 0)
        remarks.emplace_back("The program starts afresh, so its buffers do not hold what earlier frames left in them.");

    if (scene->isPainted() && launch.thread)
        throw Refusal(fmt::format("'{}' draws pixels, so give 'pixel' and not 'thread'", scene->name));
    if (!scene->isPainted() && !launch.pixel) return start(gridStart(*dispatched_, launch.thread.value_or(Groups{})));
    const auto [x, y] = launch.pixel.value_or(std::array{frame.width / 2, frame.height / 2});
    if (x >= frame.width || y >= frame.height) {
        throw Refusal(fmt::format("the pixel ({}, {}) is outside the picture of {}x{}; give its --size in 'args'", x, y,
                                  frame.width, frame.height));
    }
    followsOneThread = true;
    if (scene->isPainted()) return start(debug::PixelStart{{frame.width, frame.height}, {x, y}});
    start(gridStart(*dispatched_, {x, scene->isBottomUp() ? frame.height - 1 - y : y, 0}));
}

uint32_t Debuggee::offsetIn(const Document& document) const {
    const SourceFile& file = document.source();
    const uint32_t line = std::min(launch.position->line, file.lineCount() - 1);
    return file.lineStart(line) + bytesOfUnits(file.lineText(line), launch.position->column, Encoding::Utf16);
}

std::string Debuggee::describe(const Diagnostic& diagnostic) {
    const std::string text = fmt::format("{}[{}]: {}", diagnostic.severity == Severity::Error ? "error" : "warning",
                                         diagnostic.kind->code, diagnostic.message);
    const FileRange where = sources().resolve(diagnostic.range);
    return where.valid() ? withPlace(sources().file(where.file), where.begin, text) : text;
}

std::string Debuggee::results() {
    const std::optional<interp::Values> scalars = recording->outputs(recording->firstThread());
    if (!scalars) return "The pixel was discarded.\n";
    std::string lines;
    const auto add = [&](std::string_view name, const eval::Value& value) {
        if (const std::string text = eval::toText(value); !text.empty()) lines += fmt::format("{} = {}\n", name, text);
    };
    const ir::Function& root = *recording->module().roots.front();
    std::span<const Scalar> rest = *scalars;
    eval::Value result = eval::takeValue(root.result, rest);
    if (launch.wantsGradient) {
        for (const eval::Value& gradient : result.parts) add(gradient.name + ".grad", gradient);
        return lines;
    }
    if (expression_ != nullptr) eval::nameCases(result, expression_->value->type);
    add("result", result);
    for (const ir::Inst* parameter : root.parameters) {
        if (parameter->direction == ir::Direction::In) continue;
        eval::Value value = eval::takeValue(autodiff::valueTypeOf(parameter), rest);
        if (expression_ != nullptr) {
            const auto output = std::ranges::find(expression_->outputs, parameter->name, &sema::Decl::name);
            if (output == expression_->outputs.end()) continue;
            eval::nameCases(value, sema::typeOf(*output));
        }
        add(parameter->name.text(), value);
    }
    return lines;
}

bool Debuggee::isShown(const ir::SourceFunction* function) {
    static const Name wrapper("<expression>");
    return function != nullptr && function->name != wrapper;
}

const syntax::MacroDefinition* Debuggee::macroBehind(SourceRange call) {
    // What a macro's definition has written lies at the macro's name.
    const FileRange last = sources().resolve({call.segment, call.last, call.last});
    if (!last.valid() || !isIdentifier(textOf(sources(), last))) return nullptr;
    workspace::Workspace& workspace = analysis.workspace();
    for (sema::Module* module : workspace.closureOf(*workspace.moduleOf(launch.program))) {
        if (workspace.parsedFileOf(*module, last.file) == nullptr) continue;
        const std::optional<MacroAt> macro = macroAt({analysis, *module, last.file}, last.begin);
        if (macro && macro->definition->nameRange.valid()) return macro->definition;
    }
    return nullptr;
}

std::optional<Position> Debuggee::lastStopOf(Thread thread, Position position) const {
    for (Position end = std::min(position + 1, recording->size()); end > 0; --end) {
        if (recording->isActive(end - 1, thread)) return end - 1;
    }
    return std::nullopt;
}

}  // namespace slanglens::server::dap
