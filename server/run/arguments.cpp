#include "server/run/arguments.h"

#include <algorithm>

#include "layout/image_format.h"
#include "server/data/number_text.h"
#include "server/run/buffer_data.h"
#include "server/system/text.h"

namespace slanglens::server {
namespace {

using Kind = interp::Input::Kind;
using Flag = Argument::Flag;

constexpr std::string_view zerosPrefix = "zeros:";

/// Says which input a failure is about.
void about(const std::string& name, const std::function<void()>& work) {
    try {
        work();
    } catch (const DataError& error) {
        throw DataError(fmt::format("for '{}': {}", name, error.what()));
    }
}

[[noreturn]] void refuseName(const ShaderInputs& inputs, const Argument& argument) {
    constexpr size_t mostNamed = 12;
    std::vector<std::string> names;
    for (const ShaderInput& input : inputs) {
        if ((input.kind == Kind::Texture) == (argument.flag == Flag::Texture) && !input.name.starts_with("__") &&
            names.size() < mostNamed)
            names.push_back("'" + input.name + "'");
    }
    throw DataError(fmt::format("the shader has no {} '{}'{}{}",
                                argument.flag == Flag::Texture ? "texture" : "parameter", argument.name,
                                names.empty() ? "" : "; it has ", joined(names, ", ")));
}

/// Numbers for such a struct would only overwrite the sizes of its tensors.
void refuseHolderOfTensors(const ShaderInputs& inputs, const ShaderInput& holder) {
    std::vector<std::string> names;
    for (const ShaderInput& input : inputs) {
        if (input.kind == Kind::Tensor && input.name.starts_with(holder.name + "."))
            names.push_back("'" + input.name + "'");
    }
    if (!names.empty()) throw DataError("it holds tensors, so give its parts, such as " + joined(names, " and "));
}

interp::Values uniformFrom(const ShaderInput& input, const Argument& argument) {
    interp::Values values = parseNumbers(argument.text);
    const size_t count = kindsOf(input).size();
    // A `--buffer` may stop early, and leaves zeros.
    if (argument.flag == Flag::Set) {
        if (values.size() == 1 && input.element->is(ir::TypeKind::Vector)) values.resize(count, values[0]);
        if (values.size() == 3 && count == 4 && argument.text.starts_with('#')) values.push_back(Scalar::ofBool(true));
        if (values.size() != count) {
            throw DataError(fmt::format("'{}' takes {}, and not {}", ir::toString(input.element),
                                        counted(count, "number"), values.size()));
        }
    }
    values.resize(std::min(values.size(), count));
    return fitted(input, std::move(values));
}

}  // namespace

std::optional<std::string> Argument::file() const {
    if (text.starts_with('@')) return text.substr(1);
    return flag == Flag::Texture ? std::optional(text) : std::nullopt;
}

const ShaderInput* findInput(const ShaderInputs& inputs, const std::string& name) {
    // A struct of one field may be listed first under the same name as what is in it.
    const auto exact =
        std::find_if(inputs.rbegin(), inputs.rend(), [&](const ShaderInput& input) { return input.name == name; });
    if (exact != inputs.rend()) return &*exact;
    const ShaderInput* found = nullptr;
    for (const ShaderInput& input : inputs) {
        if (!input.name.ends_with("." + name)) continue;
        if (found != nullptr && found->name != input.name)
            throw DataError(fmt::format("'{}' could be '{}' or '{}'", name, found->name, input.name));
        found = &input;
    }
    return found;
}

void Binder::bind(const ShaderInputs& inputs, std::span<const Argument> arguments, interp::Bindings& bindings) {
    std::map<const ShaderInput*, const Argument*> texels;
    for (const Argument& argument : arguments) {
        const ShaderInput* input = findInput(inputs, argument.name);
        if (input == nullptr && argument.flag != Flag::Buffer) refuseName(inputs, argument);
        if (input != nullptr && argument.flag == Flag::Texture && input->kind != Kind::Texture)
            refuseName(inputs, argument);
        about(argument.name, [&] {
            if (input == nullptr) {
                // It may be a buffer's counter, and it is saved as it was given.
                static const ir::Type word{.kind = ir::TypeKind::Scalar, .scalar = ScalarKind::Int32};
                const std::optional<std::string> path = argument.file();
                if (argument.name.ends_with("_counter") || (path && fileKindOf(*path) == FileKind::Raw))
                    bindData({{argument.name, Kind::Buffer, &word, &word}}, argument, bindings);
                else if (!path && !argument.text.starts_with(zerosPrefix))
                    parseNumbers(argument.text);
            } else if (input->kind != Kind::Texture && input->kind != Kind::Sampler) {
                if (input->kind == Kind::Uniform) refuseHolderOfTensors(inputs, *input);
                bindData(*input, argument, bindings);
            } else if (argument.flag == Flag::Set && !argument.file()) {
                TextureSettings& settings = textureSettings[input->name];
                settings.read(argument.text);
                if (input->kind == Kind::Sampler &&
                    (!settings.size.empty() || settings.format != nullptr || settings.levels))
                    throw DataError("a sampler has no size, format or levels");
                bindings.samplers[input->name] = std::make_shared<interp::Sampler>(settings.sampler);
                if (!settings.size.empty()) texels.try_emplace(input, nullptr);
            } else if (input->kind == Kind::Texture) {
                texels[input] = &argument;
            }
        });
    }
    for (const auto& entry : texels) {
        const ShaderInput& input = *entry.first;
        about(input.name, [&] {
            bindings.textures[input.name] = entry.second != nullptr ? textureOf(input, *entry.second)
                                                                    : blankTexture(input, textureSettings[input.name]);
        });
    }
}

void Binder::bindData(const ShaderInput& input, const Argument& argument, interp::Bindings& bindings) {
    if (const std::optional<std::string> path = argument.file()) {
        if (input.kind == Kind::Uniform && layout::holdsResource(input.type) && fileKindOf(*path) != FileKind::Raw)
            throw DataError(
                "it is a struct with resources, so give its fields; a tensor takes an array only with --device cpu");
        NumberArray array = readArray(*path);
        const bool holdsBytes = layout::isByteAddressBuffer(input.type);
        if (holdsBytes && fileKindOf(*path) != FileKind::Raw) ownArrays_[input.name] = {array.kind, array.shape};
        if (holdsBytes || fileKindOf(*path) == FileKind::Raw) {
            bindings.buffers[input.name] = {array.take(array.count())};
            return;
        }
        if (input.kind == Kind::Uniform && array.count() != kindsOf(input).size())
            throw DataError(fmt::format("it takes {}, and the file has {}", counted(kindsOf(input).size(), "number"),
                                        array.count()));
        bindings.buffers[input.name] = bufferFrom(input, std::move(array), shapes_[input.name]);
    } else if (input.kind == Kind::Uniform) {
        bindings.uniforms[input.name] = uniformFrom(input, argument);
    } else if (argument.text.starts_with(zerosPrefix)) {
        const Shape shape = shapes_[input.name] = parseShape(argument.text.substr(zerosPrefix.size()));
        if (shape.empty()) throw DataError("'zeros:' takes a length or sizes, as in zeros:64 or zeros:4x3");
        bindings.buffers[input.name] = zerosFor(input, shape);
    } else {
        const interp::Values values = parseNumbers(argument.text);
        bindings.buffers[input.name] = {interp::strideOf(input) != 0 ? interp::pack(input, fitted(input, values))
                                                                     : Bytes()};
    }
}

SharedTexture Binder::textureOf(const ShaderInput& input, const Argument& argument) {
    TextureSettings settings = textureSettings[input.name];
    const std::optional<std::string> path = argument.file();
    if (!path && argument.text.starts_with(zerosPrefix)) {
        settings.read(argument.text.substr(zerosPrefix.size()));
        return blankTexture(input, settings);
    }
    if (!path) {
        const interp::Values values = parseNumbers(argument.text);
        const ir::TextureInfo info = ir::textureInfo(input.type);
        const uint64_t channels = std::max(input.element->count, 1U);
        const uint64_t count = (values.size() + channels - 1) / channels;
        Shape shape = settings.size.empty() ? Shape{count} : Shape(settings.size.rbegin(), settings.size.rend());
        if (productOf(shape) != count ||
            (settings.size.empty() && info.shape != ir::TextureShape::Buffer && info.shape != ir::TextureShape::D1))
            throw DataError(fmt::format("its {} need a size that holds them, as in --set {}={}x1",
                                        counted(count, "texel"), input.name, count));
        shape.push_back(channels);
        Bytes bytes(productOf(shape) * sizeof(double));
        for (size_t at = 0; at < values.size(); ++at)
            storeScalar(convert(values[at], ScalarKind::Double), &bytes[at * sizeof(double)]);
        return textureFrom(input, {ScalarKind::Double, shape, std::move(bytes)}, settings);
    }
    auto& [source, texture] = loaded_[input.name];
    const std::string wanted = fmt::format("{} {} {} {}", *path, fileStamp(*path), ir::toString(input.type),
                                           layout::namedImageFormat(input.type, input.annotations));
    if (source == wanted && !input.isWritable) return texture;
    NumberArray array = readArray(*path);
    texture = fileKindOf(*path) == FileKind::Raw ? textureFromBytes(input, array.take(array.count()), settings)
                                                 : textureFrom(input, std::move(array), settings);
    source = wanted;
    return texture;
}

Bytes Binder::takeFile(const ShaderInput& input, interp::Bindings& bindings, FileKind kind) {
    Bytes file;
    about(input.name, [&] {
        if (const auto texture = bindings.textures.find(input.name); texture != bindings.textures.end()) {
            const std::span<const uint8_t> bytes = texture->second->bytes();
            file = kind == FileKind::Raw ? Bytes(bytes.begin(), bytes.end())
                                         : fileOf(numbersOf(input, *texture->second, kind != FileKind::Npy), kind);
        } else if (input.kind == Kind::Texture || input.kind == Kind::Sampler) {
            throw DataError("it holds nothing to save");
        } else if (const auto values = bindings.uniforms.find(input.name); values != bindings.uniforms.end()) {
            file = fileOf(input, interp::pack(input, values->second), {}, kind);
        } else if (const auto own = ownArrays_.find(input.name); own != ownArrays_.end() && kind != FileKind::Raw) {
            file = fileOf({own->second.first, own->second.second, std::move(bindings.buffers[input.name].bytes)}, kind);
        } else {
            // A tensor that was not given takes its shape in the run.
            interp::Buffer& buffer = bindings.buffers[input.name];
            const Shape shape = shapes_.try_emplace(input.name, buffer.shape.begin(), buffer.shape.end()).first->second;
            file = fileOf(input, std::move(buffer.bytes), shape, kind);
        }
    });
    return file;
}

}  // namespace slanglens::server
