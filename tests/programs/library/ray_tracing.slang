// Each ray-tracing stage, and an inline query.
// targets: spirv hlsl
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float3> output;

struct Payload { float3 color; }

[shader("raygeneration")]
void generate()
{
    RayDesc ray = { float3(DispatchRaysIndex()), 0.0, float3(0, 0, 1), 100.0 };
    Payload payload = { float3(0) };
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, payload);
    CallShader(0, payload);

    RayQuery<RAY_FLAG_CULL_OPAQUE> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xff, ray);
    while (query.Proceed())
        if (query.CandidateType() == CANDIDATE_NON_OPAQUE_TRIANGLE) query.CommitNonOpaqueTriangleHit();
    if (query.CommittedStatus() == COMMITTED_TRIANGLE_HIT)
        payload.color += mul(query.CommittedObjectToWorld3x4(), float4(query.CommittedTriangleBarycentrics(), query.CommittedRayT(), 1));
    output[query.CommittedInstanceID()] = payload.color;
}

[shader("closesthit")]
void shade(inout Payload payload, BuiltInTriangleIntersectionAttributes hit)
{
    payload.color = mul(ObjectToWorld3x4(), float4(ObjectRayOrigin(), 1)) + WorldRayDirection() * RayTCurrent() + InstanceID();
}

[shader("anyhit")]
void filter(inout Payload payload, BuiltInTriangleIntersectionAttributes hit)
{
    if (hit.barycentrics.x < 0.5) IgnoreHit();
    if (HitKind() == HIT_KIND_TRIANGLE_FRONT_FACE) AcceptHitAndEndSearch();
}

[shader("intersection")]
void intersect()
{
    BuiltInTriangleIntersectionAttributes hit = { float2(PrimitiveIndex(), 0) };
    ReportHit(RayTMin(), 0, hit);
}
