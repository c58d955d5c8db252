// Acceleration structures.
#pragma once

#include "device.h"

class StructureBuilder {
public:
    explicit StructureBuilder(Device& on) : device(on) {}

    VkAccelerationStructureKHR top(const Json& instances) {
        Bytes bytes;
        for (const Json& instance : instances) {
            VkAccelerationStructureInstanceKHR placed{
                .instanceCustomIndex = instance.at("id").get<uint32_t>(),
                .mask = instance.at("mask").get<uint32_t>(),
                .instanceShaderBindingTableRecordOffset = instance.at("hit_group").get<uint32_t>(),
                .accelerationStructureReference = bottom(instance.at("parts"))};
            const std::array<float, 12> transform = instance.at("transform");
            std::memcpy(&placed.transform, transform.data(), sizeof transform);
            const auto* start = reinterpret_cast<const uint8_t*>(&placed);
            bytes.insert(bytes.end(), start, start + sizeof placed);
        }
        VkAccelerationStructureGeometryKHR all{.sType = TYPE(ACCELERATION_STRUCTURE_GEOMETRY_KHR),
                                               .geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR};
        all.geometry.instances = {.sType = TYPE(ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR),
                                  .data = {device.buffer(bytes).address}};
        return build(VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, {all}, {countOf(instances)});
    }

private:
    VkDeviceAddress bottom(const Json& parts) {
        constexpr uint32_t pointBytes = 3 * sizeof(float);
        std::vector<VkAccelerationStructureGeometryKHR> geometries;
        std::vector<uint32_t> counts;
        for (const Json& part : parts) {
            const Buffer points = device.buffer(fromHex(part.at("points")));
            const auto pointCount = static_cast<uint32_t>(points.size / pointBytes);
            VkAccelerationStructureGeometryKHR& made = geometries.emplace_back();
            made.sType = TYPE(ACCELERATION_STRUCTURE_GEOMETRY_KHR);
            made.flags =
                part.at("is_opaque") ? VK_GEOMETRY_OPAQUE_BIT_KHR : VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR;
            counts.push_back(pointCount / (part.at("is_boxes") ? 2 : 3));
            if (part.at("is_boxes")) {
                made.geometryType = VK_GEOMETRY_TYPE_AABBS_KHR;
                made.geometry.aabbs = {TYPE(ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR),
                                       nullptr,
                                       {points.address},
                                       sizeof(VkAabbPositionsKHR)};
            } else {
                made.geometry.triangles = {.sType = TYPE(ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR),
                                           .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                                           .vertexData = {points.address},
                                           .vertexStride = pointBytes,
                                           .maxVertex = pointCount - 1,
                                           .indexType = VK_INDEX_TYPE_NONE_KHR};
            }
        }
        const VkAccelerationStructureDeviceAddressInfoKHR which{
            TYPE(ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR), nullptr,
            build(VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, geometries, counts)};
        return EXTENDED(vkGetAccelerationStructureDeviceAddressKHR)(device.handle, &which);
    }

    VkAccelerationStructureKHR build(VkAccelerationStructureTypeKHR level,
                                     const std::vector<VkAccelerationStructureGeometryKHR>& geometries,
                                     const std::vector<uint32_t>& counts) {
        VkAccelerationStructureBuildGeometryInfoKHR info{.sType = TYPE(ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR),
                                                         .type = level,
                                                         .geometryCount = countOf(geometries),
                                                         .pGeometries = geometries.data()};
        VkAccelerationStructureBuildSizesInfoKHR sizes{TYPE(ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR)};
        EXTENDED(vkGetAccelerationStructureBuildSizesKHR)
        (device.handle, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, counts.data(), &sizes);
        info.dstAccelerationStructure =
            device.make(EXTENDED(vkCreateAccelerationStructureKHR), EXTENDED(vkDestroyAccelerationStructureKHR),
                        {.sType = TYPE(ACCELERATION_STRUCTURE_CREATE_INFO_KHR),
                         .buffer = device.buffer(Bytes(sizes.accelerationStructureSize)).handle,
                         .size = sizes.accelerationStructureSize,
                         .type = level});
        info.scratchData.deviceAddress = device.buffer(Bytes(sizes.buildScratchSize)).address;
        std::vector<VkAccelerationStructureBuildRangeInfoKHR> ranges;
        for (const uint32_t count : counts) ranges.push_back({count});
        const auto* first = ranges.data();
        EXTENDED(vkCmdBuildAccelerationStructuresKHR)(device.commands, 1, &info, &first);
        device.barrier();
        return info.dstAccelerationStructure;
    }

    Device& device;
};
