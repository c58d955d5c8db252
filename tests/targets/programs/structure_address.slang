// A structure that is made from an address, named, and used twice.
// targets: spirv glsl
RWStructuredBuffer<uint> hits;

[shader("compute")] [numthreads(1, 1, 1)]
void twice(uniform uint64_t address) {
    let world = RaytracingAccelerationStructure(address);
    for (uint mask = 1; mask < 3; mask++) {
        RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
        query.TraceRayInline(world, 0, mask, { float3(0), 0, float3(1), 9 });
        query.Proceed();
        query.TraceRayInline(world, 0, query.CommittedStatus(), { float3(0), 0, float3(1), 9 });
        query.Proceed();
        hits[mask] = query.CommittedStatus();
    }
}
