#include "server/vulkan/image.h"

#include <algorithm>

namespace slanglens::vulkan {

Image::Image(Device& device, const ImageShape& shape, VkImageUsageFlags usage) : ImageShape(shape) {
    const bool isLine = type == VK_IMAGE_VIEW_TYPE_1D || type == VK_IMAGE_VIEW_TYPE_1D_ARRAY;
    const bool isCube = type == VK_IMAGE_VIEW_TYPE_CUBE || type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    const VkImageCreateInfo info{.sType = TYPE(IMAGE_CREATE_INFO),
                                 .flags = isCube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
                                 .imageType = type == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D
                                              : isLine                      ? VK_IMAGE_TYPE_1D
                                                                            : VK_IMAGE_TYPE_2D,
                                 .format = format.format,
                                 .extent = extent,
                                 .mipLevels = levels,
                                 .arrayLayers = layers,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkImageFormatProperties most{};
    vkGetPhysicalDeviceImageFormatProperties(device.physical, info.format, info.imageType, info.tiling, info.usage,
                                             info.flags, &most);
    if (extent.width > most.maxExtent.width || extent.height > most.maxExtent.height ||
        extent.depth > most.maxExtent.depth || layers > most.maxArrayLayers)
        throw std::runtime_error("the Vulkan device does not support a texture's format or size");
    handle_ = device.make(vkCreateImage, vkDestroyImage, info);
    VkMemoryRequirements wanted;
    vkGetImageMemoryRequirements(device.handle, handle_, &wanted);
    CHECKED(
        vkBindImageMemory(device.handle, handle_, device.allocate(wanted, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
    const VkImageSubresourceRange whole{format.aspect, 0, levels, 0, layers};
    view = device.make(vkCreateImageView, vkDestroyImageView,
                       {TYPE(IMAGE_VIEW_CREATE_INFO), nullptr, 0, handle_, type, format.format, {}, whole});
    const VkImageMemoryBarrier toGeneral{.sType = TYPE(IMAGE_MEMORY_BARRIER),
                                         .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                         .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                         .image = handle_,
                                         .subresourceRange = whole};
    vkCmdPipelineBarrier(device.commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         nullptr, 0, nullptr, 1, &toGeneral);
}

void Image::fill(const Device& device, const Buffer& from) const {
    VkDeviceSize offset = 0;
    for (uint32_t level = 0; level < levels; offset += bytesAt(level++)) {
        const VkBufferImageCopy region = regionOf(level, offset);
        vkCmdCopyBufferToImage(device.commands, from.handle, handle_, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    }
}

void Image::copyTo(const Device& device, const Buffer& to) const {
    const VkBufferImageCopy region = regionOf(0, 0);
    vkCmdCopyImageToBuffer(device.commands, handle_, VK_IMAGE_LAYOUT_GENERAL, to.handle, 1, &region);
}

size_t Image::bytesAt(uint32_t level) const {
    const auto [width, height, depth] = regionOf(level, 0).imageExtent;
    return size_t{format.bytes} * width * height * depth * layers;
}

VkBufferImageCopy Image::regionOf(uint32_t level, VkDeviceSize offset) const {
    const auto halved = [&](uint32_t length) { return std::max(length >> level, 1U); };
    return {.bufferOffset = offset,
            .imageSubresource = {format.aspect, level, 0, layers},
            .imageExtent = {halved(extent.width), halved(extent.height), halved(extent.depth)}};
}

}  // namespace slanglens::vulkan
