// CUDA's texture and surface functions. What the runtime has no function for is one line of PTX.
#include "emit/text/textures.h"

#include <algorithm>
#include <array>

#include "emit/cuda/cuda.h"

namespace slanglens::emit {

using namespace ir;

namespace {

std::vector<std::string> coordinatesOf(Dialect& dialect, const Inst* inst) {
    const Inst* coordinate = coordinateOf(inst);
    std::vector<std::string> parts;
    for (uint32_t axis = 0; axis < std::max(coordinate->type->count, 1U); ++axis)
        parts.push_back(dialect.components(coordinate, axis, 1));
    return parts;
}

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

Text sample(Dialect& dialect, const Inst* inst, const TextureInfo& info) {
    const auto extra = [&](TextureOperand which, size_t next = 0) {
        return optionalOperand(dialect, inst, which, next);
    };
    const bool gathers = inst->op == Op::TextureGather;
    const bool hasGradient = (inst->immediate & textureGradient) != 0;
    if ((inst->immediate & ~(textureLevel | textureGradient | textureComponent)) != 0 ||
        ((gathers || hasGradient) && info.shape != TextureShape::D2)) {
        return dialect.output.refuse("this form of sampling");
    }
    const std::string_view action = gathers                       ? "gather"
                                    : hasGradient                 ? "Grad"
                                    : extra(textureLevel).empty() ? ""
                                                                  : "Lod";
    const std::string arguments =
        join({dialect.operand(inst, 0), join(coordinatesOf(dialect, inst)), extra(textureLevel), extra(textureGradient),
              extra(textureGradient, 1), extra(textureComponent)});
    return narrowed(dialect, inst,
                    fmt::format("tex{}{}<{}>({})", shapeName(info), action,
                                dialect.typeName(fetchedType(dialect, inst)), arguments));
}

Text fetch(Dialect& dialect, const Inst* inst, const TextureInfo& info) {
    const Type* fetched = fetchedType(dialect, inst);
    const std::string type = dialect.typeName(fetched);
    std::vector<std::string> coordinates = coordinatesOf(dialect, inst);
    if (info.shape == TextureShape::Buffer)
        return narrowed(dialect, inst,
                        fmt::format("tex1Dfetch<{}>({}, {})", type, dialect.operand(inst, 0), coordinates[0]));
    if ((inst->immediate & ~textureLevel) != 0 || info.isMultisampled)
        return dialect.output.refuse("this form of loading a texel");
    // PTX takes the layer first, and four coordinates in place of three.
    if (info.isArray) std::rotate(coordinates.begin(), coordinates.end() - 1, coordinates.end());
    const std::string_view used =
        std::string_view("%5, %6, %7, %7").substr(0, coordinates.size() == 3 ? 14 : 4 * coordinates.size() - 2);
    coordinates.resize(3, "0");
    const std::string level = optionalOperand(dialect, inst, textureLevel);
    const std::string name = fmt::format("fetch{}_{}", shapeName(info), type);
    dialect.output.helper(fmt::format(
        "inline __device__ {0} {1}(cudaTextureObject_t texture, int a, int b, int c, int level) {{\n    {0} t;\n"
        "    asm(\"tex.level.{2}{3}d.v4.{4}32.s32 {{%0, %1, %2, %3}}, [%4, {{{5}}}], %8;\"\n"
        "        : \"={6}\"(t.x), \"={6}\"(t.y), \"={6}\"(t.z), \"={6}\"(t.w) : \"l\"(texture), \"r\"(a), \"r\"(b), "
        "\"r\"(c), \"r\"(level));\n    return t;\n}}",
        type, name, info.isArray ? "a" : "", coordinateCount(info),
        fetched->hasFloats()               ? 'f'
        : isSignedInteger(fetched->scalar) ? 's'
                                           : 'u',
        used, fetched->hasFloats() ? 'f' : 'r'));
    return narrowed(
        dialect, inst,
        fmt::format("{}({}, {}, {})", name, dialect.operand(inst, 0), join(coordinates), level.empty() ? "0" : level));
}

Text size(Dialect& dialect, const Inst* inst, const TextureInfo& info) {
    const std::string level = optionalOperand(dialect, inst, textureLevel);
    std::vector<std::string> sizes;
    for (uint32_t axis = 0; axis < std::max(inst->type->count, 1U); ++axis) {
        const bool isLayers = info.isArray && axis + 1 == sizeCount(info);
        const std::string_view query = inst->op == Op::TextureLevels ? "num_mipmap_levels"
                                       : isLayers                    ? "array_size"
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

}  // namespace

Text CudaDialect::texture(const Inst* inst) {
    const TextureInfo info = textureInfo(inst->operand(0)->type);
    if (inst->op <= Op::TextureGather) return sample(*this, inst, info);
    if (inst->op == Op::TextureSize || inst->op == Op::TextureLevels) return size(*this, inst, info);
    if (inst->op != Op::TextureLoad && inst->op != Op::TextureStore) return output.refuse("this query of a texture");
    if (info.access == TextureAccess::Read) return fetch(*this, inst, info);

    // A surface is raw memory: its first coordinate counts bytes, and a `half` travels as its bits.
    const bool stores = inst->op == Op::TextureStore;
    const Type* texel = stores ? inst->operand(2)->type : inst->type;
    if (texel->count == 3 || (bitWidth(texel->scalar) != 32 && texel->scalar != ScalarKind::Half))
        return output.refuse(fmt::format("a texel of type {}", toString(texel)));
    const bool isHalf = texel->scalar == ScalarKind::Half;
    const std::string raw = !isHalf             ? typeName(texel)
                            : texel->count == 0 ? "unsigned short"
                                                : fmt::format("ushort{}", texel->count);
    const auto cast = [&](const std::string& type, const std::string& text) {
        return isHalf ? fmt::format("bit_cast<{}>({})", type, text) : text;
    };
    if (isHalf) defineBitCast();
    std::vector<std::string> coordinates = coordinatesOf(*this, inst);
    coordinates[0] = fmt::format("({}) * sizeof({})", coordinates[0], raw);
    const std::string arguments =
        join({stores ? cast(raw, operand(inst, 2)) : "", operand(inst, 0), join(coordinates), "cudaBoundaryModeZero"});
    const std::string text =
        fmt::format("surf{}{}<{}>({})", shapeName(info), stores ? "write" : "read", raw, arguments);
    return stores ? text : cast(typeName(texel), text);
}

}  // namespace slanglens::emit
