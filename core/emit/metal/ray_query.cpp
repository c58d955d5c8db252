// The struct that stands for a `RayQuery` in Metal. The library's methods call its members.
#include "emit/metal/metal.h"

namespace slanglens::emit {

std::string metalRayQueryType(Dialect& dialect) {
    dialect.output.require("#include <metal_raytracing>");
    dialect.output.helper(R"(struct RayQuery {
    raytracing::intersection_query<raytracing::triangle_data, raytracing::instancing> search;
    uint flags;

    void start(raytracing::instance_acceleration_structure scene, uint rayFlags, uint mask, float3 origin, float tMin,
               float3 direction, float tMax) {
        using namespace raytracing;
        flags = rayFlags;
        intersection_params how;
        if (flags & 0x3) how.force_opacity(flags & 0x1 ? forced_opacity::opaque : forced_opacity::non_opaque);
        how.accept_any_intersection((flags & 0x4) != 0);
        if (flags & 0x30) how.set_triangle_cull_mode(flags & 0x10 ? triangle_cull_mode::back : triangle_cull_mode::front);
        if (flags & 0xC0) how.set_opacity_cull_mode(flags & 0x40 ? opacity_cull_mode::opaque : opacity_cull_mode::non_opaque);
        if (flags & 0x300)
            how.set_geometry_cull_mode(flags & 0x100 ? geometry_cull_mode::triangle : geometry_cull_mode::bounding_box);
        search.reset(raytracing::ray(origin, direction, tMin, tMax), scene, mask, how);
    }
    uint candidateType() { return search.get_candidate_intersection_type() == raytracing::intersection_type::triangle ? 0 : 1; }
    uint committedStatus() {
        const raytracing::intersection_type type = search.get_committed_intersection_type();
        return type == raytracing::intersection_type::none ? 0 : type == raytracing::intersection_type::triangle ? 1 : 2;
    }
};)");
    return "RayQuery";
}

}  // namespace slanglens::emit
