// Derivative images: a function's derivative at each pixel, beside finite differences.
#pragma once

#include "server/run/scene.h"

namespace slanglens::server {

enum class Agreement : uint8_t {
    Agrees,
    /// The derivative is right at the pixel, but the value jumps or bends sharply within the step. Or the value is
    /// not finite, and nothing can be said.
    Jumps,
    Differs,
};

struct SlopeImages {
    Picture derivative;
    /// Central ones, over the step.
    Picture differences;
    std::vector<Agreement> verdicts;
    double step = 0;
    /// The size that all but the largest few slopes stay within.
    float scale = 0;

    size_t count(Agreement verdict) const;
};

/// The channel that is furthest from zero, or one that is not finite.
float strongestOf(const Picture::Pixel& pixel);

/// It computes on the processor and in double precision, since differences of floats are too rough to judge by.
class Slopes {
public:
    /// `by` is one of the scene's `differentiable`. The derivative is the backward one, if there is one and unless
    /// `isForward`. Nothing after an error.
    static std::optional<Slopes> compile(workspace::Workspace& workspace, const Scene& scene, const std::string& by,
                                         bool isForward, RunOptions options, Diagnostics& diagnostics);

    /// With no `step`, it is a five hundredth of the parameter or of 1. A difference is a warning in the transcript.
    std::optional<SlopeImages> draw(const Scene& scene, const Frame& frame, const Picture& picture,
                                    std::optional<double> step, interp::Bindings& bindings,
                                    Transcript& transcript) const;

    std::string by;
    /// `forward` or `backward`.
    std::string_view mode;

private:
    std::unique_ptr<Shader> derivative_;
    std::unique_ptr<Shader> difference_;
};

}  // namespace slanglens::server
