// One launch of a ray-tracing pipeline.
#pragma once

#include "bindings.h"

inline VkRayTracingShaderGroupCreateInfoKHR groupOf(const Json& record, const Bindings& bindings) {
    VkRayTracingShaderGroupCreateInfoKHR group{TYPE(RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR),
                                               nullptr,
                                               VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR,
                                               VK_SHADER_UNUSED_KHR,
                                               VK_SHADER_UNUSED_KHR,
                                               VK_SHADER_UNUSED_KHR,
                                               VK_SHADER_UNUSED_KHR};
    for (const uint32_t index : record.at("stages")) {
        switch (bindings.stages.at(index).stage) {
        case VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR: group.closestHitShader = index; break;
        case VK_SHADER_STAGE_ANY_HIT_BIT_KHR: group.anyHitShader = index; break;
        case VK_SHADER_STAGE_INTERSECTION_BIT_KHR:
            group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR;
            group.intersectionShader = index;
            break;
        default: group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR; group.generalShader = index;
        }
    }
    return group;
}

/// The scene's `tables` are those of ray generation, misses, hits and callables.
inline void traceRays(Device& device, const Json& scene, const Bindings& bindings) {
    std::vector<VkRayTracingShaderGroupCreateInfoKHR> groups;
    for (const Json& table : scene.at("tables")) {
        for (const Json& record : table) groups.push_back(groupOf(record, bindings));
    }
    const VkRayTracingPipelineCreateInfoKHR info{.sType = TYPE(RAY_TRACING_PIPELINE_CREATE_INFO_KHR),
                                                 .stageCount = countOf(bindings.stages),
                                                 .pStages = bindings.stages.data(),
                                                 .groupCount = countOf(groups),
                                                 .pGroups = groups.data(),
                                                 .maxPipelineRayRecursionDepth = 3,
                                                 .layout = bindings.layout};
    VkPipeline pipeline;
    CHECKED(EXTENDED(vkCreateRayTracingPipelinesKHR)(device.handle, {}, {}, 1, &info, nullptr, &pipeline));
    bindings.bind(VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, device.own(pipeline, vkDestroyPipeline));

    // The specification fixes the size of a handle.
    constexpr size_t handleSize = 32;
    constexpr size_t stride = 128;
    std::vector<VkStridedDeviceAddressRegionKHR> regions;
    uint32_t group = 0;
    for (const Json& table : scene.at("tables")) {
        const Buffer buffer = device.buffer(Bytes(stride * table.size()));
        for (size_t at = 0; at < table.size(); ++at) {
            uint8_t* record = buffer.mapped + at * stride;
            CHECKED(EXTENDED(vkGetRayTracingShaderGroupHandlesKHR)(device.handle, pipeline, group++, 1, handleSize,
                                                                   record));
            std::ranges::copy(fromHex(table[at].at("bytes")), record + handleSize);
        }
        regions.push_back({buffer.address, stride, buffer.size});
    }
    const std::array<uint32_t, 3> size = scene.at("size");
    EXTENDED(vkCmdTraceRaysKHR)
    (device.commands, &regions.at(0), &regions.at(1), &regions.at(2), &regions.at(3), size[0], size[1], size[2]);
    device.barrier();
}
