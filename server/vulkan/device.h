// The best Vulkan device with all its features on, and the objects that one run makes on it.
#pragma once

#include <volk.h>

#include <array>
#include <functional>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#define CHECKED(call) ::slanglens::vulkan::check(call, #call)
#define TYPE(name) VK_STRUCTURE_TYPE_##name

namespace slanglens::vulkan {

/// Throws `std::runtime_error`, as all else here does.
void check(VkResult status, std::string_view call);

template <typename List>
uint32_t countOf(const List& list) {
    return static_cast<uint32_t>(list.size());
}

struct Buffer {
    VkBuffer handle{};
    std::span<uint8_t> bytes;
    VkDeviceAddress address = 0;
};

class Device {
public:
    Device();

    /// An object that lives until `release`.
    template <typename Info, typename Handle>
    Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
                const std::type_identity_t<Info>& info) {
        Handle made;
        check(create(handle, &info, nullptr, &made), "making an object");
        return own(made, destroy);
    }

    template <typename Handle>
    Handle own(Handle made, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) {
        owned_.emplace_back([=, this] { destroy(handle, made, nullptr); });
        return made;
    }

    VkDeviceMemory allocate(const VkMemoryRequirements& wanted, VkMemoryPropertyFlags required,
                            VkMemoryPropertyFlags liked);
    /// The host sees it, and it serves every use.
    Buffer buffer(size_t size);
    /// Refuses a module that declares a capability which this device lacks, since a driver may do anything with it.
    void checkCapabilities(std::span<const uint32_t> module) const;

    void begin();
    /// Later commands and the host see all that earlier ones wrote.
    void barrier() const;
    void finish();
    void release();

    VkPhysicalDevice physical{};
    VkPhysicalDeviceProperties properties{};
    VkDevice handle{};
    VkPipelineCache cache{};
    VkCommandBuffer commands{};

private:
    /// Each structure of features is a header and then flags, which the device fills in.
    struct Features {
        VkStructureType type;
        void* next;
        std::array<VkBool32, 64> flags;
    };

    void choose(VkInstance instance);
    void open();
    bool has(VkStructureType structure, size_t offset) const;

    uint32_t family_ = 0;
    VkQueue queue_{};
    VkBufferUsageFlags uses_;
    bool hasAddresses_ = false;
    std::vector<const char*> enabled_;
    std::vector<Features> features_;
    std::vector<std::function<void()>> owned_;
};

}  // namespace slanglens::vulkan
