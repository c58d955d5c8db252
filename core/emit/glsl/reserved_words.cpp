#include "emit/glsl/reserved_words.h"

#include <fmt/format.h>

namespace slanglens::emit {

std::string glslReservedWords() {
    std::string words =
        "main length in out inout uniform buffer shared attribute varying coherent restrict readonly writeonly layout "
        "centroid flat smooth noperspective patch sample invariant precise subroutine discard lowp mediump highp "
        "precision common partition active asm resource noinline external interface fixed superp input output filter "
        "cast packed demote nonprivate nontemporal devicecoherent queuefamilycoherent workgroupcoherent "
        "subgroupcoherent shadercallcoherent atomic_uint terminateInvocation coopmat resourceheap samplerheap VULKAN "
        "tensorARM bfloat16_t floate5m2_t floate4m3_t floate2m1_t floate3m2_t floate2m3_t floatue8m0_t floatmxint8_t "
        "spirv_instruction spirv_execution_mode spirv_execution_mode_id spirv_decorate spirv_decorate_id "
        "spirv_decorate_string spirv_type spirv_storage_class spirv_by_reference spirv_literal "
        // The functions that we call.
        "not equal notEqual lessThan lessThanEqual greaterThan greaterThanEqual barrier mod textureLod textureGrad "
        "textureSize texelFetch imageLoad imageStore imageSize atomicAdd atomicMin atomicMax atomicAnd atomicOr "
        "atomicXor atomicExchange inverse atomicCompSwap atomicLoad atomicStore imageAtomicAdd imageAtomicMin "
        "imageAtomicMax imageAtomicAnd imageAtomicOr imageAtomicXor imageAtomicExchange imageAtomicCompSwap "
        "imageSamples textureOffset textureLodOffset textureGradOffset textureGather textureGatherOffset "
        "textureGatherOffsets textureQueryLod textureQueryLevels textureSamples texelFetchOffset floatBitsToUint "
        "uintBitsToFloat pack16 pack32 pack64 unpack8 unpack16 unpack32 memoryBarrier memoryBarrierShared subgroupAdd "
        "subgroupMul subgroupMin subgroupMax subgroupAnd subgroupOr subgroupXor subgroupBarrier dFdx dFdy subpassLoad";
    for (const char* word : {"accelerationStructure",
                             "attachment",
                             "callableData",
                             "callableDataIn",
                             "coopvec",
                             "fcoopmat",
                             "hitAttribute",
                             "hitObject",
                             "hitObjectAttribute",
                             "iattachment",
                             "icoopmat",
                             "ignoreIntersection",
                             "nonuniform",
                             "perprimitive",
                             "pervertex",
                             "perview",
                             "rayPayload",
                             "rayPayloadIn",
                             "rayQuery",
                             "task",
                             "taskPayloadShared",
                             "tensorLayout",
                             "tensorView",
                             "terminateRay",
                             "tileImage",
                             "uattachment",
                             "ucoopmat"}) {
        words += fmt::format(" {0}EXT {0}NV", word);
    }
    for (const char* component : {"h", "bf16", "fe5m2", "fe4m3", "fe2m1", "fe3m2", "fe2m3", "fue8m0", "fmxint8"})
        words += fmt::format(" {0}vec2 {0}vec3 {0}vec4", component);
    for (const char* component : {"", "i", "u", "f16", "i64", "u64"}) {
        words += fmt::format(" {0}subpassInput {0}subpassInputMS", component);
        for (const char* shape : {"", "1D", "1DArray", "2D", "2DArray", "2DMS", "2DMSArray", "2DRect", "3D", "3DRect",
                                  "Buffer", "Cube", "CubeArray", "ExternalOES"}) {
            words += fmt::format(" {0}sampler{1} {0}sampler{1}Shadow {0}texture{1} {0}image{1}", component, shape);
        }
    }
    return words;
}

}  // namespace slanglens::emit
