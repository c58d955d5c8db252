#include "server/vulkan/shaders.h"

#include <algorithm>

namespace slanglens::vulkan {

Descriptor descriptorOf(Device& device, const Buffer& buffer, VkFormat texels) {
    Descriptor made{.buffer = {buffer.handle, 0, VK_WHOLE_SIZE}};
    if (texels != VK_FORMAT_UNDEFINED) {
        made.texels = device.make(vkCreateBufferView, vkDestroyBufferView,
                                  {TYPE(BUFFER_VIEW_CREATE_INFO), nullptr, 0, buffer.handle, texels, 0, VK_WHOLE_SIZE});
    }
    return made;
}

Shaders::Shaders(Device& device, const std::vector<DescriptorArray>& arrays, std::span<const uint8_t> push,
                 std::span<const Constant> constants)
    : device_(device), push_(push.begin(), push.end()) {
    push_.resize((push_.size() + 3) / 4 * 4);
    if (push_.size() > device.properties.limits.maxPushConstantsSize)
        throw std::runtime_error("the push constants are too large for the Vulkan device");
    makeSets(arrays);
    for (const DescriptorArray& array : arrays) {
        for (uint32_t index = 0; index < array.elements.size(); ++index) {
            const Descriptor& element = array.elements[index];
            const VkWriteDescriptorSet write{TYPE(WRITE_DESCRIPTOR_SET),
                                             nullptr,
                                             sets_[array.set],
                                             array.binding,
                                             index,
                                             1,
                                             array.type,
                                             &element.image,
                                             &element.buffer,
                                             &element.texels};
            vkUpdateDescriptorSets(device.handle, 1, &write, 0, nullptr);
        }
    }
    for (const Constant& constant : constants) {
        entries_.push_back({constant.id, countOf(values_) * 8, constant.size});
        values_.push_back(constant.bits);
    }
    constants_ = {countOf(entries_), entries_.data(), values_.size() * 8, values_.data()};
    device.barrier();
}

void Shaders::makeSets(const std::vector<DescriptorArray>& arrays) {
    std::vector<std::vector<VkDescriptorSetLayoutBinding>> members(1);
    std::vector<VkDescriptorPoolSize> sizes{{VK_DESCRIPTOR_TYPE_SAMPLER, 1}};
    for (const DescriptorArray& array : arrays) {
        if (array.set >= device_.properties.limits.maxBoundDescriptorSets)
            throw std::runtime_error("the Vulkan device has no descriptor set " + std::to_string(array.set));
        members.resize(std::max<size_t>(members.size(), array.set + 1));
        sizes.push_back({array.type, countOf(array.elements)});
        members[array.set].push_back({array.binding, array.type, countOf(array.elements), VK_SHADER_STAGE_ALL});
    }
    std::vector<VkDescriptorSetLayout> layouts;
    for (const auto& set : members) {
        layouts.push_back(
            device_.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                         {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), nullptr, 0, countOf(set), set.data()}));
    }
    VkDescriptorPool pool =
        device_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                     {TYPE(DESCRIPTOR_POOL_CREATE_INFO), nullptr, 0, countOf(layouts), countOf(sizes), sizes.data()});
    const VkDescriptorSetAllocateInfo wanted{TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), nullptr, pool, countOf(layouts),
                                             layouts.data()};
    sets_.resize(layouts.size());
    CHECKED(vkAllocateDescriptorSets(device_.handle, &wanted, sets_.data()));
    const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0, countOf(push_)};
    layout = device_.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                          {TYPE(PIPELINE_LAYOUT_CREATE_INFO), nullptr, 0, countOf(layouts), layouts.data(),
                           push_.empty() ? 0U : 1U, &range});
}

void Shaders::add(VkShaderStageFlagBits stage, std::span<const uint32_t> module) {
    VkShaderModule made =
        device_.make(vkCreateShaderModule, vkDestroyShaderModule,
                     {TYPE(SHADER_MODULE_CREATE_INFO), nullptr, 0, module.size_bytes(), module.data()});
    stages.push_back({TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), nullptr, 0, stage, made, "main", &constants_});
}

void Shaders::bind(VkPipelineBindPoint point, VkPipeline pipeline) const {
    vkCmdBindPipeline(device_.commands, point, device_.own(pipeline, vkDestroyPipeline));
    vkCmdBindDescriptorSets(device_.commands, point, layout, 0, countOf(sets_), sets_.data(), 0, nullptr);
    if (!push_.empty())
        vkCmdPushConstants(device_.commands, layout, VK_SHADER_STAGE_ALL, 0, countOf(push_), push_.data());
}

void Shaders::dispatch(std::array<uint32_t, 3> groups) const {
    for (size_t axis = 0; axis < 3; ++axis) {
        const uint32_t most = device_.properties.limits.maxComputeWorkGroupCount[axis];
        if (groups[axis] > most)
            throw std::runtime_error("the Vulkan device runs at most " + std::to_string(most) +
                                     " groups along an axis");
    }
    const VkComputePipelineCreateInfo info{
        .sType = TYPE(COMPUTE_PIPELINE_CREATE_INFO), .stage = stages.at(0), .layout = layout};
    VkPipeline pipeline{};
    CHECKED(vkCreateComputePipelines(device_.handle, device_.cache, 1, &info, nullptr, &pipeline));
    bind(VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(device_.commands, groups[0], groups[1], groups[2]);
    device_.barrier();
}

}  // namespace slanglens::vulkan
