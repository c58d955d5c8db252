#include "server/run/scene.h"

#include <algorithm>

#include "base/diagnostics/pictures.h"
#include "pipeline/painter.h"
#include "server/run/buffer_data.h"
#include "server/run/directives.h"

namespace slanglens::server {
namespace {

using Kind = interp::Input::Kind;

/// The `rendering` module's.
constexpr std::string_view playgroundScreen = "outputTexture";

/// Takes back the uniforms of one frame.
class GivenUniforms {
public:
    explicit GivenUniforms(interp::Bindings& bindings) : bindings_(bindings), given_(bindings.uniforms) {}
    GivenUniforms(const GivenUniforms&) = delete;
    GivenUniforms& operator=(const GivenUniforms&) = delete;
    ~GivenUniforms() { bindings_.uniforms = std::move(given_); }

private:
    interp::Bindings& bindings_;
    decltype(interp::Bindings::uniforms) given_;
};

}  // namespace

std::optional<Scene> Scene::compile(workspace::Workspace& workspace, const Subject& subject, const RunOptions& options,
                                    Diagnostics& diagnostics) {
    if (subject.parts.empty()) return std::nullopt;
    Scene scene;
    scene.subject = subject;
    for (const pipeline::Selection& part : subject.parts) {
        RunOptions own = options;
        if (&part != &subject.parts.back()) own.debugger = nullptr;
        std::unique_ptr<ir::Module> module = lowerFor(own, workspace, part, diagnostics);
        if (module == nullptr) return std::nullopt;
        const ir::Function& root = *module->roots.front();
        scene.name = root.name.str();
        scene.range = root.range;
        if (root.stage == Stage::Compute && scene.isPainted()) scene.subject.kind = Drawable::Compute;
        if (root.stage && root.stage != Stage::Compute && root.stage != Stage::Fragment) {
            diagnostics.report(root.range, diag::nothingToDraw,
                               fmt::format("'{}' is a {} shader", root.name, stageName(*root.stage)));
            return std::nullopt;
        }
        if (!root.stage) scene.differentiable = pipeline::differentiableScalarsOf(*module, root);
        if (scene.isPainted() && !pipeline::addPainter(*module, "", diagnostics)) return std::nullopt;
        const Shader* shader = scene.shaders_.emplace_back(makeShader(own, std::move(module), part, diagnostics)).get();
        if (shader == nullptr) return std::nullopt;
        const auto earlier = static_cast<ptrdiff_t>(scene.inputs.size());
        for (const ShaderInput& input : shader->inputs) {
            const auto end = scene.inputs.begin() + earlier;
            const auto known = std::ranges::find(scene.inputs.begin(), end, input.name, &ShaderInput::name);
            if (known == end)
                scene.inputs.push_back(input);
            else
                known->isUsed = known->isUsed || input.isUsed;
        }
    }
    scene.chooseScreen();
    if (scene.subject.kind == Drawable::Compute && scene.screen == nullptr) {
        diagnostics.report(scene.range, diag::nothingToDraw, fmt::format("'{}' writes no 2D texture", scene.name));
        return std::nullopt;
    }
    for (auto& [name, values] : defaultsOf(workspace, subject.parts[0].path, scene.range)) {
        const auto input = std::ranges::find(scene.inputs, name, &ShaderInput::name);
        if (input == scene.inputs.end() || input->kind != Kind::Uniform || !input->isUsed) continue;
        if (values.size() == kindsOf(*input).size())
            scene.defaults_[name] = std::move(values);
        else
            diagnostics.report(input->range, diag::defaultNotPlain, name);
    }
    return scene;
}

void Scene::chooseScreen() {
    for (const ShaderInput& input : inputs) {
        if (isPainted() || input.kind != Kind::Texture || !input.isWritable || !input.isUsed) continue;
        const ir::TextureInfo info = ir::textureInfo(input.type);
        if (info.shape == ir::TextureShape::D2 && !info.isArray &&
            (screen == nullptr || input.name == playgroundScreen))
            screen = &input;
    }
}

bool Scene::isBottomUp() const {
    return screen != nullptr && screen->name == playgroundScreen &&
           findDirective(screen->annotations, Directive::BlackScreen);
}

void Scene::fitToScreen(const interp::Bindings& bindings, bool isSizeGiven, Frame& frame) const {
    if (screen == nullptr || !bindings.textures.contains(screen->name)) return;
    const auto [width, height, depth] = bindings.textures.at(screen->name)->extent;
    if (isSizeGiven && (width != frame.width || height != frame.height))
        throw DataError(fmt::format("'{}' is {}x{}, which is not the --size", screen->name, width, height));
    frame.width = width;
    frame.height = height;
}

void Scene::begin(const Frame& frame, const Binder& binder, interp::Bindings& bindings,
                  Diagnostics& diagnostics) const {
    Supplies{frame, {frame.coarse(frame.width), frame.coarse(frame.height), 1}, true}.addResources(
        inputs, binder, bindings, diagnostics);
}

void Scene::addUniforms(const Frame& frame, interp::Bindings& bindings) const {
    Frame seen = frame;
    if (!isPainted()) {
        seen.width = frame.coarse(frame.width);
        seen.height = frame.coarse(frame.height);
    }
    Supplies{seen, {}, true}.addUniforms(inputs, bindings);
    for (const auto& [uniform, values] : defaults_) {
        if (!isGiven(uniform, bindings)) bindings.uniforms[uniform] = values;
    }
}

interp::Values Scene::valueOf(const ShaderInput& input, const Frame& frame, const interp::Bindings& bindings) const {
    interp::Bindings all{.uniforms = bindings.uniforms};
    addUniforms(frame, all);
    interp::Values values = all.uniforms[input.name];
    // The fields of a struct follow each other in its value.
    const size_t dot = input.name.rfind('.');
    const auto whole = std::ranges::find(inputs, input.name.substr(0, dot), &ShaderInput::name);
    if (values.empty() && dot != std::string::npos && whole != inputs.end() && whole->kind == Kind::Uniform) {
        values = valueOf(*whole, frame, bindings);
        for (auto field = whole + 1; field->name != input.name; ++field) {
            if (field->kind == Kind::Uniform && field->name.rfind('.') == dot &&
                !field->element->is(ir::TypeKind::Void))
                values.erase(values.begin(), values.begin() + std::min(values.size(), kindsOf(*field).size()));
        }
    }
    values.resize(kindsOf(input).size());
    return values;
}

bool Scene::moves() const {
    const auto repeats = [](const auto& shader) {
        return !findDirective(&shader->entry->annotations, Directive::Once);
    };
    if (subject.kind == Drawable::Playground) return std::ranges::any_of(shaders_, repeats);
    return std::ranges::any_of(inputs, [](const ShaderInput& input) {
        const Source source = sourceOf(input, true);
        return input.isUsed && (source == Source::Time || source == Source::FrameNumber);
    });
}

std::optional<Groups> Scene::groupsOf(const Shader& shader, const interp::Bindings& bindings,
                                      Diagnostics& diagnostics) const {
    const auto refuse = [&](const std::string& why) {
        diagnostics.report(shader.entry->range, diag::badDirective, why);
        return std::nullopt;
    };
    const ir::Annotations* annotations = &shader.entry->annotations;
    Groups threads{1, 1, 1};
    if (const auto indirect = findDirective(annotations, Directive::CallIndirect)) {
        const auto buffer = bindings.buffers.find(indirect->text(0));
        const double offset = indirect->number(1);
        if (buffer == bindings.buffers.end() || offset < 0 || offset + sizeof threads > buffer->second.bytes.size())
            return refuse(fmt::format("no buffer '{}' has three numbers at byte {}", indirect->text(0), offset));
        std::memcpy(threads.data(), &buffer->second.bytes[static_cast<size_t>(offset)], sizeof threads);
        return threads;
    }
    if (const auto call = findDirective(annotations, Directive::Call)) {
        for (size_t axis = 0; axis < 3; ++axis) {
            if (call->number(axis) < 0) return refuse("a number of threads is negative");
            threads[axis] = static_cast<uint32_t>(call->number(axis));
        }
    } else {
        const auto sizeOf = findDirective(annotations, Directive::CallSizeOf);
        const std::string resource = sizeOf && subject.kind == Drawable::Playground ? sizeOf->text(0) : screen->name;
        const auto input = std::ranges::find(inputs, resource, &ShaderInput::name);
        if (const auto texture = bindings.textures.find(resource); texture != bindings.textures.end())
            threads = texture->second->extent;
        else if (input != inputs.end() && input->kind == Kind::Buffer && bindings.buffers.contains(resource))
            threads[0] = bindings.buffers.at(resource).bytes.size() / std::max<uint64_t>(interp::strideOf(*input), 1);
        else
            return refuse(fmt::format("there is no texture or buffer '{}' with a size", resource));
    }
    for (size_t axis = 0; axis < 3; ++axis)
        threads[axis] = (uint64_t{threads[axis]} + shader.groupSize[axis] - 1) / std::max(shader.groupSize[axis], 1U);
    return threads;
}

std::optional<Picture> Scene::paint(const Shader& painter, const Frame& frame, interp::Bindings& bindings,
                                    Transcript& transcript) const {
    const GivenUniforms given(bindings);
    addUniforms(frame, bindings);
    Picture picture(frame.coarse(frame.width), frame.coarse(frame.height));
    const double width = frame.width;
    const double height = frame.height;
    bindings.uniforms[std::string(pipeline::canvasName)] =
        realsOf({width / picture.width, height / picture.height, width, height});
    return painter.draw(picture, bindings, transcript) ? std::optional(std::move(picture)) : std::nullopt;
}

std::optional<Picture> Scene::draw(const Frame& frame, bool isFirst, interp::Bindings& bindings,
                                   Transcript& transcript) const {
    if (isPainted()) return paint(*shaders_[0], frame, bindings, transcript);
    const GivenUniforms given(bindings);
    addUniforms(frame, bindings);
    for (const std::unique_ptr<Shader>& shader : shaders_) {
        if (!isFirst && findDirective(&shader->entry->annotations, Directive::Once)) continue;
        const std::optional<Groups> groups = groupsOf(*shader, bindings, transcript.diagnostics);
        if (!groups || !shader->dispatch(*groups, bindings, transcript)) return std::nullopt;
    }
    if (screen == nullptr) return Picture();
    Picture picture = pictureOf(numbersOf(*screen, *bindings.textures.at(screen->name), true));
    const auto row = [&](size_t index) {
        return picture.pixels.begin() + static_cast<ptrdiff_t>(index * picture.width);
    };
    for (size_t top = 0; isBottomUp() && top < picture.height / 2; ++top)
        std::swap_ranges(row(top), row(top + 1), row(picture.height - 1 - top));
    return picture;
}

}  // namespace slanglens::server
