#include "builtins/embed/generated.h"

#include <fmt/core.h>

#include "base/attribute.h"
#include "base/words.h"
#include "ir/inst.h"

namespace slanglens::builtins {

std::string attributeDeclarations() {
    std::string text = fmt::format(
        "// The attributes. A parameter with no type takes a name, which is not checked as an expression.\n\n"
        "/// The kinds of declaration that a user-defined attribute can be put on.\n"
        "enum _AttributeTargets {{ Struct = {}, Var = {}, Function = {}, Param = {} }}\n\n",
        +AttributeInfo::onStruct, +AttributeInfo::onVariable, +AttributeInfo::onCallable, +AttributeInfo::onParameter);
    for (const AttributeInfo& row : builtinAttributes()) {
        if (row.has(AttributeInfo::keyword)) continue;
        const std::string parameters = row.parameters.empty() ? "" : fmt::format("({})", row.parameters);
        forEachWord(row.spellings, [&](std::string_view name) {
            text +=
                fmt::format("/// {}\nattribute_syntax [{}{}];\n", row.documentation, flatSpelling(name), parameters);
        });
    }
    return text;
}

std::string immediateMacros() {
    std::string text = "// The IR's numbers for what `[__op]` and `[__value]` pass to it.\n";
    const auto define = [&](std::string_view name, auto value) {
        text += fmt::format("#define {} {}\n", name, static_cast<int>(value));
    };
    define("TEXTURE_COMPARE", ir::textureCompare);
    define("TEXTURE_BIAS", ir::textureBias);
    define("TEXTURE_LEVEL", ir::textureLevel);
    define("TEXTURE_GRADIENT", ir::textureGradient);
    define("TEXTURE_OFFSET", ir::textureOffset);
    define("TEXTURE_OFFSETS", ir::textureOffsets);
    define("TEXTURE_MIN_LEVEL", ir::textureMinLevel);
    define("TEXTURE_SAMPLE_INDEX", ir::textureSampleIndex);
    define("TEXTURE_COMPONENT", ir::textureComponent);

    define("BARRIER_SYNC", ir::barrierSync);
    define("BARRIER_GROUP_MEMORY", ir::barrierGroupMemory);
    define("BARRIER_DEVICE_MEMORY", ir::barrierDeviceMemory);
    define("BARRIER_WAVE", ir::barrierWave);

    define("WAVE_SUM", ir::WaveOperation::Sum);
    define("WAVE_PRODUCT", ir::WaveOperation::Product);
    define("WAVE_MIN", ir::WaveOperation::Min);
    define("WAVE_MAX", ir::WaveOperation::Max);
    define("WAVE_AND", ir::WaveOperation::And);
    define("WAVE_OR", ir::WaveOperation::Or);
    define("WAVE_XOR", ir::WaveOperation::Xor);

    // As `ops.def` lists them for QuadSwap and DerivativeX.
    define("QUAD_ACROSS_X", 0);
    define("QUAD_ACROSS_Y", 1);
    define("QUAD_DIAGONAL", 2);
    define("DERIVATIVE_ANY", 0);
    define("DERIVATIVE_COARSE", 1);
    define("DERIVATIVE_FINE", 2);

    define("LAYOUT_DEFAULT", ir::DataLayout::Default);
    define("LAYOUT_STD140", ir::DataLayout::Std140);
    define("LAYOUT_STD430", ir::DataLayout::Std430);
    define("LAYOUT_SCALAR", ir::DataLayout::Scalar);
    define("LAYOUT_C", ir::DataLayout::C);

    define("SHAPE_1D", ir::TextureShape::D1);
    define("SHAPE_2D", ir::TextureShape::D2);
    define("SHAPE_3D", ir::TextureShape::D3);
    define("SHAPE_CUBE", ir::TextureShape::Cube);
    define("SHAPE_BUFFER", ir::TextureShape::Buffer);
    return text;
}

}  // namespace slanglens::builtins
