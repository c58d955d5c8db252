// `slanglens render`.
#include "base/diagnostics/pictures.h"
#include "server/cli/running.h"
#include "server/run/display.h"

namespace slanglens::server {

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
        scene->fitToScreen(running.bindings, !invocation.size.empty(), frame);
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
