// `slanglens run`.
#include "base/diagnostics/execution.h"
#include "server/cli/running.h"
#include "server/run/scene.h"

namespace slanglens::server {

namespace {

/// That of the longest attribute, or else of one triangle.
uint32_t vertexCount(const ShaderInputs& inputs, const interp::Bindings& bindings) {
    uint64_t count = 0;
    for (const ShaderInput& input : inputs) {
        const auto given = bindings.buffers.find(input.name);
        if (input.kind == interp::Input::Kind::Attribute && given != bindings.buffers.end())
            count = std::max(count, given->second.bytes.size() / std::max<uint64_t>(interp::strideOf(input), 1));
    }
    return count != 0 ? static_cast<uint32_t>(count) : 3;
}

}  // namespace

ExitStatus runCommand(const Invocation& invocation) {
    Running running(invocation);
    pipeline::Selection& selection = running.selection;
    std::unique_ptr<Shader> shader;
    std::optional<Scene> program;
    const ExitStatus status = running.perform([&](workspace::Workspace& workspace, Transcript& transcript) {
        Diagnostics& diagnostics = transcript.diagnostics;
        if (selection.entries.empty() && selection.function.empty() && !invocation.groups &&
            !playgroundCallsOf(workspace, selection).empty()) {
            program =
                Scene::compile(workspace, subjectOf(workspace, selection, diagnostics), running.options, diagnostics);
            if (!program) return;
            running.bind(program->inputs);
            program->begin({}, running.binder, running.bindings, diagnostics);
            program->draw({}, true, running.bindings, transcript);
            return;
        }
        if (selection.stages.empty() || !selection.stages[0]) selection.stages = {stageToRun(workspace, selection)};
        std::unique_ptr<ir::Module> module = lowerFor(running.options, workspace, selection, diagnostics);
        if (module == nullptr) return;
        const ir::Function& root = *module->roots.front();
        const bool isVertex = root.stage == Stage::Vertex;
        if (isVertex && invocation.usesVulkan) throw DataError("a vertex shader runs only with --device cpu");
        if (root.stage && root.stage != Stage::Compute && !isVertex) {
            diagnostics.report(root.range, diag::onlyComputeRuns, root.name);
            return;
        }
        shader = makeShader(running.options, std::move(module), selection, diagnostics);
        if (shader == nullptr) return;
        running.bind(shader->inputs);
        const Groups groups =
            invocation.groups.value_or(Groups{isVertex ? vertexCount(shader->inputs, running.bindings) : 1, 1, 1});
        supplyForDispatch(*shader, groups, running.binder, running.bindings, diagnostics);
        shader->dispatch(groups, running.bindings, transcript);
    });
    // A playground program says what it has to say by printing.
    if (status == ExitStatus::Success) running.writeResults(program ? program->inputs : shader->inputs, !program);
    return status;
}

}  // namespace slanglens::server
