// A pipeline's modules with all that they are given: descriptors, push constants and specialization constants.
#pragma once

#include "server/vulkan/device.h"

namespace slanglens::vulkan {

/// Only the part for its type counts.
struct Descriptor {
    VkDescriptorBufferInfo buffer{};
    VkBufferView texels{};
    VkDescriptorImageInfo image{.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
};

/// With no format, it is no texel buffer.
Descriptor descriptorOf(Device& device, const Buffer& buffer, VkFormat texels = VK_FORMAT_UNDEFINED);

struct DescriptorArray {
    uint32_t set;
    uint32_t binding;
    VkDescriptorType type;
    std::vector<Descriptor> elements;
};

struct Constant {
    uint32_t id;
    uint32_t size;
    uint64_t bits;
};

class Shaders {
public:
    Shaders(Device& device, const std::vector<DescriptorArray>& arrays, std::span<const uint8_t> push,
            std::span<const Constant> constants);
    Shaders(const Shaders&) = delete;
    Shaders& operator=(const Shaders&) = delete;

    void add(VkShaderStageFlagBits stage, std::span<const uint32_t> module);
    void bind(VkPipelineBindPoint point, VkPipeline pipeline) const;
    /// Of the one compute stage.
    void dispatch(std::array<uint32_t, 3> groups) const;

    VkPipelineLayout layout{};
    std::vector<VkPipelineShaderStageCreateInfo> stages;

private:
    void makeSets(const std::vector<DescriptorArray>& arrays);

    Device& device_;
    std::vector<uint8_t> push_;
    std::vector<VkDescriptorSet> sets_;
    std::vector<VkSpecializationMapEntry> entries_;
    std::vector<uint64_t> values_;
    VkSpecializationInfo constants_{};
};

}  // namespace slanglens::vulkan
