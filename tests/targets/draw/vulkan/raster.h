// One draw into fresh targets. As in WebGPU and Direct3D, y points up in clip space and down in the targets.
#pragma once

#include "bindings.h"

class Raster {
public:
    Raster(Device& on, const Json& scene, const Bindings& bindings)
        : device(on), scene_(scene), bindings_(bindings), size_(scene.at("size")), samples_(scene.at("samples")) {}

    /// Gives the targets, which with `resolves` have one sample.
    std::vector<Image> draw(bool resolves) {
        std::vector<Image> targets;
        for (const Json& format : scene_.at("targets")) targets.push_back(addTarget(format, resolves));
        VkRenderPass pass = makePass();
        const uint32_t layers = scene_.at("is_multiview") ? 1 : size_[2];
        VkFramebuffer frame = device.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                                          {TYPE(FRAMEBUFFER_CREATE_INFO), nullptr, 0, pass, countOf(views_),
                                           views_.data(), size_[0], size_[1], layers});
        const VkRenderPassBeginInfo begin{TYPE(RENDER_PASS_BEGIN_INFO), nullptr,          pass,          frame,
                                          {{}, {size_[0], size_[1]}},   countOf(clears_), clears_.data()};
        bindings_.bind(VK_PIPELINE_BIND_POINT_GRAPHICS, makePipeline(pass));
        vkCmdBeginRenderPass(device.commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
        if (scene_.at("groups").is_null()) {
            vkCmdDraw(device.commands, scene_.at("vertices"), scene_.at("instances"), scene_.at("first_vertex"),
                      scene_.at("first_instance"));
        } else {
            const std::array<uint32_t, 3> groups = scene_["groups"];
            EXTENDED(vkCmdDrawMeshTasksEXT)(device.commands, groups[0], groups[1], groups[2]);
        }
        vkCmdEndRenderPass(device.commands);
        device.barrier();
        return targets;
    }

private:
    VkAttachmentReference attach(const Image& image, VkAttachmentLoadOp load, VkClearValue clear = {}) {
        attachments_.push_back({0, image.format.format, image.samples, load, VK_ATTACHMENT_STORE_OP_STORE, load,
                                VK_ATTACHMENT_STORE_OP_STORE, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_GENERAL});
        views_.push_back(image.view);
        clears_.push_back(clear);
        return {countOf(views_) - 1, VK_IMAGE_LAYOUT_GENERAL};
    }

    Image addTarget(const std::string& format, bool resolves) {
        const bool isColor = formats[format].aspect == VK_IMAGE_ASPECT_COLOR_BIT;
        const auto make = [&](int samples) {
            return Image(
                device,
                {{"format", format},
                 {"shape", size_[2] > 1 ? "2d-array" : "2d"},
                 {"size", size_},
                 {"levels", 1},
                 {"samples", samples}},
                VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT |
                    (isColor ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT));
        };
        const Image image = make(samples_);
        VkClearValue clear{};
        if (!isColor) {
            clear.depthStencil = {scene_.at("clear_depth"), scene_.at("clear")};
            depth_ = attach(image, VK_ATTACHMENT_LOAD_OP_CLEAR, clear);
            return image;
        }
        if (format.ends_with("int")) {
            std::ranges::fill(clear.color.uint32, scene_.at("clear").get<uint32_t>());
        } else {
            std::ranges::fill(clear.color.float32, scene_.at("clear").get<float>());
        }
        colors_.push_back(attach(image, VK_ATTACHMENT_LOAD_OP_CLEAR, clear));
        if (samples_ == 1 || !resolves) return image;
        const Image resolved = make(1);
        resolved_.push_back(attach(resolved, VK_ATTACHMENT_LOAD_OP_DONT_CARE));
        return resolved;
    }

    VkRenderPass makePass() {
        std::vector<VkAttachmentReference> inputs;
        for (const auto& [index, image] : bindings_.attachments) {
            inputs.resize(index, {VK_ATTACHMENT_UNUSED});
            inputs.push_back(attach(image, VK_ATTACHMENT_LOAD_OP_LOAD));
        }
        const VkSubpassDescription subpass{.inputAttachmentCount = countOf(inputs),
                                           .pInputAttachments = inputs.data(),
                                           .colorAttachmentCount = countOf(colors_),
                                           .pColorAttachments = colors_.data(),
                                           .pResolveAttachments = resolved_.empty() ? nullptr : resolved_.data(),
                                           .pDepthStencilAttachment = &depth_};
        const uint32_t mask = (1U << size_[2]) - 1;
        const VkRenderPassMultiviewCreateInfo views{TYPE(RENDER_PASS_MULTIVIEW_CREATE_INFO), nullptr, 1, &mask};
        return device.make(vkCreateRenderPass, vkDestroyRenderPass,
                           {TYPE(RENDER_PASS_CREATE_INFO), scene_.at("is_multiview") ? &views : nullptr, 0,
                            countOf(attachments_), attachments_.data(), 1, &subpass});
    }

    /// Each attribute has a buffer of its own.
    VkPipelineVertexInputStateCreateInfo bindAttributes() {
        for (const Json& attribute : scene_.at("attributes")) {
            const Format format = formats[attribute.at("format")];
            const uint32_t slot = countOf(streams_);
            streams_.push_back(
                {slot, format.bytes,
                 attribute.at("is_per_instance") ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX});
            attributes_.push_back({attribute.at("location"), slot, format.format, 0});
            const Buffer buffer = device.buffer(fromHex(attribute.at("bytes")));
            const VkDeviceSize start = 0;
            vkCmdBindVertexBuffers(device.commands, slot, 1, &buffer.handle, &start);
        }
        return {TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO),
                nullptr,
                0,
                countOf(streams_),
                streams_.data(),
                countOf(attributes_),
                attributes_.data()};
    }

    VkPipeline makePipeline(VkRenderPass pass) {
        const VkPipelineVertexInputStateCreateInfo input = bindAttributes();
        const VkPipelineInputAssemblyStateCreateInfo assembly{.sType = TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
                                                              .topology = topologies[scene_.at("topology")]};
        const VkPipelineTessellationStateCreateInfo patches{.sType = TYPE(PIPELINE_TESSELLATION_STATE_CREATE_INFO),
                                                            .patchControlPoints = scene_.at("patch")};
        // The viewports lie side by side.
        const uint32_t count = scene_.at("viewports");
        const float width = scene_.at("zoom").get<float>() * size_[0] / count;
        const float height = scene_.at("zoom").get<float>() * size_[1];
        std::vector<VkViewport> viewports;
        for (uint32_t at = 0; at < count; ++at) viewports.push_back({at * width, height, width, -height, 0, 1});
        const std::vector<VkRect2D> scissors(count, {{}, {size_[0], size_[1]}});
        const VkPipelineViewportStateCreateInfo view{
            TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), nullptr, 0, count, viewports.data(), count, scissors.data()};
        const VkPipelineRasterizationStateCreateInfo raster{.sType = TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO),
                                                            .lineWidth = 1};
        const VkPipelineMultisampleStateCreateInfo samples{.sType = TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
                                                           .rasterizationSamples = samples_};
        const VkStencilOpState replace{
            .passOp = VK_STENCIL_OP_REPLACE, .compareOp = VK_COMPARE_OP_ALWAYS, .writeMask = 0xFF};
        const VkPipelineDepthStencilStateCreateInfo depth{.sType = TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO),
                                                          .depthTestEnable = true,
                                                          .depthWriteEnable = true,
                                                          .depthCompareOp = comparisons[scene_.at("depth_test")],
                                                          .stencilTestEnable = true,
                                                          .front = replace,
                                                          .back = replace};
        const std::vector<VkPipelineColorBlendAttachmentState> blends(
            colors_.size(),
            {.blendEnable = scene_.at("multiplies_sources").get<bool>(),
             .srcColorBlendFactor = scene_["multiplies_sources"] ? VK_BLEND_FACTOR_SRC1_COLOR : VK_BLEND_FACTOR_ONE,
             .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
             .colorWriteMask = 0xF});
        const VkPipelineColorBlendStateCreateInfo blend{.sType = TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO),
                                                        .attachmentCount = countOf(blends),
                                                        .pAttachments = blends.data()};
        const VkGraphicsPipelineCreateInfo info{.sType = TYPE(GRAPHICS_PIPELINE_CREATE_INFO),
                                                .stageCount = countOf(bindings_.stages),
                                                .pStages = bindings_.stages.data(),
                                                .pVertexInputState = &input,
                                                .pInputAssemblyState = &assembly,
                                                .pTessellationState = &patches,
                                                .pViewportState = &view,
                                                .pRasterizationState = &raster,
                                                .pMultisampleState = &samples,
                                                .pDepthStencilState = &depth,
                                                .pColorBlendState = &blend,
                                                .layout = bindings_.layout,
                                                .renderPass = pass};
        VkPipeline pipeline;
        CHECKED(vkCreateGraphicsPipelines(device.handle, {}, 1, &info, nullptr, &pipeline));
        return device.own(pipeline, vkDestroyPipeline);
    }

    Device& device;
    const Json& scene_;
    const Bindings& bindings_;
    std::array<uint32_t, 3> size_;
    VkSampleCountFlagBits samples_;
    std::vector<VkAttachmentDescription> attachments_;
    std::vector<VkImageView> views_;
    std::vector<VkClearValue> clears_;
    std::vector<VkAttachmentReference> colors_;
    std::vector<VkAttachmentReference> resolved_;
    VkAttachmentReference depth_{VK_ATTACHMENT_UNUSED};
    std::vector<VkVertexInputBindingDescription> streams_;
    std::vector<VkVertexInputAttributeDescription> attributes_;
};
