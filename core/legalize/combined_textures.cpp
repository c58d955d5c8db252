// A combined texture as a struct of a texture and a sampler.
#include "ir/textures.h"
#include "legalize/resources.h"

namespace slanglens::legalize {
namespace {

using ir::Inst;
using ir::OpaqueKind;
using ir::Type;

bool looksIntoTexture(const Inst* inst) {
    return (isOnTexture(inst->op) || hasTemplate(inst->op)) && inst->operandCount() > 0;
}

}  // namespace

bool isCombinedTexture(const Type* type) { return type->is(OpaqueKind::Texture) && ir::textureInfo(type).isCombined; }

void pairCombinedTextures(ir::Module& module) {
    HashMap<const Type*, const Type*> pairs;
    HashSet<const Type*> made;
    TypeMap(module, [&](const Type* type) -> const Type* {
        if (!isCombinedTexture(type)) return nullptr;
        if (const auto known = pairs.find(type); known != pairs.end()) return known->second;
        ir::TextureInfo info = ir::textureInfo(type);
        info.isCombined = false;
        const OpaqueKind sampler = info.isShadow ? OpaqueKind::SamplerComparisonState : OpaqueKind::SamplerState;
        Type* pair = module.makeStruct(Name("CombinedTexture"));
        pair->fields.push_back({.name = Name("texture"), .type = ir::withTextureInfo(module, type, info)});
        pair->fields.push_back({.name = Name("sampler"), .type = module.opaqueType(sampler, nullptr)});
        made.insert(pair);
        return pairs[type] = pair;
    }).applyToModule();
    if (made.empty()) return;
    rewriteInsts(module, [&](ir::Builder& builder, Inst* inst) -> Inst* {
        if (!looksIntoTexture(inst) || !made.contains(inst->operand(0)->type)) return nullptr;
        std::vector<Inst*> operands(inst->operands().begin(), inst->operands().end());
        if (takesSampler(inst->op)) operands.insert(operands.begin() + 1, builder.field(operands[0], 1));
        operands[0] = builder.field(operands[0], 0);
        module.setOperands(inst, operands);
        return nullptr;
    });
}

}  // namespace slanglens::legalize
