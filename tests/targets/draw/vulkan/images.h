// Images, which stay in the general layout, and samplers.
#pragma once

#include "names.h"

class Image {
public:
    Image() = default;

    Image(Device& device, const Json& texture, VkImageUsageFlags usage)
        : format(formats[texture.at("format")]), samples(texture.at("samples")), levels_(texture.at("levels")) {
        const VkImageViewType shape = shapes[texture.at("shape")];
        const bool isVolume = shape == VK_IMAGE_VIEW_TYPE_3D;
        const bool isLine = shape == VK_IMAGE_VIEW_TYPE_1D || shape == VK_IMAGE_VIEW_TYPE_1D_ARRAY;
        const bool isCube = shape == VK_IMAGE_VIEW_TYPE_CUBE || shape == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
        const std::array<uint32_t, 3> size = texture.at("size");
        extent_ = {size[0], size[1], isVolume ? size[2] : 1};
        layers_ = isVolume ? 1 : size[2];
        handle_ = device.make(vkCreateImage, vkDestroyImage,
                              {.sType = TYPE(IMAGE_CREATE_INFO),
                               .flags = isCube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
                               .imageType = isVolume ? VK_IMAGE_TYPE_3D
                                            : isLine ? VK_IMAGE_TYPE_1D
                                                     : VK_IMAGE_TYPE_2D,
                               .format = format.format,
                               .extent = extent_,
                               .mipLevels = levels_,
                               .arrayLayers = layers_,
                               .samples = samples,
                               .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
        VkMemoryRequirements needs;
        vkGetImageMemoryRequirements(device.handle, handle_, &needs);
        CHECKED(vkBindImageMemory(device.handle, handle_, device.allocate(needs.size), 0));
        const VkImageSubresourceRange whole{format.aspect, 0, levels_, 0, layers_};
        view = device.make(vkCreateImageView, vkDestroyImageView,
                           {TYPE(IMAGE_VIEW_CREATE_INFO), nullptr, 0, handle_, shape, format.format, {}, whole});
        const VkImageMemoryBarrier toGeneral{.sType = TYPE(IMAGE_MEMORY_BARRIER),
                                             .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .image = handle_,
                                             .subresourceRange = whole};
        vkCmdPipelineBarrier(device.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                             0, nullptr, 0, nullptr, 1, &toGeneral);
    }

    /// The bytes hold one level after another.
    void fill(Device& device, const Bytes& bytes) const {
        const Buffer source = device.buffer(bytes);
        VkDeviceSize offset = 0;
        for (uint32_t level = 0; level < levels_; ++level) {
            const VkBufferImageCopy region = regionOf(level, offset);
            vkCmdCopyBufferToImage(device.commands, source.handle, handle_, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
            offset += bytesOf(region);
        }
    }

    /// The first level, once the device has finished.
    Buffer read(Device& device) const {
        const VkBufferImageCopy region = regionOf(0, 0);
        const Buffer copy = device.buffer(Bytes(bytesOf(region)));
        vkCmdCopyImageToBuffer(device.commands, handle_, VK_IMAGE_LAYOUT_GENERAL, copy.handle, 1, &region);
        return copy;
    }

    Format format{};
    VkSampleCountFlagBits samples{};
    VkImageView view{};

private:
    VkBufferImageCopy regionOf(uint32_t level, VkDeviceSize offset) const {
        const auto halved = [&](uint32_t length) { return std::max(length >> level, 1U); };
        return {.bufferOffset = offset,
                .imageSubresource = {format.aspect, level, 0, layers_},
                .imageExtent = {halved(extent_.width), halved(extent_.height), halved(extent_.depth)}};
    }

    size_t bytesOf(const VkBufferImageCopy& region) const {
        const auto [width, height, depth] = region.imageExtent;
        return size_t{format.bytes} * width * height * depth * layers_;
    }

    VkImage handle_{};
    VkExtent3D extent_{};
    uint32_t levels_ = 1;
    uint32_t layers_ = 1;
};

/// It repeats the texture.
inline VkSampler makeSampler(Device& device, const Json& sampler) {
    const VkFilter filter = filters[sampler.at("filter")];
    const bool compares = !sampler.at("compare").is_null();
    return device.make(
        vkCreateSampler, vkDestroySampler,
        {.sType = TYPE(SAMPLER_CREATE_INFO),
         .magFilter = filter,
         .minFilter = filter,
         .mipmapMode = filter == VK_FILTER_LINEAR ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
         .compareEnable = compares,
         .compareOp = compares ? comparisons[sampler.at("compare")] : VK_COMPARE_OP_NEVER,
         .maxLod = VK_LOD_CLAMP_NONE});
}
