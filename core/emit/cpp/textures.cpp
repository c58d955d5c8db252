// Textures in C++, which are objects of the host behind a small interface.
#include "emit/text/textures.h"

#include <array>

#include "emit/cpp/cpp.h"

namespace slanglens::emit {

using namespace ir;

namespace {

constexpr std::string_view textureInterface =
    R"(// The host implements this for each texture. A coordinate ends with the layer, where there are layers.
struct ITexture {
    struct Size { uint32_t width, height, depth, layers, levels, samples; };
    struct Lookup {
        void* sampler;
        float at[4];
        float level = 0, minLevel = 0, reference = 0, gradients[2][3] = {};
        int offset[3] = {};
        bool compares = false, hasGradients = false;
        int gathered = -1;  // the channel of which four texels are wanted

        Lookup atLevel(float value) { level = value; return *this; }
        Lookup fromLevel(float value) { minLevel = value; return *this; }
        Lookup comparedWith(float value) { compares = true, reference = value; return *this; }
        Lookup gathering(int channel) { gathered = channel; return *this; }
        Lookup movedBy(int x, int y = 0, int z = 0) { offset[0] = x, offset[1] = y, offset[2] = z; return *this; }
        Lookup along(int axis, float x, float y = 0, float z = 0) {
            hasGradients = true, gradients[axis][0] = x, gradients[axis][1] = y, gradients[axis][2] = z;
            return *this;
        }
    };

    virtual Size size(uint32_t level) = 0;
    // The address of a texel in the shader's element type, or null outside the texture.
    virtual void* texel(int levelOrSample, int x, int y, int z) = 0;
    // Writes the shader's type of result, which takes `size` bytes.
    virtual void sample(const Lookup& lookup, void* result, size_t size) = 0;
    virtual ~ITexture() = default;
};)";

constexpr std::string_view texelAt = R"(// Outside the texture a read gives zero, and a write is lost.
template <typename T>
T& texelAt(ITexture* texture, int levelOrSample, int x, int y = 0, int z = 0) {
    static thread_local T outside;
    void* texel = texture->texel(levelOrSample, x, y, z);
    return texel != nullptr ? *static_cast<T*>(texel) : outside = T{};
})";

constexpr std::string_view sampleTexture = R"(template <typename T>
T sampleTexture(ITexture* texture, const ITexture::Lookup& lookup) {
    T result{};
    texture->sample(lookup, &result, sizeof result);
    return result;
})";

Text texel(CppDialect& dialect, const Inst* inst) {
    std::vector<std::string> coordinates = componentsOf(dialect, coordinateOf(inst));
    if (const Inst* offset = textureOperand(inst, textureOffset)) {
        const std::vector<std::string> steps = componentsOf(dialect, offset);
        for (size_t axis = 0; axis < steps.size(); ++axis)
            coordinates[axis] = fmt::format("({}) + ({})", coordinates[axis], steps[axis]);
    }
    const std::string level =
        optionalOperand(dialect, inst, textureLevel) + optionalOperand(dialect, inst, textureSampleIndex);
    const std::string texture = dialect.operand(inst, 0);
    dialect.prelude(texelAt);
    return fmt::format("texelAt<{}>({}, {}, {})", dialect.typeName(inst->operand(0)->type->element), texture,
                       level.empty() ? "0" : level, join(coordinates));
}

Text sample(CppDialect& dialect, const Inst* inst) {
    const bool isCombined = textureInfo(inst->operand(0)->type).isCombined;
    std::string lookup =
        fmt::format("ITexture::Lookup{{{}, {{{}}}}}", isCombined ? "nullptr" : dialect.operand(inst, 1),
                    join(componentsOf(dialect, coordinateOf(inst))));
    const auto add = [&](std::string_view start, const Inst* item) {
        if (item != nullptr) lookup += fmt::format(".{}{})", start, join(componentsOf(dialect, item)));
    };
    add("comparedWith(", textureOperand(inst, textureCompare));
    // With no neighbours there are no gradients, so a bias is added to level 0.
    add("atLevel(", textureOperand(inst, textureBias));
    add("atLevel(", textureOperand(inst, textureLevel));
    add("fromLevel(", textureOperand(inst, textureMinLevel));
    const Insts gradients = textureOperands(inst, textureGradient);
    for (size_t axis = 0; axis < gradients.size(); ++axis) add(fmt::format("along({}, ", axis), gradients[axis]);
    add("movedBy(", textureOperand(inst, textureOffset));
    if (inst->op == Op::TextureGather) lookup += fmt::format(".gathering({})", gatherComponent(inst));
    const std::string type = dialect.typeName(inst->type);
    const std::string start = fmt::format("sampleTexture<{}>({}, {}", type, dialect.operand(inst, 0), lookup);
    dialect.prelude(sampleTexture);
    if ((inst->immediate & textureOffsets) == 0) return start + ")";
    return gatherAtFourOffsets(dialect, inst, [&](const Inst* offset) {
        return fmt::format("{}.movedBy({}))", start, join(componentsOf(dialect, offset)));
    });
}

Text size(CppDialect& dialect, const Inst* inst) {
    const TextureInfo info = textureInfo(inst->operand(0)->type);
    const std::string level = optionalOperand(dialect, inst, textureLevel);
    const std::string whole =
        fmt::format("{}->size({}).", dialect.value(inst->operand(0)).primary(), level.empty() ? "0" : level);
    if (inst->op != Op::TextureSize) return whole + (inst->op == Op::TextureLevels ? "levels" : "samples");
    std::vector<std::string> sizes;
    for (uint32_t axis = 0; axis < sizeCount(info); ++axis) {
        const bool isLayers = info.isArray && axis + 1 == sizeCount(info);
        sizes.push_back(whole + (isLayers ? "layers" : std::array{"width", "height", "depth"}[axis]));
    }
    return sizes.size() == 1 ? sizes[0] : fmt::format("{}{{{}}}", dialect.typeName(inst->type), join(sizes));
}

}  // namespace

std::string cppTextureType(CppDialect& dialect) {
    dialect.prelude(textureInterface);
    return "ITexture*";
}

Text cppTextureOperation(CppDialect& dialect, const Inst* inst) {
    cppTextureType(dialect);
    switch (inst->op) {
    case Op::TextureSample:
    case Op::TextureGather: return sample(dialect, inst);
    case Op::TextureLoad:
    case Op::TexelAddress: return texel(dialect, inst);
    case Op::TextureStore: return texel(dialect, inst).text + " = " + dialect.operand(inst, 2);
    case Op::TextureQueryLod: return dialect.output.refuse("a query of the level of detail");
    default: return size(dialect, inst);
    }
}

}  // namespace slanglens::emit
