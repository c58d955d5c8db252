// Vulkan's values for the words of a scene, which are WebGPU's where it has them.
#pragma once

#include <map>

#include "device.h"

template <typename Value>
struct Names {
    std::map<std::string, Value> values;

    Value operator[](const Json& word) const {
        const auto found = values.find(word.get<std::string>());
        if (found == values.end()) throw std::runtime_error("the host does not know " + word.dump());
        return found->second;
    }
};

struct Format {
    VkFormat format;
    uint32_t bytes;
    VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT;
};

#define NUMBERS(name, CHANNELS, bytes)                                                                             \
    {name "float", {VK_FORMAT_##CHANNELS##_SFLOAT, bytes}}, {name "uint", {VK_FORMAT_##CHANNELS##_UINT, bytes}}, { \
        name "sint", { VK_FORMAT_##CHANNELS##_SINT, bytes }                                                        \
    }

inline const Names<Format> formats{{
    NUMBERS("r16", R16, 2),
    NUMBERS("rg16", R16G16, 4),
    NUMBERS("rgba16", R16G16B16A16, 8),
    NUMBERS("r32", R32, 4),
    NUMBERS("rg32", R32G32, 8),
    NUMBERS("rgba32", R32G32B32A32, 16),
    {"rgba8unorm", {VK_FORMAT_R8G8B8A8_UNORM, 4}},
    {"depth16unorm", {VK_FORMAT_D16_UNORM, 2, VK_IMAGE_ASPECT_DEPTH_BIT}},
    {"depth32float", {VK_FORMAT_D32_SFLOAT, 4, VK_IMAGE_ASPECT_DEPTH_BIT}},
    {"stencil8", {VK_FORMAT_S8_UINT, 1, VK_IMAGE_ASPECT_STENCIL_BIT}},
}};

inline const Names<VkImageViewType> shapes{{
    {"1d", VK_IMAGE_VIEW_TYPE_1D},
    {"1d-array", VK_IMAGE_VIEW_TYPE_1D_ARRAY},
    {"2d", VK_IMAGE_VIEW_TYPE_2D},
    {"2d-array", VK_IMAGE_VIEW_TYPE_2D_ARRAY},
    {"3d", VK_IMAGE_VIEW_TYPE_3D},
    {"cube", VK_IMAGE_VIEW_TYPE_CUBE},
    {"cube-array", VK_IMAGE_VIEW_TYPE_CUBE_ARRAY},
}};

inline const Names<VkDescriptorType> descriptorTypes{{
    {"uniform", VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER},
    {"storage", VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
    {"texels", VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER},
    {"storage-texels", VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER},
    {"sampler", VK_DESCRIPTOR_TYPE_SAMPLER},
    {"texture", VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE},
    {"combined", VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
    {"image", VK_DESCRIPTOR_TYPE_STORAGE_IMAGE},
    {"attachment", VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT},
    {"structure", VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR},
}};

inline const Names<VkShaderStageFlagBits> stageBits{{
    {"compute", VK_SHADER_STAGE_COMPUTE_BIT},
    {"vertex", VK_SHADER_STAGE_VERTEX_BIT},
    {"hull", VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
    {"domain", VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
    {"geometry", VK_SHADER_STAGE_GEOMETRY_BIT},
    {"fragment", VK_SHADER_STAGE_FRAGMENT_BIT},
    {"amplification", VK_SHADER_STAGE_TASK_BIT_EXT},
    {"mesh", VK_SHADER_STAGE_MESH_BIT_EXT},
    {"raygeneration", VK_SHADER_STAGE_RAYGEN_BIT_KHR},
    {"miss", VK_SHADER_STAGE_MISS_BIT_KHR},
    {"closesthit", VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR},
    {"anyhit", VK_SHADER_STAGE_ANY_HIT_BIT_KHR},
    {"intersection", VK_SHADER_STAGE_INTERSECTION_BIT_KHR},
    {"callable", VK_SHADER_STAGE_CALLABLE_BIT_KHR},
}};

inline const Names<VkPrimitiveTopology> topologies{{
    {"point-list", VK_PRIMITIVE_TOPOLOGY_POINT_LIST},
    {"line-list", VK_PRIMITIVE_TOPOLOGY_LINE_LIST},
    {"triangle-list", VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
    {"line-list-adjacent", VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY},
    {"triangle-list-adjacent", VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY},
    {"patch-list", VK_PRIMITIVE_TOPOLOGY_PATCH_LIST},
}};

inline const Names<VkCompareOp> comparisons{{{"less", VK_COMPARE_OP_LESS}, {"always", VK_COMPARE_OP_ALWAYS}}};
inline const Names<VkFilter> filters{{{"nearest", VK_FILTER_NEAREST}, {"linear", VK_FILTER_LINEAR}}};
