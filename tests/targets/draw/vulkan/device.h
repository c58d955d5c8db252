// The first Vulkan device, with every feature on, and the objects that one request makes on it.
#pragma once

#include <vulkan/vulkan.h>

#include <cstring>
#include <functional>
#include <nlohmann/json.hpp>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

using Json = nlohmann::json;
using Bytes = std::vector<uint8_t>;

#define CHECKED(call) check(call, #call)
#define TYPE(name) VK_STRUCTURE_TYPE_##name
/// A function of an extension, which the loader does not export.
#define EXTENDED(name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device.handle, #name))

inline void check(VkResult status, const char* call) {
    if (status != VK_SUCCESS) throw std::runtime_error(std::string(call) + " gave " + std::to_string(status));
}

template <typename List>
uint32_t countOf(const List& list) {
    return static_cast<uint32_t>(list.size());
}

inline Bytes fromHex(const std::string& text) {
    const auto digit = [](char letter) { return letter <= '9' ? letter - '0' : letter - 'a' + 10; };
    Bytes bytes(text.size() / 2);
    for (size_t at = 0; at < bytes.size(); ++at) bytes[at] = digit(text[2 * at]) * 16 + digit(text[2 * at + 1]);
    return bytes;
}

struct Buffer {
    VkBuffer handle{};
    uint8_t* mapped = nullptr;
    size_t size = 0;
    VkDeviceAddress address = 0;

    std::string hex() const {
        std::string text;
        for (size_t at = 0; at < 2 * size; ++at) text += "0123456789abcdef"[mapped[at / 2] >> (at % 2 ? 0 : 4) & 15];
        return text;
    }
};

class Device {
public:
    Device() {
        const VkApplicationInfo application{.sType = TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
        const VkInstanceCreateInfo info{.sType = TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application};
        VkInstance instance;
        CHECKED(vkCreateInstance(&info, nullptr, &instance));
        uint32_t count = 1;
        CHECKED(vkEnumeratePhysicalDevices(instance, &count, &physical));
        open();
        vkGetDeviceQueue(handle, 0, 0, &queue_);
    }

    /// An object that lives until `release`.
    template <typename Info, typename Handle>
    Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*),
                const std::type_identity_t<Info>& info) {
        Handle made;
        CHECKED(create(handle, &info, nullptr, &made));
        return own(made, destroy);
    }

    template <typename Handle>
    Handle own(Handle made, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) {
        owned_.emplace_back([=, this] { destroy(handle, made, nullptr); });
        return made;
    }

    /// Lavapipe has one type of memory, which the host sees.
    VkDeviceMemory allocate(VkDeviceSize size) {
        const VkMemoryAllocateFlagsInfo flags{.sType = TYPE(MEMORY_ALLOCATE_FLAGS_INFO),
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
        return make(vkAllocateMemory, vkFreeMemory, {TYPE(MEMORY_ALLOCATE_INFO), &flags, size, 0});
    }

    /// It serves every use.
    Buffer buffer(const Bytes& contents) {
        constexpr VkBufferUsageFlags usage =
            VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
            VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
            VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
            VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR |
            VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
            VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;
        Buffer made{.size = contents.size()};
        made.handle = make(vkCreateBuffer, vkDestroyBuffer,
                           {.sType = TYPE(BUFFER_CREATE_INFO), .size = std::max<size_t>(made.size, 4), .usage = usage});
        VkMemoryRequirements needs;
        vkGetBufferMemoryRequirements(handle, made.handle, &needs);
        VkDeviceMemory memory = allocate(needs.size);
        CHECKED(vkBindBufferMemory(handle, made.handle, memory, 0));
        CHECKED(vkMapMemory(handle, memory, 0, VK_WHOLE_SIZE, 0, reinterpret_cast<void**>(&made.mapped)));
        std::copy(contents.begin(), contents.end(), made.mapped);
        const VkBufferDeviceAddressInfo which{TYPE(BUFFER_DEVICE_ADDRESS_INFO), nullptr, made.handle};
        made.address = vkGetBufferDeviceAddress(handle, &which);
        return made;
    }

    void begin() {
        VkCommandPool pool = make(vkCreateCommandPool, vkDestroyCommandPool, {TYPE(COMMAND_POOL_CREATE_INFO)});
        const VkCommandBufferAllocateInfo info{
            .sType = TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = pool, .commandBufferCount = 1};
        CHECKED(vkAllocateCommandBuffers(handle, &info, &commands));
        const VkCommandBufferBeginInfo start{TYPE(COMMAND_BUFFER_BEGIN_INFO)};
        CHECKED(vkBeginCommandBuffer(commands, &start));
    }

    /// Later commands see all that earlier ones wrote.
    void barrier() const {
        const VkMemoryBarrier all{TYPE(MEMORY_BARRIER), nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                  VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1,
                             &all, 0, nullptr, 0, nullptr);
    }

    void finish() {
        CHECKED(vkEndCommandBuffer(commands));
        const VkSubmitInfo submit{.sType = TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands};
        CHECKED(vkQueueSubmit(queue_, 1, &submit, {}));
        CHECKED(vkQueueWaitIdle(queue_));
    }

    void release() {
        for (; !owned_.empty(); owned_.pop_back()) owned_.back()();
    }

    VkPhysicalDevice physical{};
    VkDevice handle{};
    VkCommandBuffer commands{};
    std::set<std::string> extensions;

private:
    void open() {
        uint32_t count = 0;
        CHECKED(vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, nullptr));
        std::vector<VkExtensionProperties> found(count);
        CHECKED(vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, found.data()));
        std::vector<const char*> names;
        for (const VkExtensionProperties& extension : found)
            names.push_back(extensions.emplace(extension.extensionName).first->c_str());

        // Each structure of features is a header and then flags, which the device fills in.
        struct Features {
            VkStructureType type;
            void* next;
            VkBool32 flags[64];
        };
        std::vector<Features> features{{TYPE(PHYSICAL_DEVICE_FEATURES_2)},
                                       {TYPE(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES)},
                                       {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)},
                                       {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES)},
                                       {TYPE(PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT)},
                                       {TYPE(PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR)},
                                       {TYPE(PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR)},
                                       {TYPE(PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR)},
                                       {TYPE(PHYSICAL_DEVICE_FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR)},
                                       {TYPE(PHYSICAL_DEVICE_FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT)},
                                       {TYPE(PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT)},
                                       {TYPE(PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT)}};
        for (size_t at = 1; at < features.size(); ++at) features[at - 1].next = &features[at];
        vkGetPhysicalDeviceFeatures2(physical, reinterpret_cast<VkPhysicalDeviceFeatures2*>(features.data()));
        const float priority = 1;
        const VkDeviceQueueCreateInfo queue{
            .sType = TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1, .pQueuePriorities = &priority};
        const VkDeviceCreateInfo info{.sType = TYPE(DEVICE_CREATE_INFO),
                                      .pNext = features.data(),
                                      .queueCreateInfoCount = 1,
                                      .pQueueCreateInfos = &queue,
                                      .enabledExtensionCount = countOf(names),
                                      .ppEnabledExtensionNames = names.data()};
        CHECKED(vkCreateDevice(physical, &info, nullptr, &handle));
    }

    VkQueue queue_{};
    std::vector<std::function<void()>> owned_;
};
