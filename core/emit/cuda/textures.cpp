// CUDA's texture and surface functions. What the runtime has no function for is one line of PTX.
#include "emit/text/textures.h"

#include <algorithm>
#include <array>

#include "emit/cuda/cuda.h"
#include "layout/image_format.h"

namespace slanglens::emit {

using namespace ir;

namespace {

std::string shapeName(const TextureInfo& info) {
    static constexpr std::array<std::string_view, 6> shapes{"", "1D", "2D", "3D", "Cubemap", "1D"};
    return fmt::format("{}{}", shapes.at(static_cast<size_t>(info.shape)), info.isArray ? "Layered" : "");
}

/// Every fetch gives four 32-bit components, whatever the texture's format.
const Type* fetchedType(Dialect& dialect, const Inst* inst) {
    return dialect.output.module.vectorType(sampledKind(inst->type), 4);
}

Text narrowed(Dialect& dialect, const Inst* inst, const std::string& texel) {
    const Type* fetched = fetchedType(dialect, inst);
    if (inst->type == fetched) return texel;
    std::vector<std::string> parts;
    for (uint32_t index = 0; index < std::max(inst->type->count, 1U); ++index) {
        parts.push_back(fmt::format(
            "{}(texel.{})", dialect.typeName(dialect.output.module.scalarType(inst->type->scalar)), "xyzw"[index]));
    }
    const std::string name = "texel_" + toString(inst->type);
    dialect.output.helper(fmt::format("inline __device__ {} {}({} texel) {{ return {{{}}}; }}",
                                      dialect.typeName(inst->type), name, dialect.typeName(fetched), join(parts)));
    return fmt::format("{}({})", name, texel);
}

/// One PTX instruction that gives four components, as a function of its operands.
class Instruction {
public:
    Instruction(Dialect& dialect, const Inst* inst) : dialect_(dialect), fetched_(fetchedType(dialect, inst)) {
        parameters_.emplace_back("cudaTextureObject_t texture");
        bindings_.emplace_back("\"l\"(texture)");
        arguments_.push_back(dialect.operand(inst, 0));
    }

    /// Gives the operand's text in PTX.
    std::string scalar(const std::string& value, bool isFloat) {
        const char name = static_cast<char>('a' + arguments_.size() - 1);
        parameters_.push_back(fmt::format("{} {}", isFloat ? "float" : "int", name));
        bindings_.push_back(fmt::format("\"{}\"({})", isFloat ? 'f' : 'r', name));
        arguments_.push_back(value);
        return fmt::format("%{}", arguments_.size() + 3);
    }

    /// PTX has no vector of three.
    std::string vector(const std::vector<std::string>& values, bool areFloats, std::vector<std::string> start = {}) {
        for (const std::string& value : values) start.push_back(scalar(value, areFloats));
        if (start.size() == 3) start.push_back(start.back());
        return "{" + join(start) + "}";
    }

    std::string call(const std::string& opcode, bool hasFloatCoordinates, const std::string& operands) {
        const std::string type = dialect_.typeName(fetched_);
        const char kind = fetched_->hasFloats() ? 'f' : isSignedInteger(fetched_->scalar) ? 's' : 'u';
        std::string name = fmt::format("{}_{}{}", opcode, type, hasFloatCoordinates ? "" : "_at");
        std::ranges::replace(name, '.', '_');
        dialect_.output.helper(fmt::format(R"(inline __device__ {0} {1}({2}) {{
    {0} t;
    asm("{3}.v4.{4}32.{5}32 {{%0, %1, %2, %3}}, {6};"
        : "={7}"(t.x), "={7}"(t.y), "={7}"(t.z), "={7}"(t.w) : {8});
    return t;
}})",
                                           type, name, join(parameters_), opcode, kind, hasFloatCoordinates ? 'f' : 's',
                                           operands, kind == 'f' ? 'f' : 'r', join(bindings_)));
        return fmt::format("{}({})", name, join(arguments_));
    }

private:
    Dialect& dialect_;
    const Type* fetched_;
    std::vector<std::string> parameters_;
    std::vector<std::string> bindings_;
    std::vector<std::string> arguments_;
};

/// The position, then the nearest layer.
std::vector<std::string> coordinatesOf(Dialect& dialect, const Inst* inst) {
    std::vector<std::string> parts = componentsOf(dialect, coordinateOf(inst));
    if (textureInfo(inst->operand(0)->type).isArray && coordinateOf(inst)->type->hasFloats())
        parts.back() = fmt::format("int(rintf({}))", parts.back());
    return parts;
}

/// With no neighbours there are no gradients, so a bias or a least level applies to level 0.
std::string levelOf(Dialect& dialect, const Inst* inst) {
    const std::string level =
        optionalOperand(dialect, inst, textureLevel) + optionalOperand(dialect, inst, textureBias);
    const std::string least = optionalOperand(dialect, inst, textureMinLevel);
    return level.empty() || least.empty() ? level + least : fmt::format("fmaxf({}, {})", level, least);
}

std::string byInstruction(Dialect& dialect, const Inst* inst, const TextureInfo& info, const Inst* offset) {
    Instruction ptx(dialect, inst);
    const bool samples = inst->op != Op::TextureLoad;
    std::vector<std::string> position = coordinatesOf(dialect, inst);
    // The layer and the sample come first.
    std::vector<std::string> indices;
    if (info.isArray) {
        indices.push_back(ptx.scalar(position.back(), false));
        position.pop_back();
    }
    if (info.isMultisampled) indices.push_back(ptx.scalar(optionalOperand(dialect, inst, textureSampleIndex), false));
    std::vector<std::string> operands{fmt::format("[%4, {}]", ptx.vector(position, samples, indices))};

    std::string opcode = info.isMultisampled ? "tex" : "tex.level";
    if (inst->op == Op::TextureGather) {
        opcode = fmt::format("tld4.{}", "rgba"[gatherComponent(inst)]);
    } else if ((inst->immediate & textureGradient) != 0) {
        opcode = "tex.grad";
        for (const Inst* gradient : textureOperands(inst, textureGradient))
            operands.push_back(ptx.vector(componentsOf(dialect, gradient), true));
    } else if (!info.isMultisampled) {
        const std::string level = levelOf(dialect, inst);
        operands.push_back(ptx.scalar(level.empty() ? "0" : level, samples));
    }
    if (offset != nullptr) operands.push_back(ptx.vector(componentsOf(dialect, offset), false));
    const std::string shape = info.shape == TextureShape::Cube ? "cube" : fmt::format("{}d", coordinateCount(info));
    opcode += fmt::format(".{}{}{}", info.isArray ? "a" : "", shape, info.isMultisampled ? "ms" : "");
    return ptx.call(opcode, samples, join(operands));
}

Text read(Dialect& dialect, const Inst* inst, const TextureInfo& info) {
    const int64_t has = inst->immediate;
    if ((has & textureCompare) != 0) return dialect.output.refuse("a comparison, which needs a sampler of its own,");
    if ((has & textureGradient) != 0 && (has & textureMinLevel) != 0)
        return dialect.output.refuse("sampling with both gradients and a least level");
    if ((has & textureOffsets) != 0) {
        return gatherAtFourOffsets(dialect, inst, [&](const Inst* offset) {
            return narrowed(dialect, inst, byInstruction(dialect, inst, info, offset)).text;
        });
    }
    const bool isBuffer = info.shape == TextureShape::Buffer;
    if (!isBuffer && (inst->op != Op::TextureSample || (has & (textureGradient | textureOffset)) != 0))
        return narrowed(dialect, inst, byInstruction(dialect, inst, info, textureOperand(inst, textureOffset)));
    const std::string level = isBuffer ? "" : levelOf(dialect, inst);
    return narrowed(dialect, inst,
                    fmt::format("tex{}{}<{}>({})", shapeName(info),
                                isBuffer        ? "fetch"
                                : level.empty() ? ""
                                                : "Lod",
                                dialect.typeName(fetchedType(dialect, inst)),
                                join({dialect.operand(inst, 0), join(coordinatesOf(dialect, inst)), level})));
}

Text size(Dialect& dialect, const Inst* inst, const TextureInfo& info) {
    const std::string level = optionalOperand(dialect, inst, textureLevel);
    std::vector<std::string> sizes;
    for (uint32_t axis = 0; axis < std::max(inst->type->count, 1U); ++axis) {
        const bool isLayers = info.isArray && axis + 1 == sizeCount(info);
        const std::string_view query = inst->op == Op::TextureLevels    ? "num_mipmap_levels"
                                       : inst->op == Op::TextureSamples ? "num_samples"
                                       : isLayers                       ? "array_size"
                                                                        : std::array{"width", "height", "depth"}[axis];
        const std::string_view unit = info.access == TextureAccess::Read ? "txq" : "suq";
        dialect.output.helper(
            fmt::format("inline __device__ uint32_t {0}_{1}(unsigned long long object) {{\n    uint32_t answer;\n"
                        "    asm(\"{0}.{1}.b32 %0, [%1];\" : \"=r\"(answer) : \"l\"(object));\n    return answer;\n}}",
                        unit, query));
        const std::string whole = fmt::format("{}_{}({})", unit, query, dialect.operand(inst, 0));
        sizes.push_back(level.empty() || isLayers ? whole : fmt::format("max({} >> ({}), 1u)", whole, level));
    }
    return fmt::format("{}{{{}}}", dialect.typeName(inst->type), join(sizes));
}

/// A format stands on the declaration that the texture is read from, or else follows from its type.
std::string formatOf(const Inst* texture) {
    const Inst* source = texture->op == Op::Load ? texture->operand(0) : texture;
    while (source->op == Op::ElementAddress || source->op == Op::Element) source = source->operand(0);
    const Annotations* annotations = source->annotations;
    if (source->op == Op::FieldAddress || source->op == Op::Field) {
        const Type* whole = source->op == Op::Field ? source->operand(0)->type : source->operand(0)->type->element;
        annotations = &whole->fields[static_cast<size_t>(source->immediate)].annotations;
    }
    const std::string declared = layout::imageFormatOf(texture->type, annotations);
    return declared.empty() ? imageFormat(nullptr, texture->type) : declared;
}

/// How one channel of a format lies in memory. The patterns have the value as `{0}`.
struct Channel {
    std::string_view suffix;
    std::string_view type;
    std::string_view unpack;
    std::string_view pack;
};

constexpr std::array channels = std::to_array<Channel>({
    {"64i", "longlong", "{0}", "int64_t({0})"},
    {"64ui", "ulonglong", "{0}", "uint64_t({0})"},
    {"32f", "float", "{0}", "float({0})"},
    {"32i", "int", "{0}", "int({0})"},
    {"32ui", "uint", "{0}", "uint32_t({0})"},
    {"16f", "ushort", "__half2float(__ushort_as_half({0}))", "__half_as_ushort(__float2half(float({0})))"},
    {"16i", "short", "{0}", "int16_t({0})"},
    {"16ui", "ushort", "{0}", "uint16_t({0})"},
    {"16", "ushort", "{0} / 65535.0f", "uint16_t(rintf(__saturatef(float({0})) * 65535.0f))"},
    {"16_snorm", "short", "fmaxf({0} / 32767.0f, -1.0f)",
     "int16_t(rintf(fminf(fmaxf(float({0}), -1.0f), 1.0f) * 32767.0f))"},
    {"8i", "char", "{0}", "int8_t({0})"},
    {"8ui", "uchar", "{0}", "uint8_t({0})"},
    {"8", "uchar", "{0} / 255.0f", "uint8_t(rintf(__saturatef(float({0})) * 255.0f))"},
    {"8_snorm", "char", "fmaxf({0} / 127.0f, -1.0f)", "int8_t(rintf(fminf(fmaxf(float({0}), -1.0f), 1.0f) * 127.0f))"},
});

/// A surface is raw memory: its first coordinate counts bytes, and nothing converts its texels.
Text surface(Dialect& dialect, const Inst* inst, const TextureInfo& info) {
    const bool stores = inst->op == Op::TextureStore;
    const Type* texel = stores ? inst->operand(2)->type : inst->type;
    const std::string format = formatOf(inst->operand(0));
    const size_t count = std::min(format.find_first_not_of("rgba"), format.size());
    const auto channel = std::ranges::find(channels, std::string_view(format).substr(count), &Channel::suffix);
    if (channel == channels.end() || !std::string_view("rgba").starts_with(format.substr(0, count)) ||
        info.isMultisampled)
        return dialect.output.refuse(
            fmt::format("a writable texture of {}", format.empty() ? toString(texel) : format));
    const std::string type = dialect.typeName(texel);
    const bool isRaw = toString(texel) == fmt::format("{}{}", channel->type, count > 1 ? std::to_string(count) : "");
    const std::string raw = isRaw ? type : fmt::format("{}{}", channel->type, count);

    std::string convert;
    if (!isRaw) {
        if (channel->suffix == "16f") dialect.output.require("#include <cuda_fp16.h>");
        const std::string scalar = dialect.typeName(dialect.output.module.scalarType(texel->scalar));
        const size_t own = std::max(texel->count, 1U);
        std::vector<std::string> parts;
        for (size_t index = 0; index < (stores ? count : own); ++index) {
            const std::string part = stores && own == 1 ? "t" : fmt::format("t.{}", "xyzw"[index]);
            if (stores) parts.push_back(fmt::format(fmt::runtime(channel->pack), index < own ? part : "0"));
            if (stores) continue;
            const std::string missing = index == 3 ? "1" : "0";
            parts.push_back(fmt::format("{}({})", scalar,
                                        index < count ? fmt::format(fmt::runtime(channel->unpack), part) : missing));
        }
        convert = stores ? "pack_" + format : fmt::format("unpack_{}_{}", format, toString(texel));
        dialect.output.helper(fmt::format("inline __device__ {} {}({} t) {{ return {{{}}}; }}", stores ? raw : type,
                                          convert, stores ? type : raw, join(parts)));
    }
    const auto converted = [&](const std::string& text) { return isRaw ? text : fmt::format("{}({})", convert, text); };
    std::vector<std::string> coordinates = coordinatesOf(dialect, inst);
    coordinates[0] = fmt::format("({}) * sizeof({})", coordinates[0], raw);
    const std::string text = fmt::format("surf{}{}<{}>({})", shapeName(info), stores ? "write" : "read", raw,
                                         join({stores ? converted(dialect.operand(inst, 2)) : "",
                                               dialect.operand(inst, 0), join(coordinates), "cudaBoundaryModeZero"}));
    return stores ? text : converted(text);
}

}  // namespace

Text cudaTextureOperation(CppDialect& dialect, const Inst* inst) {
    const TextureInfo info = textureInfo(inst->operand(0)->type);
    if (inst->op == Op::TextureQueryLod) return dialect.output.refuse("a query of the level of detail");
    if (measuresTexture(inst->op)) return size(dialect, inst, info);
    return info.access == TextureAccess::Read ? read(dialect, inst, info) : surface(dialect, inst, info);
}

}  // namespace slanglens::emit
