// What Metal says in a way of its own: ray queries, packed vectors and handles.
// targets: metal
struct Item { float weight; float3 position; row_major float3x3 frame; }
struct Light { Texture2D.Handle texture; StructuredBuffer<float>.Handle values; }
RaytracingAccelerationStructure scene;
RWStructuredBuffer<Item> items;
RWByteAddressBuffer bytes;

RayQuery<RAY_FLAG_CULL_OPAQUE> start(float3 origin) {
    RayQuery<RAY_FLAG_CULL_OPAQUE> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xFF, { origin, 0, float3(0, 0, 1), 100 });
    return query;
}

[shader("compute")] void querying(uint i: SV_GroupIndex) {
    var query = start(items[i].position);
    while (query.Proceed()) {
        if (query.CandidateType() == CANDIDATE_NON_OPAQUE_TRIANGLE) query.CommitNonOpaqueTriangleHit();
        else if (query.CandidateProceduralPrimitiveNonOpaque()) query.CommitProceduralPrimitiveHit(query.RayTMin());
        else query.Abort();
    }
    if (query.CommittedStatus() == COMMITTED_NOTHING || query.CommittedTriangleFrontFace()) return;
    items[i].position = mul(query.CommittedObjectToWorld3x4(), float4(query.CommittedRayT())) + query.RayFlags();
}

[shader("compute")] void memory(uint i: SV_GroupIndex, uniform Item* other) {
    items[i].frame = mul(other.frame, items[0].frame);
    other.position[i] = items[i].frame[1].z;
    let light = bytes.Load<Light>(16);
    bytes.InterlockedAddF32(4, light.texture[uint2(i)].x + light.values[i] + reinterpret<uint2>(light.texture).x);
}
