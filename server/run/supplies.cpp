#include "server/run/supplies.h"

#include <algorithm>

#include "base/diagnostics/pictures.h"
#include "base/letters.h"
#include "server/run/buffer_data.h"
#include "server/run/directives.h"
#include "server/run/random_inputs.h"

namespace slanglens::server {
namespace {

using Kind = interp::Input::Kind;

uint64_t countIn(const DirectiveArguments& arguments, size_t index, double factor = 1) {
    const double count = std::ceil(arguments.number(index) * factor);
    if (!(count >= 1 && count <= UINT32_MAX)) throw DataError("its size must be at least 1");
    return static_cast<uint64_t>(count);
}

/// Empty when no attribute says.
Shape statedSizeOf(const ShaderInput& input, const Frame& frame) {
    if (const auto size = findDirective(input.annotations, Directive::Black))
        return {countIn(*size, 0), countIn(*size, 1)};
    if (const auto size = findDirective(input.annotations, Directive::Black3D))
        return {countIn(*size, 0), countIn(*size, 1), countIn(*size, 2)};
    if (const auto scale = findDirective(input.annotations, Directive::BlackScreen))
        return {countIn(*scale, 0, frame.coarse(frame.width)), countIn(*scale, 1, frame.coarse(frame.height))};
    return {};
}

}  // namespace

interp::Values realsOf(std::initializer_list<double> numbers) {
    interp::Values values;
    for (const double number : numbers) values.push_back(Scalar::ofReal(ScalarKind::Double, number));
    return values;
}

bool isGiven(const std::string& name, const interp::Bindings& bindings) {
    if (bindings.uniforms.contains(name) || bindings.buffers.contains(name)) return true;
    const size_t cut = name.find_last_of(".[");
    return cut != std::string::npos && isGiven(name.substr(0, cut), bindings);
}

Source sourceOf(const ShaderInput& input, bool byName) {
    using enum Source;
    if (input.kind != Kind::Uniform || !input.element->isNumeric()) return User;
    for (const auto& [directive, source] : {std::pair{Directive::Time, Time},
                                            {Directive::FrameNumber, FrameNumber},
                                            {Directive::Mouse, Mouse},
                                            {Directive::Key, Key}}) {
        if (findDirective(input.annotations, directive)) return source;
    }
    if (!byName || !startOf(input).empty()) return User;
    std::string name = lowerCase(input.name.substr(input.name.rfind('.') + 1));
    std::erase(name, '_');
    const auto isNamed = [&](std::string_view word) {
        return name == word ||
               (name.substr(std::min<size_t>(name.size(), 1)) == word && name.find_first_of("iug") == 0);
    };
    if (input.element->is(ir::TypeKind::Scalar) && input.element->hasFloats() && isNamed("time")) return Time;
    return input.element->is(ir::TypeKind::Vector) && input.element->count <= 3 && isNamed("resolution") ? Size : User;
}

interp::Values startOf(const ShaderInput& input) {
    if (const auto slider = findDirective(input.annotations, Directive::Slider)) return realsOf({slider->number(0)});
    if (const auto colour = findDirective(input.annotations, Directive::Colour))
        return realsOf({colour->number(0), colour->number(1), colour->number(2), 1});
    return {};
}

void Supplies::addUniforms(const ShaderInputs& inputs, interp::Bindings& bindings) const {
    for (const ShaderInput& input : inputs) {
        if (input.kind != Kind::Uniform || !input.element->isNumeric() || isGiven(input.name, bindings)) continue;
        interp::Values values;
        switch (sourceOf(input, isForPicture)) {
        case Source::User: values = startOf(input); break;
        case Source::Time: values = realsOf({frame.time}); break;
        case Source::FrameNumber: values = realsOf({1.0 * frame.number}); break;
        case Source::Mouse: values = realsOf({frame.mouse[0], frame.mouse[1], frame.mouse[2], frame.mouse[3]}); break;
        case Source::Size: values = realsOf({1.0 * frame.width, 1.0 * frame.height, 1}); break;
        case Source::Key:
            values = {Scalar::ofBool(
                std::ranges::count(frame.keys, findDirective(input.annotations, Directive::Key)->text(0)) != 0)};
            break;
        }
        if (values.empty()) continue;
        values.resize(std::min(values.size(), kindsOf(input).size()));
        for (Scalar& value : values) value = convert(value, input.element->scalar);
        bindings.uniforms[input.name] = std::move(values);
    }
}

void Supplies::addResources(const ShaderInputs& inputs, const Binder& binder, interp::Bindings& bindings,
                            Diagnostics& diagnostics) const {
    // The elements of an array share one stand-in, and one warning.
    std::map<std::pair<const ir::Type*, std::string>, SharedTexture> standIns;
    const auto textureFor = [&](const ShaderInput& input) -> SharedTexture {
        const auto given = binder.textureSettings.find(input.name);
        TextureSettings settings = given != binder.textureSettings.end() ? given->second : TextureSettings();
        settings.size = statedSizeOf(input, frame);
        if (settings.size.empty() && !input.isUsed) return nullptr;
        if (settings.size.empty() && input.isWritable) {
            const ir::TextureInfo info = ir::textureInfo(input.type);
            settings.size.assign(
                extent.begin(),
                extent.begin() + std::min(interp::TextureLayout{info.shape}.axes() + (info.isArray ? 1 : 0), 3U));
        }
        if (!settings.size.empty()) return blankTexture(input, settings);
        const std::string name =
            input.name.substr(0, input.name.ends_with(']') ? input.name.rfind('[') : std::string::npos);
        SharedTexture& standIn = standIns[{input.type, name}];
        if (standIn != nullptr) return standIn;
        diagnostics.report(input.range, diag::textureNotGiven, name,
                           isForPicture ? "a pattern of squares" : "one texel of zeros");
        return standIn = isForPicture ? patternTexture(input) : blankTexture(input, settings);
    };
    for (const ShaderInput& input : inputs) {
        if (bindings.buffers.contains(input.name) || bindings.textures.contains(input.name)) continue;
        try {
            if (input.kind == Kind::Texture) {
                if (SharedTexture texture = textureFor(input)) bindings.textures[input.name] = std::move(texture);
            } else if (input.kind != Kind::Buffer) {
                continue;
            } else if (const auto zeros = findDirective(input.annotations, Directive::Zeros)) {
                bindings.buffers[input.name] = zerosFor(input, {countIn(*zeros, 0)});
            } else if (const auto random = findDirective(input.annotations, Directive::Random)) {
                bindings.buffers[input.name] = randomBuffer(input, countIn(*random, 0), 0);
            }
        } catch (const DataError& error) {
            throw DataError(fmt::format("for '{}': {}", input.name, error.what()));
        }
    }
}

void supplyForDispatch(const Shader& shader, Groups groups, const Binder& binder, interp::Bindings& bindings,
                       Diagnostics& diagnostics) {
    Supplies supplies;
    for (size_t axis = 0; axis < 3; ++axis)
        supplies.extent[axis] = std::clamp<uint64_t>(uint64_t{groups[axis]} * shader.groupSize[axis], 1, UINT32_MAX);
    supplies.addResources(shader.inputs, binder, bindings, diagnostics);
    supplies.addUniforms(shader.inputs, bindings);
}

}  // namespace slanglens::server
