#define VOLK_IMPLEMENTATION
#include "server/vulkan/device.h"

#include <algorithm>
#include <cstddef>
#include <spirv/unified1/spirv.hpp>

namespace slanglens::vulkan {
namespace {

using namespace std::string_literals;

struct Extension {
    const char* name;
    /// The structure that lists its features, if it has one.
    VkStructureType features = TYPE(MAX_ENUM);
};

constexpr std::array usualExtensions{
    Extension{"VK_KHR_portability_subset"},
    Extension{"VK_KHR_shader_non_semantic_info"},
    Extension{"VK_EXT_robustness2", TYPE(PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT)},
    Extension{"VK_EXT_shader_atomic_float", TYPE(PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT)},
    Extension{"VK_EXT_shader_atomic_float2", TYPE(PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT)},
    Extension{"VK_EXT_shader_image_atomic_int64", TYPE(PHYSICAL_DEVICE_SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT)},
    Extension{"VK_EXT_fragment_shader_interlock", TYPE(PHYSICAL_DEVICE_FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT)},
    Extension{"VK_KHR_shader_clock", TYPE(PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR)},
    // The two share one structure.
    Extension{"VK_KHR_compute_shader_derivatives", TYPE(PHYSICAL_DEVICE_COMPUTE_SHADER_DERIVATIVES_FEATURES_NV)},
    Extension{"VK_NV_compute_shader_derivatives", TYPE(PHYSICAL_DEVICE_COMPUTE_SHADER_DERIVATIVES_FEATURES_NV)},
    Extension{"VK_NV_shader_subgroup_partitioned"},
};

struct Need {
    uint32_t capability;
    const char* feature;
    VkStructureType structure;
    size_t offset;
};

#define NEED(capability, Structure, NAME, flag)                                                                       \
    Need {                                                                                                            \
        spv::Capability##capability, #flag, TYPE(PHYSICAL_DEVICE_##NAME), offsetof(VkPhysicalDevice##Structure, flag) \
    }
constexpr std::array needs{
    NEED(Float64, Features2, FEATURES_2, features.shaderFloat64),
    NEED(Int64, Features2, FEATURES_2, features.shaderInt64),
    NEED(Int16, Features2, FEATURES_2, features.shaderInt16),
    NEED(MinLod, Features2, FEATURES_2, features.shaderResourceMinLod),
    NEED(SparseResidency, Features2, FEATURES_2, features.shaderResourceResidency),
    NEED(Float16, Vulkan12Features, VULKAN_1_2_FEATURES, shaderFloat16),
    NEED(Int8, Vulkan12Features, VULKAN_1_2_FEATURES, shaderInt8),
    NEED(Int64Atomics, Vulkan12Features, VULKAN_1_2_FEATURES, shaderBufferInt64Atomics),
    NEED(PhysicalStorageBufferAddresses, Vulkan12Features, VULKAN_1_2_FEATURES, bufferDeviceAddress),
    NEED(RuntimeDescriptorArray, Vulkan12Features, VULKAN_1_2_FEATURES, runtimeDescriptorArray),
    NEED(AtomicFloat32AddEXT, ShaderAtomicFloatFeaturesEXT, SHADER_ATOMIC_FLOAT_FEATURES_EXT,
         shaderBufferFloat32AtomicAdd),
    NEED(AtomicFloat64AddEXT, ShaderAtomicFloatFeaturesEXT, SHADER_ATOMIC_FLOAT_FEATURES_EXT,
         shaderBufferFloat64AtomicAdd),
    NEED(AtomicFloat16AddEXT, ShaderAtomicFloat2FeaturesEXT, SHADER_ATOMIC_FLOAT_2_FEATURES_EXT,
         shaderBufferFloat16AtomicAdd),
    NEED(AtomicFloat32MinMaxEXT, ShaderAtomicFloat2FeaturesEXT, SHADER_ATOMIC_FLOAT_2_FEATURES_EXT,
         shaderBufferFloat32AtomicMinMax),
};
#undef NEED

/// Vulkan 1.2 takes these extensions of SPIR-V with no extension of its own.
constexpr std::array<std::string_view, 12> coreExtensions{"SPV_KHR_storage_buffer_storage_class",
                                                          "SPV_KHR_physical_storage_buffer",
                                                          "SPV_KHR_16bit_storage",
                                                          "SPV_KHR_8bit_storage",
                                                          "SPV_KHR_variable_pointers",
                                                          "SPV_KHR_vulkan_memory_model",
                                                          "SPV_KHR_float_controls",
                                                          "SPV_KHR_multiview",
                                                          "SPV_KHR_device_group",
                                                          "SPV_EXT_descriptor_indexing",
                                                          "SPV_GOOGLE_user_type",
                                                          "SPV_GOOGLE_hlsl_functionality1"};

/// And 1.3 takes these.
constexpr std::array<std::string_view, 3> laterCoreExtensions{
    "SPV_EXT_demote_to_helper_invocation", "SPV_KHR_terminate_invocation", "SPV_KHR_integer_dot_product"};

/// Vulkan's extension has nearly the name of SPIR-V's: `VK_KHR_shader_non_semantic_info`.
bool serves(std::string vulkan, std::string spirv) {
    for (std::string* name : {&vulkan, &spirv}) {
        name->erase(0, name->find('_', name->find('_') + 1));
        if (name->starts_with("_shader")) name->erase(0, "_shader"s.size());
    }
    if (spirv.starts_with("_atomic_float")) spirv = "_atomic_float";
    if (spirv == "_image_int64") spirv = "_image_atomic_int64";
    return vulkan == spirv;
}

template <typename Item, typename Call>
std::vector<Item> listOf(const Call& call) {
    uint32_t count = 0;
    call(&count, nullptr);
    std::vector<Item> items(count);
    call(&count, items.data());
    items.resize(count);
    return items;
}

}  // namespace

void check(VkResult status, std::string_view call) {
    if (status == VK_SUCCESS) return;
    if (status == VK_ERROR_DEVICE_LOST)
        throw std::runtime_error("the Vulkan device was lost; the shader may have run too long, or used a bad pointer");
    if (status == VK_ERROR_OUT_OF_DEVICE_MEMORY || status == VK_ERROR_OUT_OF_HOST_MEMORY)
        throw std::runtime_error("the Vulkan device is out of memory");
    throw std::runtime_error("Vulkan gave the error " + std::to_string(status) + " for " +
                             std::string(call.substr(0, call.find('('))));
}

Device::Device()
    : uses_(VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
            VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
            VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT) {
    if (volkInitialize() != VK_SUCCESS)
        throw std::runtime_error("there is no Vulkan device: the Vulkan loader is not installed");
    const VkApplicationInfo application{.sType = TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info{.sType = TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application};
    VkInstance instance{};
    if (vkCreateInstance(&info, nullptr, &instance) != VK_SUCCESS)
        throw std::runtime_error("there is no Vulkan device: the loader found no driver");
    volkLoadInstance(instance);
    choose(instance);
    open();
    vkGetDeviceQueue(handle, family_, 0, &queue_);
    const VkPipelineCacheCreateInfo empty{TYPE(PIPELINE_CACHE_CREATE_INFO)};
    CHECKED(vkCreatePipelineCache(handle, &empty, nullptr, &cache));
    hasAddresses_ =
        has(TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES), offsetof(VkPhysicalDeviceVulkan12Features, bufferDeviceAddress));
    if (hasAddresses_) uses_ |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
}

void Device::choose(VkInstance instance) {
    const auto rankOf = [](VkPhysicalDeviceType type) {
        return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 2 : type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 0 : 1;
    };
    for (VkPhysicalDevice candidate :
         listOf<VkPhysicalDevice>([&](auto... list) { vkEnumeratePhysicalDevices(instance, list...); })) {
        VkPhysicalDeviceProperties own;
        vkGetPhysicalDeviceProperties(candidate, &own);
        const auto families = listOf<VkQueueFamilyProperties>(
            [&](auto... list) { vkGetPhysicalDeviceQueueFamilyProperties(candidate, list...); });
        constexpr VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
        const auto family =
            std::ranges::find_if(families, [](const auto& each) { return (each.queueFlags & both) == both; });
        if (own.apiVersion < VK_API_VERSION_1_2 || family == families.end()) continue;
        if (physical != nullptr && rankOf(own.deviceType) <= rankOf(properties.deviceType)) continue;
        physical = candidate;
        properties = own;
        family_ = static_cast<uint32_t>(family - families.begin());
    }
    if (physical == nullptr) throw std::runtime_error("there is no Vulkan device of version 1.2 or later");
}

void Device::open() {
    std::set<std::string> extensions;
    for (const VkExtensionProperties& extension : listOf<VkExtensionProperties>(
             [&](auto... list) { vkEnumerateDeviceExtensionProperties(physical, nullptr, list...); }))
        extensions.emplace(extension.extensionName);
    features_ = {{TYPE(PHYSICAL_DEVICE_FEATURES_2)},
                 {TYPE(PHYSICAL_DEVICE_VULKAN_1_1_FEATURES)},
                 {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES)}};
    if (properties.apiVersion >= VK_API_VERSION_1_3) features_.push_back({TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES)});
    for (const Extension& extension : usualExtensions) {
        if (!extensions.contains(extension.name)) continue;
        enabled_.push_back(extension.name);
        if (extension.features != TYPE(MAX_ENUM) && extension.features != features_.back().type)
            features_.push_back({extension.features});
    }
    for (size_t at = 1; at < features_.size(); ++at) features_[at - 1].next = &features_[at];
    vkGetPhysicalDeviceFeatures2(physical, reinterpret_cast<VkPhysicalDeviceFeatures2*>(features_.data()));
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = TYPE(DEVICE_QUEUE_CREATE_INFO),
                                        .queueFamilyIndex = family_,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info{.sType = TYPE(DEVICE_CREATE_INFO),
                                  .pNext = features_.data(),
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = countOf(enabled_),
                                  .ppEnabledExtensionNames = enabled_.data()};
    CHECKED(vkCreateDevice(physical, &info, nullptr, &handle));
}

bool Device::has(VkStructureType structure, size_t offset) const {
    const auto found = std::ranges::find(features_, structure, &Features::type);
    return found != features_.end() && found->flags.at((offset - offsetof(Features, flags)) / sizeof(VkBool32)) != 0;
}

void Device::checkCapabilities(std::span<const uint32_t> module) const {
    const auto refuse = [&](const std::string& what) {
        throw std::runtime_error("the shader needs " + what + ", which is not available on '" + properties.deviceName +
                                 "'");
    };
    for (size_t at = 5; at < module.size(); at += module[at] >> spv::WordCountShift) {
        const uint32_t opcode = module[at] & spv::OpCodeMask;
        for (const Need& need : opcode == spv::OpCapability ? needs : std::span<const Need>()) {
            if (need.capability == module[at + 1] && !has(need.structure, need.offset)) refuse(need.feature);
        }
        if (opcode != spv::OpExtension) continue;
        const std::string name(reinterpret_cast<const char*>(&module[at + 1]));
        const bool isCore =
            std::ranges::count(coreExtensions, name) != 0 ||
            (properties.apiVersion >= VK_API_VERSION_1_3 && std::ranges::count(laterCoreExtensions, name) != 0);
        if (!isCore && std::ranges::none_of(enabled_, [&](const char* own) { return serves(own, name); })) refuse(name);
    }
}

VkDeviceMemory Device::allocate(const VkMemoryRequirements& wanted, VkMemoryPropertyFlags required,
                                VkMemoryPropertyFlags liked) {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);
    const VkMemoryAllocateFlagsInfo addressed{.sType = TYPE(MEMORY_ALLOCATE_FLAGS_INFO),
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    for (const VkMemoryPropertyFlags flags : {required | liked, required}) {
        for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
            if ((wanted.memoryTypeBits >> type & 1) != 0 && (memory.memoryTypes[type].propertyFlags & flags) == flags)
                return make(vkAllocateMemory, vkFreeMemory,
                            {TYPE(MEMORY_ALLOCATE_INFO), hasAddresses_ ? &addressed : nullptr, wanted.size, type});
        }
    }
    throw std::runtime_error("the Vulkan device has no memory of the kind that is needed");
}

Buffer Device::buffer(size_t size) {
    // Vulkan has no empty buffer.
    const size_t room = size != 0 ? size : 4;
    Buffer made;
    made.handle =
        make(vkCreateBuffer, vkDestroyBuffer, {.sType = TYPE(BUFFER_CREATE_INFO), .size = room, .usage = uses_});
    VkMemoryRequirements wanted;
    vkGetBufferMemoryRequirements(handle, made.handle, &wanted);
    VkDeviceMemory memory = allocate(wanted, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                                     VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    CHECKED(vkBindBufferMemory(handle, made.handle, memory, 0));
    void* mapped = nullptr;
    CHECKED(vkMapMemory(handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    made.bytes = {static_cast<uint8_t*>(mapped), size};
    std::fill_n(made.bytes.data() + size, room - size, 0);
    const VkBufferDeviceAddressInfo which{TYPE(BUFFER_DEVICE_ADDRESS_INFO), nullptr, made.handle};
    if (hasAddresses_) made.address = vkGetBufferDeviceAddress(handle, &which);
    return made;
}

void Device::begin() {
    VkCommandPool pool =
        make(vkCreateCommandPool, vkDestroyCommandPool, {TYPE(COMMAND_POOL_CREATE_INFO), nullptr, 0, family_});
    const VkCommandBufferAllocateInfo info{
        .sType = TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = pool, .commandBufferCount = 1};
    CHECKED(vkAllocateCommandBuffers(handle, &info, &commands));
    const VkCommandBufferBeginInfo start{TYPE(COMMAND_BUFFER_BEGIN_INFO)};
    CHECKED(vkBeginCommandBuffer(commands, &start));
}

void Device::barrier() const {
    const VkMemoryBarrier all{TYPE(MEMORY_BARRIER), nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                              VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, nullptr, 0,
                         nullptr);
}

void Device::finish() {
    barrier();
    CHECKED(vkEndCommandBuffer(commands));
    const VkSubmitInfo submit{.sType = TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands};
    CHECKED(vkQueueSubmit(queue_, 1, &submit, {}));
    CHECKED(vkQueueWaitIdle(queue_));
}

void Device::release() {
    for (; !owned_.empty(); owned_.pop_back()) owned_.back()();
}

}  // namespace slanglens::vulkan
