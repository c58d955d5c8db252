#include "server/run/engine_shader.h"

#include <algorithm>

#include "interp/program.h"

namespace slanglens::server {
namespace {

class EngineShader final : public Shader {
public:
    EngineShader(interp::Program program, interp::Budget budget) : program_(std::move(program)), budget_(budget) {
        for (const interp::Input& input : program_.inputs()) inputs.push_back({input});
        groupSize = program_.groupSize();
    }

    /// Each output of a vertex function becomes a writable buffer, with an element for each vertex.
    void addVertexOutputs(Diagnostics& diagnostics) {
        interp::Bindings none;
        firstOutput_ = inputs.size();
        for (const interp::Output& output : program_.shadeVertices(0, 0, none, budget_, diagnostics).outputs) {
            const std::string name = output.name.empty() ? "out" : "out." + output.name;
            inputs.push_back({{.name = name,
                               .kind = interp::Input::Kind::Buffer,
                               .type = output.type,
                               .element = output.type,
                               .isWritable = true}});
        }
    }

    bool dispatch(Groups groups, interp::Bindings& bindings, Transcript& transcript) const override {
        if (firstOutput_) return shadeVertices(groups[0], *firstOutput_, bindings, transcript);
        const interp::Outcome outcome = program_.dispatch(groups, bindings, budget_, transcript.diagnostics);
        transcript.printed += outcome.printed;
        return outcome.finished;
    }

    bool draw(Picture& picture, interp::Bindings& bindings, Transcript& transcript) const override {
        // The engine's results are doubles, so a large picture goes in bands.
        const uint32_t rows = std::max((1U << 18) / picture.width & ~1U, 2U);
        for (uint32_t row = 0; row < picture.height; row += rows) {
            const interp::Canvas band{picture.width, picture.height, row, std::min(rows, picture.height - row)};
            const interp::Drawing drawing = program_.draw(band, bindings, budget_, transcript.diagnostics);
            transcript.printed += drawing.printed;
            if (!drawing.finished) return false;
            const std::vector<double>& values = drawing.outputs.at(0).values;
            Picture::Pixel* first = &picture.pixels[size_t{row} * picture.width];
            for (size_t at = 0; at < values.size(); ++at) first[at / 4][at % 4] = static_cast<float>(values[at]);
        }
        return true;
    }

private:
    bool shadeVertices(uint32_t count, size_t firstOutput, interp::Bindings& bindings, Transcript& transcript) const {
        const interp::Drawing drawing = program_.shadeVertices(count, 0, bindings, budget_, transcript.diagnostics);
        transcript.printed += drawing.printed;
        for (size_t index = 0; drawing.finished && index < drawing.outputs.size(); ++index) {
            const ShaderInput& output = inputs[firstOutput + index];
            interp::Values values;
            for (const double value : drawing.outputs[index].values)
                values.push_back(Scalar::ofReal(ScalarKind::Double, value));
            bindings.buffers[output.name] = {interp::pack(output, values)};
        }
        return drawing.finished;
    }

    interp::Program program_;
    interp::Budget budget_;
    /// Among the inputs, for a vertex function.
    std::optional<size_t> firstOutput_;
};

}  // namespace

std::unique_ptr<Shader> makeEngineShader(const RunOptions& options, ir::Module& module, Diagnostics& diagnostics) {
    ir::Function* root = module.roots.front();
    std::optional<interp::Program> program = interp::Program::prepare(
        module, root, {options.doublePrecision, options.checks, options.groupSize}, diagnostics);
    if (!program) return nullptr;
    interp::Budget budget;
    if (options.stepLimit) budget.steps = budget.groupSteps = *options.stepLimit;
    auto shader = std::make_unique<EngineShader>(std::move(*program), budget);
    if (root->stage == Stage::Vertex) shader->addVertexOutputs(diagnostics);
    return shader;
}

}  // namespace slanglens::server
