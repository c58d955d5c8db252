#include "server/run/random_inputs.h"

#include <algorithm>
#include <random>

#include "server/run/buffer_data.h"
#include "server/run/directives.h"
#include "server/run/supplies.h"

namespace slanglens::server {
namespace {

using Kind = interp::Input::Kind;

constexpr uint64_t bufferLength = 1024;
constexpr uint32_t textureSide = 16;

/// The standard's distributions differ from one library to the next, and its engines do not.
class Dice {
public:
    Dice(const std::string& name, uint32_t seed) {
        std::vector<uint32_t> words(name.begin(), name.end());
        words.push_back(seed);
        std::seed_seq sequence(words.begin(), words.end());
        engine_.emplace(sequence);
    }

    Scalar roll(ScalarKind kind) {
        const auto bits = static_cast<uint32_t>((*engine_)());
        if (isFloat(kind)) return Scalar::ofReal(kind, std::ldexp(bits >> 8, -24));
        return kind == ScalarKind::Bool ? Scalar::ofBool(bits % 2 != 0) : Scalar::ofInteger(kind, 1 + bits % 3);
    }

    interp::Values roll(const std::vector<ScalarKind>& kinds, uint64_t elements) {
        interp::Values values;
        for (uint64_t at = 0; at < elements * kinds.size(); ++at) values.push_back(roll(kinds[at % kinds.size()]));
        return values;
    }

private:
    std::optional<std::mt19937> engine_;
};

bool isAllNumbers(const ir::Type* type) {
    type = layout::innermostElement(type);
    return type->isNumeric() || (!type->fields.empty() && std::ranges::all_of(type->fields, [](const ir::Field& field) {
               return isAllNumbers(field.type);
           }));
}

SharedTexture randomTexture(const ShaderInput& input, uint32_t seed, TextureSettings settings) {
    const ir::TextureInfo info = ir::textureInfo(input.type);
    settings.size.assign(interp::TextureLayout{info.shape}.axes(), textureSide);
    if (info.isArray) settings.size.push_back(4);
    const SharedTexture zeros = blankTexture(input, settings);
    const NumberArray blank = numbersOf(input, *zeros, false);
    Bytes bytes = zeroBytes(blank.count() * bytesOf(blank.kind));
    Dice dice(input.name, seed);
    for (size_t at = 0; at < bytes.size(); at += bytesOf(blank.kind)) storeScalar(dice.roll(blank.kind), &bytes[at]);
    NumberArray numbers(blank.kind, blank.shape, std::move(bytes));
    if (input.element->count <= 1) numbers.shape.push_back(1);
    return textureFrom(input, withChannels(std::move(numbers), zeros->format->channels), settings);
}

}  // namespace

interp::Buffer randomBuffer(const ShaderInput& input, uint64_t length, uint32_t seed) {
    const std::vector<ScalarKind> kinds = kindsOf(input);
    interp::Buffer buffer = zerosFor(input, {length});
    Dice dice(input.name, seed);
    auto next = buffer.bytes.begin();
    for (uint64_t done = 0; done < length; done += bufferLength)
        next =
            std::ranges::copy(interp::pack(input, dice.roll(kinds, std::min(bufferLength, length - done))), next).out;
    return buffer;
}

void addRandomInputs(const ShaderInputs& inputs, uint32_t seed, const Binder& binder, interp::Bindings& bindings) {
    for (const ShaderInput& input : inputs) {
        if (!input.isUsed || input.name.starts_with("__") || isGiven(input.name, bindings) ||
            bindings.textures.contains(input.name))
            continue;
        if (input.kind == Kind::Uniform) {
            // A struct is filled through its fields, so that each of them can still be set.
            if (!input.element->is(ir::TypeKind::Struct) && isAllNumbers(input.element) &&
                sourceOf(input, false) == Source::User && startOf(input).empty())
                bindings.uniforms[input.name] = Dice(input.name, seed).roll(kindsOf(input), 1);
        } else if (input.kind == Kind::Texture) {
            const auto given = binder.textureSettings.find(input.name);
            if (!input.isWritable && input.element->isNumeric())
                bindings.textures[input.name] = randomTexture(
                    input, seed, given != binder.textureSettings.end() ? given->second : TextureSettings());
        } else if (input.kind != Kind::Sampler && interp::strideOf(input) != 0 &&
                   !findDirective(input.annotations, Directive::Zeros) &&
                   !findDirective(input.annotations, Directive::Random)) {
            bindings.buffers[input.name] = randomBuffer(input, bufferLength, seed);
        }
    }
}

}  // namespace slanglens::server
