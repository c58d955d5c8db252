// Images, which stay in the general layout.
#pragma once

#include "server/vulkan/device.h"

namespace slanglens::vulkan {

struct Format {
    VkFormat format;
    uint32_t bytes;
    VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT;
};

struct ImageShape {
    Format format;
    VkImageViewType type;
    VkExtent3D extent;
    uint32_t layers = 1;
    uint32_t levels = 1;
};

class Image : public ImageShape {
public:
    Image(Device& device, const ImageShape& shape, VkImageUsageFlags usage);

    /// The buffer holds one level after another.
    void fill(const Device& device, const Buffer& from) const;
    /// The first level.
    void copyTo(const Device& device, const Buffer& to) const;
    size_t bytesAt(uint32_t level) const;

    VkImageView view{};

private:
    VkBufferImageCopy regionOf(uint32_t level, VkDeviceSize offset) const;

    VkImage handle_{};
};

}  // namespace slanglens::vulkan
