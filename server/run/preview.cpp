#include "server/run/preview.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/letters.h"
#include "server/run/directives.h"
#include "server/run/display.h"

namespace slanglens::server {
namespace {

using Kind = interp::Input::Kind;

constexpr size_t mostControls = 96;

bool isColour(const ShaderInput& input) {
    if (!input.element->is(ir::TypeKind::Vector) || input.element->count < 3 || input.element->count > 4) return false;
    const std::string name = lowerCase(input.name.substr(input.name.rfind('.') + 1));
    const auto isInName = [&](const char* word) { return name.find(word) != std::string::npos; };
    return findDirective(input.annotations, Directive::Colour) ||
           std::ranges::any_of(std::array{"color", "colour", "albedo", "tint"}, isInName);
}

}  // namespace

void Preview::compile(workspace::Workspace& workspace, const PreviewQuery& query) {
    const std::string wanted = fmt::format("{} {} {}", query.version, query.usesVulkan, query.checks);
    if (compiled_ == wanted) return;
    compiled_ = begun_ = "";
    scene_.reset();
    slopes_.reset();
    found_ = {};
    options_.checks = query.checks;
    if (query.usesVulkan != (options_.device != nullptr)) options_.device = query.usesVulkan ? vulkanDevice() : nullptr;
    scene_ = Scene::compile(workspace, query.subject(found_), options_, found_);
    compiled_ = wanted;
}

std::vector<Control> Preview::controlsFor(const Frame& frame) const {
    std::vector<Control> controls;
    for (const ShaderInput& input : scene_->inputs) {
        if (!input.isUsed || input.name.starts_with("__") || controls.size() == mostControls) continue;
        if ((input.kind == Kind::Texture || input.kind == Kind::Buffer) && !input.isWritable) {
            const auto url = findDirective(input.annotations, Directive::Url);
            controls.push_back({.name = input.name, .kind = Control::Kind::File, .url = url ? url->text(0) : ""});
        }
        if (input.kind != Kind::Uniform || !input.element->isNumeric() || sourceOf(input, true) != Source::User)
            continue;
        Control& control = controls.emplace_back(Control{input.name});
        control.kind = input.element->scalar == ScalarKind::Bool ? Control::Kind::Toggle
                       : !input.element->hasFloats()             ? Control::Kind::Integer
                       : isColour(input)                         ? Control::Kind::Colour
                                                                 : Control::Kind::Real;
        for (const Scalar& value : scene_->valueOf(input, frame, {})) control.start.push_back(value.real());
        if (const auto slider = findDirective(input.annotations, Directive::Slider))
            control.range = {slider->number(1), slider->number(2)};
    }
    return controls;
}

void Preview::run(const PreviewQuery& query, PreviewFrame& result) {
    std::vector<Argument> files;
    std::vector<Argument> values;
    for (const Control& control : result.controls) {
        const auto file = query.files.find(control.name);
        if (file != query.files.end() && control.kind == Control::Kind::File)
            files.push_back({Argument::Flag::Set, control.name, "@" + file->second});
        const auto value = query.values.find(control.name);
        if (value != query.values.end() && !control.start.empty() && value->second.size() == control.start.size())
            values.push_back({Argument::Flag::Set, control.name, fmt::format("{}", fmt::join(value->second, ","))});
    }
    const Frame& frame = query.frame;
    std::string wanted = fmt::format("{}x{}", frame.coarse(frame.width), frame.coarse(frame.height));
    for (const Argument& file : files) wanted += fmt::format(" {}{} {}", file.name, file.text, fileStamp(*file.file()));
    result.isFirst = query.restarts || begun_ != wanted;
    if (result.isFirst) {
        begun_.clear();
        bindings_ = {};
        lacking_ = {};
        binder_.bind(scene_->inputs, files, bindings_);
        scene_->begin(frame, binder_, bindings_, lacking_);
    }
    bindings_.uniforms.clear();
    binder_.bind(scene_->inputs, values, bindings_);
    result.picture = scene_->draw(frame, result.isFirst, bindings_, result.transcript);
    if (result.picture) begun_ = wanted;
}

PreviewFrame Preview::draw(workspace::Workspace& workspace, const PreviewQuery& query) {
    compile(workspace, query);
    PreviewFrame result{{found_}};
    if (!scene_) return result;
    Diagnostics& diagnostics = result.transcript.diagnostics;
    result.controls = controlsFor(query.frame);
    run(query, result);
    diagnostics.append(lacking_);
    if (!result.picture) return result;
    if (query.frame.coarseness == 1) reportNotFinite(*result.picture, scene_->range, diagnostics);
    if (std::ranges::count(scene_->differentiable, query.derivative) == 0) return result;
    if (!slopes_ || slopes_->by != query.derivative || isForward_ != query.isForward) {
        slopes_ = Slopes::compile(workspace, *scene_, query.derivative, query.isForward, options_, diagnostics);
        isForward_ = query.isForward;
    }
    if (!slopes_) return result;
    result.slopes = slopes_->draw(*scene_, query.frame, *result.picture, query.step, bindings_, result.transcript);
    result.mode = slopes_->mode;
    return result;
}

}  // namespace slanglens::server
