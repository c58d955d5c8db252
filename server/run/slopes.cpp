#include "server/run/slopes.h"

#include <algorithm>

#include "base/diagnostics/pictures.h"
#include "pipeline/painter.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

constexpr double usualStep = 2e-3;
/// Short enough that a curve is straight over it, and long enough for the digits of a double.
constexpr double closeStep = 0x1p-27;
constexpr float tolerance = 1e-3F;
constexpr float jumpTolerance = 0.1F;

/// At least 1, and as large as any number of the uniform that `by` is in.
double sizeOfParameter(const Scene& scene, const std::string& by, const Frame& frame,
                       const interp::Bindings& bindings) {
    const ShaderInput* holder = nullptr;
    for (const ShaderInput& input : scene.inputs) {
        if (by == input.name || by.starts_with(input.name + ".") || by.starts_with(input.name + "[")) holder = &input;
    }
    double size = 1;
    for (const Scalar& value : holder != nullptr ? scene.valueOf(*holder, frame, bindings) : interp::Values())
        size = std::max(size, std::abs(value.real()));
    return size;
}

float scaleOf(const Picture& picture) {
    std::vector<float> sizes;
    for (const Picture::Pixel& pixel : picture.pixels) {
        const float size = std::abs(strongestOf(pixel));
        if (size > 0 && std::isfinite(size)) sizes.push_back(size);
    }
    if (sizes.empty()) return 0;
    const auto most = sizes.begin() + static_cast<ptrdiff_t>(sizes.size() * 98 / 100);
    std::ranges::nth_element(sizes, most);
    return *most;
}

std::array<double, 4> meanSizesOf(const Picture& picture) {
    std::array<double, 4> means{};
    for (const Picture::Pixel& pixel : picture.pixels) {
        for (size_t channel = 0; channel < 4; ++channel) {
            if (std::isfinite(pixel[channel]))
                means[channel] += std::abs(pixel[channel]) / static_cast<double>(picture.pixels.size());
        }
    }
    return means;
}

/// At a corner, any slope between those of its two sides is right. `noise` is what rounding may do to them.
Agreement judge(float derivative, float left, float right, float central, float noise, float scale) {
    if (!std::isfinite(left + right + noise)) return Agreement::Jumps;
    const float slack =
        noise + tolerance * std::min(std::abs(left), std::abs(right)) + std::abs(left - right) * tolerance;
    if (!(derivative >= std::min(left, right) - slack && derivative <= std::max(left, right) + slack))
        return Agreement::Differs;
    const float room = jumpTolerance * std::max({std::abs(derivative), std::abs(central), scale}) + noise;
    return std::abs(derivative - central) <= room ? Agreement::Agrees : Agreement::Jumps;
}

}  // namespace

float strongestOf(const Picture::Pixel& pixel) {
    float strongest = 0;
    for (const float value : pixel) {
        if (std::isnan(value)) return value;
        if (std::abs(value) > std::abs(strongest)) strongest = value;
    }
    return strongest;
}

size_t SlopeImages::count(Agreement verdict) const { return std::ranges::count(verdicts, verdict); }

std::optional<Slopes> Slopes::compile(workspace::Workspace& workspace, const Scene& scene, const std::string& by,
                                      bool isForward, RunOptions options, Diagnostics& diagnostics) {
    options.device = nullptr;
    options.doublePrecision = true;
    options.checks = false;
    const pipeline::Selection& selection = scene.subject.parts[0];
    Diagnostics found;
    const auto painterOf = [&](ir::Derivation derivation) -> std::unique_ptr<Shader> {
        found = {};
        std::unique_ptr<ir::Module> module = lowerFor(options, workspace, selection, found, derivation);
        if (module == nullptr || !pipeline::addPainter(*module, by, found)) return nullptr;
        return makeShader(options, std::move(module), selection, found);
    };
    Slopes slopes;
    slopes.by = by;
    if (scene.differentiable.empty())
        found.report(scene.range, diag::noDerivativeImage, scene.name);
    else
        slopes.difference_ = painterOf(ir::Derivation::None);
    if (slopes.difference_ != nullptr && !isForward) slopes.derivative_ = painterOf(ir::Derivation::Backward);
    slopes.mode = slopes.derivative_ != nullptr ? "backward" : "forward";
    if (slopes.difference_ != nullptr && slopes.derivative_ == nullptr)
        slopes.derivative_ = painterOf(ir::Derivation::Forward);
    if (slopes.derivative_ != nullptr) return slopes;
    diagnostics.append(found);
    return std::nullopt;
}

std::optional<SlopeImages> Slopes::draw(const Scene& scene, const Frame& frame, const Picture& picture,
                                        std::optional<double> step, interp::Bindings& bindings,
                                        Transcript& transcript) const {
    const double size = sizeOfParameter(scene, by, frame, bindings);
    SlopeImages images{.step = step.value_or(usualStep * size)};
    // The picture has printed and warned of the same already.
    Transcript repeated;
    const auto paint = [&](const Shader& painter, double from, double to) {
        bindings.uniforms[std::string(pipeline::nudgesName)] = realsOf({from, to});
        return repeated.diagnostics.hasErrors() ? std::nullopt : scene.paint(painter, frame, bindings, repeated);
    };
    std::optional<Picture> derivative = paint(*derivative_, 0, 0);
    std::optional<Picture> central = paint(*difference_, -images.step, images.step);
    const std::optional<Picture> left = paint(*difference_, -closeStep * size, 0);
    const std::optional<Picture> right = paint(*difference_, 0, closeStep * size);
    if (!derivative || !central || !left || !right) {
        transcript.diagnostics.append(repeated.diagnostics);
        return std::nullopt;
    }
    images.scale = scaleOf(*derivative);
    if (images.scale == 0) images.scale = scaleOf(*central);
    const std::array<double, 4> usual = meanSizesOf(picture);
    std::optional<std::pair<size_t, size_t>> worst;
    float worstGap = 0;
    for (size_t at = 0; at < derivative->pixels.size(); ++at) {
        Agreement& verdict = images.verdicts.emplace_back(Agreement::Agrees);
        for (size_t channel = 0; channel < 4; ++channel) {
            const float slope = derivative->pixels[at][channel];
            const double value = std::abs(picture.pixels[at][channel]) + usual[channel];
            const auto noise = static_cast<float>(1e-6 * value / size + 1e-5 * images.scale);
            const Agreement own = judge(slope, left->pixels[at][channel], right->pixels[at][channel],
                                        central->pixels[at][channel], noise, images.scale);
            verdict = std::max(verdict, own);
            const float gap = std::abs(slope - right->pixels[at][channel]);
            if (own != Agreement::Differs || (worst && gap <= worstGap)) continue;
            worst = {at, channel};
            worstGap = std::isnan(gap) ? INFINITY : gap;
        }
    }
    if (worst) {
        const auto [at, channel] = *worst;
        transcript.diagnostics.report(scene.range, diag::derivativeImageDiffers, mode, by,
                                      counted(images.count(Agreement::Differs), "pixel"), at % left->width,
                                      at / left->width, derivative->pixels[at][channel], right->pixels[at][channel]);
    }
    images.derivative = std::move(*derivative);
    images.differences = std::move(*central);
    return images;
}

}  // namespace slanglens::server
