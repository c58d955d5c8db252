// `slanglens render`.
#include "base/diagnostics/pictures.h"
#include "server/cli/running.h"
#include "server/data/number_text.h"
#include "server/run/display.h"

namespace slanglens::server {
namespace {

constexpr double framesInSecond = 60;

Frame frameOf(const Invocation& invocation) {
    Frame frame{.time = invocation.time};
    frame.number = static_cast<uint32_t>(std::clamp(std::round(frame.time * framesInSecond), 0.0, 1e9));
    if (invocation.size.empty()) return frame;
    const Shape size = parseShape(invocation.size);
    if (size.size() != 2 || !isDrawableSize(size[0], size[1]))
        throw UsageError(fmt::format("--size takes WIDTHxHEIGHT, each from 1 to {}", mostPictureSide));
    frame.width = static_cast<uint32_t>(size[0]);
    frame.height = static_cast<uint32_t>(size[1]);
    return frame;
}

/// A texture that the user gave has its own size.
void fitToScreen(const Invocation& invocation, const Scene& scene, const interp::Bindings& bindings, Frame& frame) {
    if (scene.screen == nullptr || !bindings.textures.contains(scene.screen->name)) return;
    const auto [width, height, depth] = bindings.textures.at(scene.screen->name)->extent;
    if (!invocation.size.empty() && (width != frame.width || height != frame.height))
        throw DataError(fmt::format("'{}' is {}x{}, which is not the --size", scene.screen->name, width, height));
    frame.width = width;
    frame.height = height;
}

}  // namespace

ExitStatus renderCommand(const Invocation& invocation) {
    if (!invocation.function.empty() && !invocation.entries.empty())
        throw UsageError("give --entry or --function, not both");
    if (invocation.derivative.empty() && (invocation.isForward || invocation.step))
        throw UsageError("--forward and --step need --derivative");
    Frame frame = frameOf(invocation);
    const FileKind kind = fileKindOf(invocation.output);
    Running running(invocation);
    std::optional<Scene> scene;
    std::optional<Picture> picture;
    const ExitStatus status = running.perform([&](workspace::Workspace& workspace, Transcript& transcript) {
        Diagnostics& diagnostics = transcript.diagnostics;
        scene = Scene::compile(workspace, subjectOf(workspace, running.selection, diagnostics), running.options,
                               diagnostics);
        if (!scene) return;
        if (!scene->isPainted() && scene->screen == nullptr) {
            diagnostics.report(scene->range, diag::nothingToDraw, "this program draws nothing, so use 'slanglens run'");
            return;
        }
        std::optional<Slopes> slopes;
        if (!invocation.derivative.empty()) {
            slopes = Slopes::compile(workspace, *scene, invocation.derivative, invocation.isForward, running.options,
                                     diagnostics);
            if (!slopes) return;
        }
        running.bind(scene->inputs);
        fitToScreen(invocation, *scene, running.bindings, frame);
        scene->begin(frame, running.binder, running.bindings, diagnostics);
        picture = scene->draw(frame, true, running.bindings, transcript);
        for (uint32_t done = 1; picture && done < invocation.frames; ++done) {
            frame.time += 1 / framesInSecond;
            ++frame.number;
            picture = scene->draw(frame, false, running.bindings, transcript);
        }
        if (picture) reportNotFinite(*picture, scene->range, diagnostics);
        const std::optional<SlopeImages> images =
            picture && slopes ? slopes->draw(*scene, frame, *picture, invocation.step, running.bindings, transcript)
                              : std::nullopt;
        if (!images) return;
        const std::vector<Picture> shown = shownSlopes(*picture, *images);
        const bool holdsValues = kind == FileKind::Npy || kind == FileKind::Exr || kind == FileKind::Raw;
        picture = holdsValues ? sideBySide({*picture, images->derivative, images->differences, shown.back()})
                              : sideBySide(shown);
    });
    if (status != ExitStatus::Success) return status;
    const std::string file = encodePicture(*picture, kind);
    running.writeResults(scene->inputs, false);
    writeOutput(invocation.output, file);
    return status;
}

}  // namespace slanglens::server
