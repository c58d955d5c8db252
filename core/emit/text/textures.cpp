#include "emit/text/textures.h"

#include <algorithm>
#include <array>

#include "base/target_info.h"
#include "ir/builder.h"
#include "layout/image_format.h"

namespace slanglens::emit {

using namespace ir;

uint32_t coordinateCount(const TextureInfo& info) {
    return info.shape == TextureShape::Buffer ? 1 : std::min(static_cast<uint32_t>(info.shape), 3U);
}

uint32_t sizeCount(const TextureInfo& info) {
    return (info.shape == TextureShape::Cube ? 2 : coordinateCount(info)) + (info.isArray ? 1 : 0);
}

const Inst* coordinateOf(const Inst* inst) {
    return inst->operand(takesSampler(inst->op) && !textureInfo(inst->operand(0)->type).isCombined ? 2 : 1);
}

size_t gatherComponent(const Inst* gather) {
    const Inst* component = textureOperand(gather, textureComponent);
    return component != nullptr ? static_cast<size_t>(constantInteger(component).value_or(0) & 3) : 0;
}

std::string signedCoordinate(Dialect& dialect, const Inst* coordinate) {
    const Type* type = dialect.output.module.withScalar(coordinate->type, ScalarKind::Int32);
    const std::string text = dialect.value(coordinate).text;
    return type == coordinate->type ? text : fmt::format("{}({})", dialect.typeName(type), text);
}

std::vector<std::string> componentsOf(Dialect& dialect, const Inst* vector) {
    std::vector<std::string> parts;
    for (uint32_t index = 0; index < std::max(vector->type->count, 1U); ++index) {
        const bool isKnown = vector->type->is(TypeKind::Vector) && isConstant(vector);
        const Inst* known = isKnown ? knownPart(dialect.output.module, vector, index) : nullptr;
        parts.push_back(known != nullptr ? dialect.value(known).text : dialect.components(vector, index, 1));
    }
    return parts;
}

Text gatherAtFourOffsets(Dialect& dialect, const Inst* inst, const std::function<std::string(const Inst*)>& gather) {
    // Each offset selects the first texel of its footprint, which a gather gives last.
    std::vector<std::string> texels;
    for (const Inst* offset : textureOperands(inst, textureOffsets)) texels.push_back(gather(offset) + ".w");
    const Target target = dialect.output.module.target;
    const bool isCpp = infoOf(target).grammar == TargetInfo::Grammar::Cpp;
    return fmt::format(fmt::runtime(isCpp ? "{}{{{}}}" : "{}({})"), dialect.typeName(inst->type), join(texels));
}

std::string optionalOperand(Dialect& dialect, const Inst* inst, TextureOperand which, size_t next) {
    const Insts operands = textureOperands(inst, which);
    return operands.empty() ? "" : dialect.value(operands[next]).text;
}

ScalarKind sampledKind(const Type* element) {
    if (!element->isNumeric() || element->hasFloats()) return ScalarKind::Float;
    return isSignedInteger(element->scalar) ? ScalarKind::Int32 : ScalarKind::UInt32;
}

Text fromFourComponents(Dialect& dialect, const Inst* inst, const std::string& texel, bool keepsHalf) {
    const Type* type = inst->type;
    const std::string cut = type->count == 4 ? texel : texel + "." + std::string("xyzw", std::max(type->count, 1U));
    if (type->scalar == sampledKind(type) || (keepsHalf && type->scalar == ScalarKind::Half)) return cut;
    return fmt::format("{}({})", dialect.typeName(type), cut);
}

std::string toFourComponents(Dialect& dialect, const Inst* value, ScalarKind kind) {
    Module& module = dialect.output.module;
    std::string text = dialect.value(value).text;
    if (value->type->scalar != kind)
        text = fmt::format("{}({})", dialect.typeName(module.withScalar(value->type, kind)), text);
    if (value->type->count == 4) return text;
    for (uint32_t count = std::max(value->type->count, 1U); count < 4; ++count) text += ", 0";
    return fmt::format("{}({})", dialect.typeName(module.vectorType(kind, 4)), text);
}

std::string imageFormat(const Inst* global, const Type* texture) {
    const std::string named = layout::namedImageFormat(texture, global != nullptr ? global->annotations : nullptr);
    if (named == "bgra8") return "rgba8";
    return named.empty() || named == "unknown" ? layout::exactImageFormat(texture->element) : named;
}

}  // namespace slanglens::emit
