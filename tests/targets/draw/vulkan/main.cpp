// Draws on Vulkan. Each line of input is a scene (see ../scene.py), and gets a line with the bytes that were drawn.
#include <iostream>

#include "raster.h"
#include "rays.h"

namespace {

Bindings bindingsOf(Device& device, const Json& scene) {
    return {device, scene, [&](const Json& earlier) {
                return Raster(device, earlier, bindingsOf(device, earlier)).draw(false).at(0);
            }};
}

void dispatch(Device& device, const Json& scene, const Bindings& bindings) {
    const VkComputePipelineCreateInfo info{
        .sType = TYPE(COMPUTE_PIPELINE_CREATE_INFO), .stage = bindings.stages.at(0), .layout = bindings.layout};
    VkPipeline pipeline;
    CHECKED(vkCreateComputePipelines(device.handle, {}, 1, &info, nullptr, &pipeline));
    bindings.bind(VK_PIPELINE_BIND_POINT_COMPUTE, device.own(pipeline, vkDestroyPipeline));
    const std::array<uint32_t, 3> groups = scene.at("groups");
    vkCmdDispatch(device.commands, groups[0], groups[1], groups[2]);
    device.barrier();
}

Json answerTo(Device& device, const Json& scene) {
    for (const Json& extension : scene.at("needs")) {
        if (!device.extensions.contains(extension)) return {{"lacks", extension}};
    }
    device.begin();
    const Bindings bindings = bindingsOf(device, scene);
    std::vector<Buffer> outputs;
    if (bindings.stages.at(0).stage == VK_SHADER_STAGE_COMPUTE_BIT) {
        dispatch(device, scene, bindings);
    } else if (scene.at("tables").empty()) {
        for (const Image& target : Raster(device, scene, bindings).draw(true)) outputs.push_back(target.read(device));
    } else {
        traceRays(device, scene, bindings);
    }
    std::ranges::copy(bindings.written(), std::back_inserter(outputs));
    device.finish();
    Json answer{{"outputs", Json::array()}};
    for (const Buffer& output : outputs) answer["outputs"].push_back(output.hex());
    return answer;
}

}  // namespace

int main() {
    Device device;
    for (std::string line; std::getline(std::cin, line); device.release()) {
        try {
            std::cout << answerTo(device, Json::parse(line)) << std::endl;
        } catch (const std::exception& error) {
            std::cout << Json{{"error", error.what()}} << std::endl;
        }
    }
    // The driver's threads are still running.
    std::_Exit(0);
}
