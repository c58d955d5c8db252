// All that a scene gives its shaders: their modules, descriptors, push constants, and the memory behind pointers.
#pragma once

#include <deque>
#include <fstream>

#include "images.h"
#include "structures.h"

/// Draws a scene, and gives its first target.
using Painter = std::function<Image(const Json&)>;

class Bindings {
public:
    Bindings(Device& device, const Json& scene, Painter paint) : device_(device), paint_(std::move(paint)) {
        for (const Json& block : scene.at("memory")) memory_.push_back(device.buffer(fromHex(block.at("bytes"))));
        for (size_t at = 0; at < memory_.size(); ++at)
            std::ranges::copy(linked(scene["memory"][at]), memory_[at].mapped);
        push_ = linked(scene.at("push"));
        makeSets(scene.at("resources"));
        for (const Json& resource : scene.at("resources")) describe(resource);
        for (const auto& [id, word] : scene.at("constants").items()) {
            entries_.push_back({static_cast<uint32_t>(std::stoul(id)), countOf(words_) * 4, 4});
            words_.push_back(word);
        }
        constants_ = {countOf(entries_), entries_.data(), words_.size() * 4, words_.data()};
        for (const Json& stage : scene.at("modules")) load(stage);
        device.barrier();
    }

    void bind(VkPipelineBindPoint point, VkPipeline pipeline) const {
        vkCmdBindPipeline(device_.commands, point, pipeline);
        vkCmdBindDescriptorSets(device_.commands, point, layout, 0, countOf(sets_), sets_.data(), 0, nullptr);
        if (!push_.empty())
            vkCmdPushConstants(device_.commands, layout, VK_SHADER_STAGE_ALL, 0, countOf(push_), push_.data());
    }

    /// The contents of each descriptor that a shader may write, in their order, and then the blocks of `memory`.
    std::vector<Buffer> written() const {
        std::vector<Buffer> buffers;
        for (const auto& read : readers_) buffers.push_back(read());
        buffers.insert(buffers.end(), memory_.begin(), memory_.end());
        return buffers;
    }

    VkPipelineLayout layout{};
    std::vector<VkPipelineShaderStageCreateInfo> stages;
    /// By their input attachment index.
    std::map<uint32_t, Image> attachments;

private:
    /// The bytes of a block, with the address of a block of `memory` in each of its pointers.
    Bytes linked(const Json& block) const {
        Bytes bytes = fromHex(block.at("bytes"));
        for (const Json& pointer : block.at("pointers"))
            std::memcpy(&bytes.at(pointer[0]), &memory_.at(pointer[1]).address, sizeof(VkDeviceAddress));
        return bytes;
    }

    void makeSets(const Json& resources) {
        std::vector<std::vector<VkDescriptorSetLayoutBinding>> members(1);
        std::vector<VkDescriptorPoolSize> sizes{{VK_DESCRIPTOR_TYPE_SAMPLER, 1}};
        for (const Json& resource : resources) {
            const size_t set = resource.at("set");
            members.resize(std::max(members.size(), set + 1));
            sizes.push_back({descriptorTypes[resource.at("kind")], resource.at("count")});
            members[set].push_back(
                {resource.at("binding"), sizes.back().type, sizes.back().descriptorCount, VK_SHADER_STAGE_ALL});
        }
        std::vector<VkDescriptorSetLayout> layouts;
        for (const auto& set : members) {
            layouts.push_back(
                device_.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                             {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), nullptr, 0, countOf(set), set.data()}));
        }
        VkDescriptorPool pool = device_.make(
            vkCreateDescriptorPool, vkDestroyDescriptorPool,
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

    struct Descriptor {
        VkDescriptorBufferInfo buffer{};
        VkBufferView texels{};
        VkDescriptorImageInfo image{.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
        VkAccelerationStructureKHR structure{};
    };

    Image imageOf(const Json& texture, VkImageUsageFlags usage) {
        if (!texture.at("drawn_by").is_null()) return paint_(texture["drawn_by"]);
        const Image image(device_, texture, usage);
        image.fill(device_, fromHex(texture.at("bytes")));
        return image;
    }

    Descriptor descriptorOf(VkDescriptorType type, const Json& item) {
        Descriptor made;
        if (item.contains("instances")) made.structure = StructureBuilder(device_).top(item["instances"]);
        if (item.contains("sampler")) made.image.sampler = makeSampler(device_, item["sampler"]);
        if (item.contains("texture")) {
            const bool isStorage = type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
            const bool isInput = type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
            const Image image = imageOf(item["texture"], isStorage ? VK_IMAGE_USAGE_STORAGE_BIT
                                                         : isInput ? VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT
                                                                   : VK_IMAGE_USAGE_SAMPLED_BIT);
            made.image.imageView = image.view;
            if (isInput) attachments[item.at("index")] = image;
            if (isStorage) readers_.emplace_back([=, this] { return image.read(device_); });
        }
        if (!item.contains("block")) return made;
        const Buffer buffer = device_.buffer(linked(item["block"]));
        made.buffer = {buffer.handle, 0, VK_WHOLE_SIZE};
        if (type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER)
            readers_.emplace_back([=] { return buffer; });
        if (item.contains("format")) {
            made.texels = device_.make(vkCreateBufferView, vkDestroyBufferView,
                                       {TYPE(BUFFER_VIEW_CREATE_INFO), nullptr, 0, buffer.handle,
                                        formats[item["format"]].format, 0, VK_WHOLE_SIZE});
        }
        return made;
    }

    /// An array that is longer than its items repeats them.
    void describe(const Json& resource) {
        const VkDescriptorType type = descriptorTypes[resource.at("kind")];
        std::vector<Descriptor> items;
        for (const Json& item : resource.at("items")) items.push_back(descriptorOf(type, item));
        const uint32_t count = resource.at("count");
        for (uint32_t element = 0; element < count; ++element) {
            const Descriptor& item = items[element % items.size()];
            const VkWriteDescriptorSetAccelerationStructureKHR structure{
                TYPE(WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR), nullptr, 1, &item.structure};
            const VkWriteDescriptorSet write{TYPE(WRITE_DESCRIPTOR_SET),
                                             item.structure != nullptr ? &structure : nullptr,
                                             sets_[resource.at("set")],
                                             resource.at("binding"),
                                             element,
                                             1,
                                             type,
                                             &item.image,
                                             &item.buffer,
                                             &item.texels};
            vkUpdateDescriptorSets(device_.handle, 1, &write, 0, nullptr);
        }
    }

    void load(const Json& stage) {
        std::ifstream file(stage.at("path").get<std::string>(), std::ios::binary);
        const Bytes bytes{std::istreambuf_iterator<char>(file), {}};
        VkShaderModule module = device_.make(vkCreateShaderModule, vkDestroyShaderModule,
                                             {TYPE(SHADER_MODULE_CREATE_INFO), nullptr, 0, bytes.size(),
                                              reinterpret_cast<const uint32_t*>(bytes.data())});
        stages.push_back({TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), nullptr, 0, stageBits[stage.at("stage")], module,
                          names_.emplace_back(stage.at("entry")).c_str(), &constants_});
    }

    Device& device_;
    Painter paint_;
    std::vector<Buffer> memory_;
    Bytes push_;
    std::vector<VkDescriptorSet> sets_;
    std::vector<std::function<Buffer()>> readers_;
    std::vector<VkSpecializationMapEntry> entries_;
    std::vector<uint32_t> words_;
    VkSpecializationInfo constants_{};
    std::deque<std::string> names_;
};
