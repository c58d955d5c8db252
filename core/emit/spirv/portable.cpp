// A module is written and validated with the vendors' extensions, which older SPIRV-Headers and SPIRV-Tools know.
#include "emit/spirv/rewrites.h"

namespace slanglens::emit::spirv {
namespace {

struct Twin {
    uint32_t vendor;
    uint32_t portable;
};

// The numbers are those of SPV_EXT_shader_invocation_reorder.
constexpr uint32_t reorderCapability = 5388;
constexpr uint32_t attributeStorage = 5411;
constexpr std::array hitObjectOpcodes{
    Twin{spv::OpHitObjectRecordMissNV, 5305},
    Twin{spv::OpHitObjectRecordMissMotionNV, 5306},
    Twin{spv::OpTypeHitObjectNV, 5313},
    Twin{spv::OpReorderThreadWithHintNV, 5314},
    Twin{spv::OpReorderThreadWithHitObjectNV, 5315},
    Twin{spv::OpHitObjectTraceRayNV, 5316},
    Twin{spv::OpHitObjectTraceRayMotionNV, 5317},
    Twin{spv::OpHitObjectRecordEmptyNV, 5318},
    Twin{spv::OpHitObjectExecuteShaderNV, 5319},
    Twin{spv::OpHitObjectGetCurrentTimeNV, 5320},
    Twin{spv::OpHitObjectGetAttributesNV, 5321},
    Twin{spv::OpHitObjectGetHitKindNV, 5322},
    Twin{spv::OpHitObjectGetPrimitiveIndexNV, 5323},
    Twin{spv::OpHitObjectGetGeometryIndexNV, 5324},
    Twin{spv::OpHitObjectGetInstanceIdNV, 5325},
    Twin{spv::OpHitObjectGetInstanceCustomIndexNV, 5326},
    Twin{spv::OpHitObjectGetObjectRayOriginNV, 5327},
    Twin{spv::OpHitObjectGetObjectRayDirectionNV, 5328},
    Twin{spv::OpHitObjectGetWorldRayDirectionNV, 5329},
    Twin{spv::OpHitObjectGetWorldRayOriginNV, 5330},
    Twin{spv::OpHitObjectGetObjectToWorldNV, 5331},
    Twin{spv::OpHitObjectGetWorldToObjectNV, 5332},
    Twin{spv::OpHitObjectGetRayTMaxNV, 5333},
    Twin{spv::OpHitObjectGetRayTMinNV, 5347},
    Twin{spv::OpHitObjectGetShaderBindingTableRecordIndexNV, 5348},
    Twin{spv::OpHitObjectGetShaderRecordBufferHandleNV, 5349},
    Twin{spv::OpHitObjectIsEmptyNV, 5350},
    Twin{spv::OpHitObjectIsHitNV, 5351},
    Twin{spv::OpHitObjectIsMissNV, 5352},
};
constexpr size_t headerLength = 5;

Words stringWords(std::string_view text) {
    Words words;
    appendString(words, text);
    return words;
}

bool hasNoTwin(uint32_t opcode) {
    const bool isInRange = opcode >= spv::OpHitObjectRecordHitMotionNV && opcode <= spv::OpTypeHitObjectNV;
    return isInRange && std::ranges::count(hitObjectOpcodes, opcode, &Twin::vendor) == 0;
}

void makeHitObjectsPortable(uint32_t& opcode, Words& operands) {
    if (opcode == spv::OpCapability && operands[0] == spv::CapabilityShaderInvocationReorderNV)
        operands[0] = reorderCapability;
    if (opcode == spv::OpExtension && operands == stringWords("SPV_NV_shader_invocation_reorder"))
        operands = stringWords("SPV_EXT_shader_invocation_reorder");
    if (opcode == spv::OpTypePointer || opcode == spv::OpVariable) {
        uint32_t& storage = operands[opcode == spv::OpVariable ? 2 : 1];
        if (storage == spv::StorageClassHitObjectAttributeNV) storage = attributeStorage;
    }
    const auto twin = std::ranges::find(hitObjectOpcodes, opcode, &Twin::vendor);
    if (twin != hitObjectOpcodes.end()) opcode = twin->portable;
}

}  // namespace

Code withPortableExtensions(const Code& code, const Device& device) {
    const auto each = [&](const auto& change) {
        return rewritten(std::span(code.words).subspan(headerLength), code.instructionSources, change);
    };
    bool keepsHitObjects = device.vendorHitObjects;
    Id uintType = 0;
    Id zero = 0;
    each([&](uint32_t opcode, const Words& operands) {
        keepsHitObjects = keepsHitObjects || hasNoTwin(opcode);
        if (opcode == spv::OpTypeInt && operands[1] == 32 && operands[2] == 0) uintType = operands[0];
        if (opcode == spv::OpConstant && operands[0] == uintType && operands[2] == 0) zero = operands[1];
    });
    Instructions all = each([&](uint32_t& opcode, Words& operands) {
        if (opcode == spv::OpExtension && operands == stringWords("SPV_NV_compute_shader_derivatives"))
            operands = stringWords("SPV_KHR_compute_shader_derivatives");
        if (keepsHitObjects) return;
        // The portable miss also takes the ray's flags.
        if (opcode == spv::OpHitObjectRecordMissNV || opcode == spv::OpHitObjectRecordMissMotionNV)
            operands.insert(operands.begin() + 1, zero);
        makeHitObjectsPortable(opcode, operands);
    });
    all.words.insert(all.words.begin(), code.words.begin(), code.words.begin() + headerLength);
    return {{}, std::move(all.words), std::move(all.sources)};
}

}  // namespace slanglens::emit::spirv
