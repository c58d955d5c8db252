// Both ends of the pipe, and the work at the far one.
#include "server/vulkan/job.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <thread>

#include "server/system/process.h"
#include "server/vulkan/image.h"
#include "server/vulkan/shaders.h"

namespace slanglens::vulkan {
namespace {

using server::Pipe;

template <typename T>
std::span<uint8_t> bytesOf(T* items, size_t count) {
    static_assert(std::is_trivially_copyable_v<T>);
    return {reinterpret_cast<uint8_t*>(items), count * sizeof(T)};
}

/// `move` reads or writes some bytes.
template <typename List, typename Move>
void transfer(List& list, const Move& move) {
    uint64_t size = list.size();
    move(bytesOf(&size, 1));
    list.resize(size);
    move(bytesOf(list.data(), size));
}

template <typename Move>
void transfer(Job& job, const Move& move) {
    move(bytesOf(&job.launch, 1));
    [&](auto&... lists) { (transfer(lists, move), ...); }(job.module, job.vertexModule, job.blocks, job.pointers,
                                                          job.bindings, job.constants);
}

VkSampler makeSampler(Device& device, const interp::Sampler& sampler, bool compares) {
    const auto addressing = [&](size_t axis) { return static_cast<VkSamplerAddressMode>(sampler.addressing[axis]); };
    return device.make(vkCreateSampler, vkDestroySampler,
                       {.sType = TYPE(SAMPLER_CREATE_INFO),
                        .magFilter = static_cast<VkFilter>(sampler.magnify),
                        .minFilter = static_cast<VkFilter>(sampler.minify),
                        .mipmapMode = static_cast<VkSamplerMipmapMode>(sampler.mip),
                        .addressModeU = addressing(0),
                        .addressModeV = addressing(1),
                        .addressModeW = addressing(2),
                        .mipLodBias = sampler.bias,
                        .compareEnable = compares ? VK_TRUE : VK_FALSE,
                        .compareOp = static_cast<VkCompareOp>(sampler.comparison),
                        .minLod = sampler.minLevel,
                        .maxLod = sampler.maxLevel,
                        .borderColor = static_cast<VkBorderColor>(sampler.border)});
}

ImageShape shapeOf(const Job::Binding& binding) {
    const interp::TextureLayout& texture = binding.texture;
    auto format = Format{static_cast<VkFormat>(binding.format), binding.texelBytes};
    // Only a depth can be compared with.
    if (binding.compares && format.format == VK_FORMAT_R32_SFLOAT)
        format = {VK_FORMAT_D32_SFLOAT, 4, VK_IMAGE_ASPECT_DEPTH_BIT};
    if (binding.compares && format.format == VK_FORMAT_R16_UNORM)
        format = {VK_FORMAT_D16_UNORM, 2, VK_IMAGE_ASPECT_DEPTH_BIT};
    constexpr std::array<std::array<VkImageViewType, 2>, 4> types{
        {{VK_IMAGE_VIEW_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D_ARRAY},
         {VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY},
         {VK_IMAGE_VIEW_TYPE_3D, VK_IMAGE_VIEW_TYPE_3D},
         {VK_IMAGE_VIEW_TYPE_CUBE, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY}}};
    return {format,
            types.at(static_cast<size_t>(texture.shape) - 1)[texture.isArray ? 1 : 0],
            {texture.extent[0], texture.extent[1], texture.extent[2]},
            texture.layers,
            texture.levels};
}

void draw(Device& device, const Shaders& shaders, uint32_t width, uint32_t height, const Buffer& pixels) {
    if (width > device.properties.limits.maxFramebufferWidth || height > device.properties.limits.maxFramebufferHeight)
        throw std::runtime_error("the picture is too large for the Vulkan device");
    const Image target(device, {{VK_FORMAT_R32G32B32A32_SFLOAT, 16}, VK_IMAGE_VIEW_TYPE_2D, {width, height, 1}},
                       VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    const VkAttachmentDescription attachment{.format = target.format.format,
                                             .samples = VK_SAMPLE_COUNT_1_BIT,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                             .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    const VkAttachmentReference first{0, VK_IMAGE_LAYOUT_GENERAL};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &first};
    VkRenderPass pass = device.make(vkCreateRenderPass, vkDestroyRenderPass,
                                    {TYPE(RENDER_PASS_CREATE_INFO), nullptr, 0, 1, &attachment, 1, &subpass});
    VkFramebuffer frame =
        device.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                    {TYPE(FRAMEBUFFER_CREATE_INFO), nullptr, 0, pass, 1, &target.view, width, height, 1});
    const VkPipelineColorBlendAttachmentState unblended{.colorWriteMask = 0xF};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1, .pAttachments = &unblended};
    const VkRect2D area{{}, {width, height}};
    const VkViewport viewport{0, 0, static_cast<float>(width), static_cast<float>(height), 0, 1};
    const VkPipelineVertexInputStateCreateInfo input{TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO)};
    const VkPipelineInputAssemblyStateCreateInfo assembly{TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), nullptr, 0,
                                                          VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo view{
        TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), nullptr, 0, 1, &viewport, 1, &area};
    const VkPipelineRasterizationStateCreateInfo raster{.sType = TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO),
                                                        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), nullptr, 0,
                                                       VK_SAMPLE_COUNT_1_BIT};
    const VkGraphicsPipelineCreateInfo info{.sType = TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
                                            .stageCount = countOf(shaders.stages),
                                            .pStages = shaders.stages.data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &view,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pColorBlendState = &blend,
                                            .layout = shaders.layout,
                                            .renderPass = pass};
    VkPipeline pipeline{};
    CHECKED(vkCreateGraphicsPipelines(device.handle, device.cache, 1, &info, nullptr, &pipeline));
    shaders.bind(VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    const VkClearValue zeros{};
    const VkRenderPassBeginInfo begin{TYPE(RENDER_PASS_BEGIN_INFO), nullptr, pass, frame, area, 1, &zeros};
    vkCmdBeginRenderPass(device.commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdDraw(device.commands, 3, 1, 0, 0);
    vkCmdEndRenderPass(device.commands);
    device.barrier();
    target.copyTo(device, pixels);
}

/// `images` gets the image of each block that has one.
std::vector<DescriptorArray> describe(Device& device, const Job& job, const std::vector<Buffer>& blocks,
                                      std::map<uint32_t, Image>& images) {
    using enum Job::Use;
    std::vector<DescriptorArray> arrays;
    for (const Job::Binding& binding : job.bindings) {
        Descriptor made;
        if (binding.use >= Texels) {
            const VkPhysicalDeviceLimits& limits = device.properties.limits;
            const uint64_t most = binding.use == Uniform ? limits.maxUniformBufferRange
                                  : binding.use == Storage
                                      ? limits.maxStorageBufferRange
                                      : uint64_t{limits.maxTexelBufferElements} * binding.texelBytes;
            if (blocks[binding.block].bytes.size() > most)
                throw std::runtime_error("a buffer is over the Vulkan device's limit of " + std::to_string(most) +
                                         " bytes");
            made = descriptorOf(device, blocks[binding.block], static_cast<VkFormat>(binding.format));
        } else if (binding.use != Sampler) {
            const VkImageUsageFlags usage =
                binding.use == Image ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT;
            const auto [image, isNew] = images.try_emplace(binding.block, device, shapeOf(binding), usage);
            if (isNew) image->second.fill(device, blocks[binding.block]);
            made.image.imageView = image->second.view;
        }
        if (binding.use <= Combined) made.image.sampler = makeSampler(device, binding.sampler, binding.compares);
        if (arrays.empty() || arrays.back().set != binding.set || arrays.back().binding != binding.binding)
            arrays.push_back({binding.set, binding.binding, static_cast<VkDescriptorType>(binding.use), {}});
        arrays.back().elements.push_back(made);
    }
    return arrays;
}

void perform(Device& device, const Job& job, const std::vector<Buffer>& blocks) {
    device.checkCapabilities(job.module);
    device.begin();
    for (const auto& [block, offset, target] : job.pointers)
        std::memcpy(&blocks[block].bytes[offset], &blocks[target].address, sizeof(VkDeviceAddress));
    std::vector<Constant> constants;
    for (const auto& [id, value] : job.constants) constants.push_back({id, bitWidth(value.kind) / 8, value.bits()});
    std::map<uint32_t, Image> images;
    Shaders shaders(device, describe(device, job, blocks, images),
                    job.launch.pushBlock ? blocks[*job.launch.pushBlock].bytes : std::span<uint8_t>(), constants);
    if (job.vertexModule.empty()) {
        shaders.add(VK_SHADER_STAGE_COMPUTE_BIT, job.module);
        shaders.dispatch(job.launch.size);
    } else {
        shaders.add(VK_SHADER_STAGE_VERTEX_BIT, job.vertexModule);
        shaders.add(VK_SHADER_STAGE_FRAGMENT_BIT, job.module);
        draw(device, shaders, job.launch.size[0], job.launch.size[1], blocks[job.launch.targetBlock]);
    }
    for (const auto& [block, image] : images) {
        if (job.blocks[block].isWritten) image.copyTo(device, blocks[block]);
    }
    device.finish();
}

}  // namespace

std::string Remote::exchange(Job& job) {
    if (child_ == nullptr) child_ = std::make_unique<server::Child>(std::string(hostCommand));
    try {
        transfer(job, [&](std::span<uint8_t> bytes) { child_->write(bytes); });
        for (const Job::Block& block : job.blocks) child_->write({block.bytes, static_cast<size_t>(block.size)});
    } catch (const server::BrokenPipe&) {  // NOLINT(bugprone-empty-catch): it may have said why it stopped reading
    }
    std::string failure;
    transfer(failure, [&](std::span<uint8_t> bytes) { child_->read(bytes); });
    for (const Job::Block& block : job.blocks) {
        if (block.isWritten && failure.empty()) child_->read({block.bytes, static_cast<size_t>(block.size)});
    }
    return failure;
}

std::string Remote::run(Job& job) {
    if (!server::startsPrograms) return "the WebAssembly build of slanglens has no Vulkan device; run on the processor";
    std::string failure;
    try {
        failure = exchange(job);
    } catch (const server::BrokenPipe& error) {
        failure = child_ != nullptr ? "the Vulkan device was lost: its driver crashed" : error.what();
    } catch (...) {
        child_.reset();
        throw;
    }
    if (!failure.empty()) child_.reset();
    return failure;
}

void host(int parent) {
    const Pipe pipe = Pipe::toParent();
    // A shader may never end, and nobody else is left to stop it.
    std::thread([parent] {
        while (server::isProcessAlive(parent)) std::this_thread::sleep_for(std::chrono::milliseconds(200));
        std::_Exit(1);
    }).detach();
    const auto answer = [&](std::string failure) {
        transfer(failure, [&](std::span<uint8_t> bytes) { pipe.write(bytes); });
    };
    try {
        try {
            for (Device device;; device.release()) {
                Job job;
                transfer(job, [&](std::span<uint8_t> bytes) { pipe.read(bytes); });
                std::vector<Buffer> blocks;
                for (const Job::Block& block : job.blocks)
                    pipe.read(blocks.emplace_back(device.buffer(block.size)).bytes);
                perform(device, job, blocks);
                answer("");
                for (size_t at = 0; at < blocks.size(); ++at) {
                    if (job.blocks[at].isWritten) pipe.write(blocks[at].bytes);
                }
            }
        } catch (const std::exception& error) {
            answer(error.what());
        }
    } catch (const server::BrokenPipe&) {
        std::_Exit(0);
    }
    std::_Exit(1);
}

}  // namespace slanglens::vulkan
