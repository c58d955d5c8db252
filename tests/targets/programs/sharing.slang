// Memory that threads share, and indices of resources that differ between them.
// targets: spirv glsl hlsl metal wgsl
globallycoherent RWStructuredBuffer<uint> turn;
RWStructuredBuffer<float> result;
RWTexture2D<float> tile;

void awaitTurn(uint mine) {
    uint seen = 0;
    while (seen != mine) seen = turn[0];
}

// has spirv waiting: OpLoopMerge
// has glsl waiting: turn[0]
// has hlsl waiting: turn[0]
// has metal waiting: turn[0]
// has wgsl waiting: turn[0]
[shader("compute")] void waiting(uint3 group: SV_GroupID) {
    awaitTurn(group.x);
    result[0] = 1;
}

// lacks spirv idling: OpLoopMerge
[shader("compute")] void idling() {
    uint unused = 0;
    for (uint index = 0; index < 100; index++) unused += turn[index];
    result[0] = 1;
}

// has metal exchanging: mem_flags::mem_texture
// has wgsl exchanging: textureBarrier()
[shader("compute")] [numthreads(2, 1, 1)] void exchanging(uint lane: SV_GroupIndex) {
    tile[uint2(lane, 0)] = 1;
    AllMemoryBarrierWithGroupSync();
    result[lane] = tile[uint2(1 - lane, 0)];
}

[[vk::binding(0, 1)]] coherent __DynamicResource anything[];
coherent RWTexture2D<float> levels;

// has spirv viewing: OpDecorate %anything Coherent
// has glsl viewing: coherent uniform
// except: hlsl metal wgsl
[shader("compute")] void viewing() { anything[1].as<RWTexture2D<float>>()[uint2(0)] = 1; }

// has hlsl levelling: globallycoherent RWTexture2D<float> levels
[shader("compute")] void levelling() { levels[uint2(0)] = 1; }

[[vk::binding(0, 2)]] Texture2D<float> inCall[4];
[[vk::binding(1, 2)]] Texture2D<float> inField[4];
[[vk::binding(2, 2)]] Texture2D<float> inBranch[4];
[[vk::binding(3, 2)]] Texture2D<float> same[4];
struct Material { int map; }

float fetch(uint slot) { return inCall[slot][uint2(0)]; }
void choose(int slot, out Material material) { material.map = NonUniformResourceIndex(slot); }

// has spirv diverging: OpCapability SampledImageArrayNonUniformIndexing
// has glsl diverging: inCall[nonuniformEXT(
// has glsl diverging: inField[nonuniformEXT(
// has glsl diverging: inBranch[nonuniformEXT(
// lacks glsl diverging: same[nonuniformEXT(
// has hlsl diverging: inCall[NonUniformResourceIndex(
// has hlsl diverging: inField[NonUniformResourceIndex(
// has hlsl diverging: inBranch[NonUniformResourceIndex(
// except: metal wgsl
[shader("fragment")] float diverging(nointerpolation int slot: SLOT): SV_Target {
    Material material;
    choose(slot, material);
    int chosen = 0;
    if (slot > 1) chosen = NonUniformResourceIndex(slot);
    return fetch(uint(NonUniformResourceIndex(slot))) + inField[uint(material.map)][uint2(0)] +
           inBranch[chosen][uint2(0)] + same[turn[0]][uint2(0)];
}

[noinline] float entry(uint slot) {
    Texture2D<float> map = ResourceDescriptorHeap[slot];
    return map[uint2(0)];
}

// has spirv divergingInHeap: NonUniform
// has hlsl divergingInHeap: ResourceDescriptorHeap[NonUniformResourceIndex(
// except: metal wgsl
[shader("fragment")] float divergingInHeap(nointerpolation uint slot: SLOT): SV_Target {
    return entry(NonUniformResourceIndex(slot));
}

RaytracingAccelerationStructure atAddress(uint64_t address) {
    return spirv_asm { result:$$RaytracingAccelerationStructure = OpConvertUToAccelerationStructureKHR $address };
}
bool isOpen(RaytracingAccelerationStructure scene) {
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, 0, 1, { float3(0), 0, float3(1), 1 });
    return query.Proceed();
}
float light(RaytracingAccelerationStructure scene) { return isOpen(scene) ? 1 : 0; }

// except: glsl hlsl metal wgsl
[shader("compute")] void tracing(uniform uint64_t address) { result[0] = light(atAddress(address)); }
