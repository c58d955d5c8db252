// Sampling, reading, writing and measuring textures.
#include <algorithm>
#include <numeric>

#include "emit/spirv/body.h"
#include "ir/textures.h"

namespace slanglens::emit::spirv {
namespace {

using ir::Inst;
using ir::Op;
using ir::Type;
using ir::TypeKind;

constexpr uint32_t texelComponents = 4;

/// The optional operands of an image instruction: a mask, and then the values in the order of its bits.
class ImageOperands {
public:
    void add(uint32_t bit, const Words& values) {
        mask_ |= bit;
        values_.insert(values_.end(), values.begin(), values.end());
    }
    void appendTo(Words& operands) const {
        if (mask_ == 0) return;
        operands.push_back(mask_);
        operands.insert(operands.end(), values_.begin(), values_.end());
    }

private:
    uint32_t mask_ = 0;
    Words values_;
};

class ImageWriter {
public:
    ImageWriter(Body& body, const Inst* inst)
        : body_(body),
          module_(body.context.module),
          inst_(inst),
          type_(inst->operand(0)->type),
          info_(ir::textureInfo(type_)),
          texture_(body.value(inst->operand(0))),
          texel_(module_.vectorType(sampledKind(type_->element), texelComponents)) {}

    Value write() {
        switch (inst_->op) {
        case Op::TextureSample: return {sample()};
        case Op::TextureGather: return {gather()};
        case Op::TextureQueryLod:
            body_.needs.derivatives = true;
            return {query(spv::OpImageQueryLod, {sampledImage(), coordinate()})};
        case Op::TextureLoad: return {fetch()};
        case Op::TextureStore: storeTexel(); return {};
        case Op::TextureSize: return {size()};
        case Op::TextureLevels:
            return {hasLevels() ? query(spv::OpImageQueryLevels, {image()}) : body_.types.number(inst_->type, 1)};
        case Op::TextureSamples: return {query(spv::OpImageQuerySamples, {image()})};
        default: return texelAddress();
        }
    }

    Id residency() {
        isSparse_ = true;
        write();
        return residency_;
    }

private:
    Id read(spv::Op opcode, spv::Op sparseOpcode, const Type* result, const Words& operands) {
        if (!isSparse_) return body_.emit(opcode, result, operands);
        const Id code = body_.types.scalar(ScalarKind::UInt32);
        const Id both =
            body_.emit(sparseOpcode, body_.binary.intern(spv::OpTypeStruct, {code, body_.types.of(result)}), operands);
        residency_ = body_.emit(spv::OpCompositeExtract, code, {both, 0});
        return body_.emit(spv::OpCompositeExtract, result, {both, 1});
    }

    const Inst* optional(ir::TextureOperand which) const { return ir::textureOperand(inst_, which); }

    bool hasLevels() const {
        return info_.access == ir::TextureAccess::Read && !info_.isMultisampled &&
               info_.shape != ir::TextureShape::Buffer;
    }

    Id marked(Id id, bool isNonUniform) {
        if (isNonUniform) body_.binary.decorate(id, spv::DecorationNonUniform);
        return id;
    }

    Id image() {
        if (!info_.isCombined) return texture_.id;
        return marked(body_.emit(spv::OpImage, texture_.image, {texture_.id}), texture_.isNonUniform);
    }

    Id sampledImage() {
        if (info_.isCombined) return texture_.id;
        const Value sampler = body_.value(inst_->operand(1));
        const Id type = body_.binary.intern(spv::OpTypeSampledImage, {texture_.image});
        return marked(body_.emit(spv::OpSampledImage, type, {texture_.id, sampler.id}),
                      texture_.isNonUniform || sampler.isNonUniform);
    }

    Id coordinate() { return body_.id(inst_->operand(info_.isCombined ? 1 : 2)); }

    Id query(spv::Op opcode, const Words& operands) {
        body_.binary.requireCapability(spv::CapabilityImageQuery);
        return body_.emit(opcode, inst_->type, operands);
    }

    void addOffsets(ImageOperands& operands) {
        if (const Inst* offset = optional(ir::textureOffset)) {
            const bool isFixed = ir::isConstant(offset);
            if (!isFixed) body_.binary.requireCapability(spv::CapabilityImageGatherExtended);
            operands.add(isFixed ? spv::ImageOperandsConstOffsetMask : spv::ImageOperandsOffsetMask,
                         {body_.id(offset)});
        }
    }

    ImageOperands optionalOperands() {
        ImageOperands operands;
        if (const Inst* bias = optional(ir::textureBias)) operands.add(spv::ImageOperandsBiasMask, {body_.id(bias)});
        const Inst* level = optional(ir::textureLevel);
        if (level != nullptr && hasLevels()) operands.add(spv::ImageOperandsLodMask, {body_.id(level)});
        if (optional(ir::textureGradient) != nullptr)
            operands.add(spv::ImageOperandsGradMask, body_.ids(ir::textureOperands(inst_, ir::textureGradient)));
        addOffsets(operands);
        if (const Inst* index = optional(ir::textureSampleIndex))
            operands.add(spv::ImageOperandsSampleMask, {body_.id(index)});
        if (const Inst* least = optional(ir::textureMinLevel)) {
            body_.binary.requireCapability(spv::CapabilityMinLod);
            operands.add(spv::ImageOperandsMinLodMask, {body_.id(least)});
        }
        return operands;
    }

    Id sample() {
        const bool isExplicit = optional(ir::textureLevel) != nullptr || optional(ir::textureGradient) != nullptr;
        body_.needs.derivatives = body_.needs.derivatives || !isExplicit;
        const Inst* compare = optional(ir::textureCompare);
        Words operands{sampledImage(), coordinate()};
        if (compare != nullptr) operands.push_back(body_.id(compare));
        optionalOperands().appendTo(operands);
        if (compare != nullptr) {
            const Type* depth = texel_->element;
            const Id passed =
                isExplicit
                    ? read(spv::OpImageSampleDrefExplicitLod, spv::OpImageSparseSampleDrefExplicitLod, depth, operands)
                    : read(spv::OpImageSampleDrefImplicitLod, spv::OpImageSparseSampleDrefImplicitLod, depth, operands);
            return convert(body_, passed, depth, inst_->type->scalar);
        }
        const Id texel =
            isExplicit ? read(spv::OpImageSampleExplicitLod, spv::OpImageSparseSampleExplicitLod, texel_, operands)
                       : read(spv::OpImageSampleImplicitLod, spv::OpImageSparseSampleImplicitLod, texel_, operands);
        return truncate(body_, texel, texel_, inst_->type);
    }

    Id gatherWith(const ImageOperands& optionals) {
        const Inst* compare = optional(ir::textureCompare);
        const Inst* selector = compare != nullptr ? compare : optional(ir::textureComponent);
        Words operands{sampledImage(), coordinate(),
                       selector != nullptr ? body_.id(selector) : body_.types.uintConstant(0)};
        optionals.appendTo(operands);
        return compare != nullptr ? read(spv::OpImageDrefGather, spv::OpImageSparseDrefGather, texel_, operands)
                                  : read(spv::OpImageGather, spv::OpImageSparseGather, texel_, operands);
    }

    Id gather() {
        if (optional(ir::textureOffsets) == nullptr)
            return truncate(body_, gatherWith(optionalOperands()), texel_, inst_->type);
        // Each offset picks the last of the four texels around it. This needs no constants, unlike ConstOffsets.
        body_.binary.requireCapability(spv::CapabilityImageGatherExtended);
        Words components;
        for (const Inst* offset : ir::textureOperands(inst_, ir::textureOffsets)) {
            ImageOperands operands;
            operands.add(spv::ImageOperandsOffsetMask, {body_.id(offset)});
            components.push_back(
                body_.emit(spv::OpCompositeExtract, texel_->element, {gatherWith(operands), texelComponents - 1}));
        }
        return truncate(body_, body_.emit(spv::OpCompositeConstruct, texel_, components), texel_, inst_->type);
    }

    Id fetch() {
        const bool isStorage = info_.access != ir::TextureAccess::Read;
        if (isStorage && texture_.format == spv::ImageFormatUnknown) {
            body_.binary.requireCapability(spv::CapabilityStorageImageReadWithoutFormat);
        }
        Words operands{image(), body_.id(inst_->operand(1))};
        optionalOperands().appendTo(operands);
        const Id texel = isStorage ? read(spv::OpImageRead, spv::OpImageSparseRead, texel_, operands)
                                   : read(spv::OpImageFetch, spv::OpImageSparseFetch, texel_, operands);
        return truncate(body_, texel, texel_, inst_->type);
    }

    void storeTexel() {
        if (texture_.format == spv::ImageFormatUnknown)
            body_.binary.requireCapability(spv::CapabilityStorageImageWriteWithoutFormat);
        const Inst* value = inst_->operand(2);
        if (!value->type->isNumeric()) throw Inexpressible{"a texel of type " + ir::toString(value->type)};
        // The image's format may have more components than the texture's type. As in slangc, a scalar fills them.
        const uint32_t count = std::max(value->type->count, 1U);
        Words parts(texelComponents - count + 1, body_.types.number(texel_->element, 0));
        parts[0] = convert(body_, body_.id(value), value->type, texel_->scalar);
        if (count == 1) std::ranges::fill(parts, parts.front());
        const Id texel = parts.size() == 1 ? parts[0] : body_.emit(spv::OpCompositeConstruct, texel_, parts);
        Words operands{image(), body_.id(inst_->operand(1)), texel};
        optionalOperands().appendTo(operands);
        body_.add(spv::OpImageWrite, operands);
    }

    Id size() {
        if (!hasLevels()) return query(spv::OpImageQuerySize, {image()});
        const Id level = inst_->operandCount() > 1 ? body_.id(inst_->operand(1)) : body_.types.uintConstant(0);
        return query(spv::OpImageQuerySizeLod, {image(), level});
    }

    Value texelAddress() {
        const Inst* index = optional(ir::textureSampleIndex);
        Value pointer{0, spv::StorageClassImage, {}, body_.types.of(inst_->type->element)};
        Words operands{body_.id(inst_->operand(0)->operand(0)), body_.id(inst_->operand(1)),
                       index != nullptr ? body_.id(index) : body_.types.uintConstant(0)};
        uint32_t opcode = spv::OpImageTexelPointer;
        Id type = body_.types.pointer(pointer.storage, pointer.target);
        if (body_.context.heaps.holds(operands[0])) {
            opcode = requireEntry("Op", "OpUntypedImageTexelPointerEXT").value;
            type = body_.binary.intern(requireEntry("Op", "OpTypeUntypedPointerKHR").value, {pointer.storage});
            operands.insert(operands.begin(), texture_.image);
        }
        pointer.id = body_.emit(opcode, type, operands);
        marked(pointer.id, texture_.isNonUniform);
        return pointer;
    }

    Body& body_;
    ir::Module& module_;
    const Inst* inst_;
    const Type* type_;
    ir::TextureInfo info_;
    Value texture_;
    /// What the instructions give and take.
    const Type* texel_;
    bool isSparse_ = false;
    Id residency_ = 0;
};

}  // namespace

Id truncate(Body& body, Id value, const Type* from, const Type* to) {
    if (!to->isNumeric() || to->is(TypeKind::Matrix)) throw Inexpressible{"a texel of type " + ir::toString(to)};
    const Type* shorter = body.context.module.withScalar(to, from->scalar);
    if (shorter != from && to->is(TypeKind::Scalar)) {
        value = body.emit(spv::OpCompositeExtract, shorter, {value, 0});
    } else if (shorter != from) {
        Words operands(to->count + 2, value);
        std::iota(operands.begin() + 2, operands.end(), 0U);
        value = body.emit(spv::OpVectorShuffle, shorter, operands);
    }
    return convert(body, value, shorter, to->scalar);
}

Id writeResidency(Body& body, const Inst* inst) {
    if (inst->op != Op::TextureSample && inst->op != Op::TextureGather && inst->op != Op::TextureLoad)
        throw Inexpressible{"the residency of a value that no texture gave"};
    return ImageWriter(body, inst).residency();
}

Value writeImage(Body& body, const Inst* inst) { return ImageWriter(body, inst).write(); }

}  // namespace slanglens::emit::spirv
