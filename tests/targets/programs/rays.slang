// The ray-tracing stages, ray queries and hit objects.
// targets: spirv glsl hlsl cuda
[raypayload] struct Payload { float3 color : read(caller, closesthit, anyhit) : write(caller, closesthit, miss); }
struct Sphere { float3 normal; }
RaytracingAccelerationStructure scene;
RWTexture2D<float4> image;
struct Record { float3 normal; float weights[2]; }
[[vk::shader_record]] ConstantBuffer<Record> record;
static const RayDesc ray = { float3(0), 0, float3(0, 0, 1), 100 };

[shader("raygeneration")] void generate(uniform float3 tint) {
    Payload payload = { tint };
    Sphere sphere = { tint };
    TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, payload);
    CallShader(1, sphere);
    image[DispatchRaysIndex().xy] = float4(payload.color + sphere.normal, DispatchRaysDimensions().x);
}
[shader("intersection")] void intersect() {
    Sphere sphere = { ObjectRayDirection() + ObjectRayOrigin() };
    if (ReportHit(RayTMin(), PrimitiveIndex(), sphere)) image[uint2(0)] = 1;
}
[shader("anyhit")] void judge(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    if (hit.barycentrics.x < payload.color.x) IgnoreHit();
    if (HitKind() == RayFlags()) AcceptHitAndEndSearch();
}
[shader("closesthit")] void shade(inout Payload payload, Sphere sphere) {
    TraceRay(scene, RAY_FLAG_NONE, 0xFF, InstanceID(), GeometryIndex(), InstanceIndex(), ray, payload);
    payload.color *= mul(ObjectToWorld3x4(), float4(sphere.normal, 0)) + WorldToObject4x3()[3] + record.normal;
}
[shader("miss")] void escape(inout Payload payload) { payload.color = WorldRayOrigin() + RayTCurrent(); }
[shader("callable")] void called(inout Sphere sphere) { sphere.normal = -sphere.normal; }

// Payloads and attributes that are no structs.
[shader("raygeneration")] void generateBare() {
    float3 color = 0;
    uint counts[2] = { 1, 2 };
    TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, color);
    CallShader(1, counts);
    image[uint2(0)] = float4(color, counts[1]);
}
[shader("intersection")] void intersectBare() { ReportHit(RayTMin(), 0, ObjectRayOrigin().xy); }
[shader("closesthit")] void shadeBare(inout float3 color, float2 where) { color.xy += where; }
[shader("callable")] void calledBare(inout uint counts[2]) { counts[1] += counts[0]; }

RayQuery<RAY_FLAG_CULL_OPAQUE> start() {
    RayQuery<RAY_FLAG_CULL_OPAQUE> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xFF, ray);
    return query;
}
void accept(inout RayQuery<RAY_FLAG_CULL_OPAQUE> query) {
    if (query.CandidateType() == CANDIDATE_NON_OPAQUE_TRIANGLE) query.CommitNonOpaqueTriangleHit();
    else if (query.CandidateProceduralPrimitiveNonOpaque()) query.CommitProceduralPrimitiveHit(query.RayTMin());
    else query.Abort();
}
// except: cuda
[shader("compute")] void querying(uint2 at: SV_DispatchThreadID) {
    var query = start();
    while (query.Proceed()) accept(query);
    if (query.CommittedStatus() == COMMITTED_NOTHING || query.CommittedTriangleFrontFace()) return;
    image[at] = query.CommittedObjectToWorld3x4()[1] + query.CommittedTriangleBarycentrics().x + query.CommittedRayT() +
                query.CommittedInstanceID() + query.CommittedInstanceContributionToHitGroupIndex() + query.RayFlags();
}
[shader("raygeneration")] void reordering() {
    Payload payload = { float3(0) };
    HitObject hit = HitObject.TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, payload);
    if (hit.IsMiss()) hit = HitObject.MakeMiss(1, ray);
    if (hit.GetHitKind() == 7) hit = HitObject.MakeNop();
    ReorderThread(hit, hit.GetInstanceID(), 4);
    ReorderThread(hit.GetShaderTableIndex(), 2);
    HitObject.Invoke(scene, hit, payload);
    if (hit.IsHit() && !hit.IsNop()) payload.color += hit.GetAttributes<Sphere>().normal + hit.GetObjectToWorld()[3];
    image[DispatchRaysIndex().xy] = float4(payload.color + hit.GetRayDesc().Origin, hit.GetPrimitiveIndex());
}
// except: hlsl
[shader("raygeneration")] void recording() {
    Sphere sphere = { float3(1) };
    Payload payload = { float3(0) };
    HitObject first = HitObject.MakeHit(scene, 0, 1, 2, 3, 0, 1, ray, sphere);
    HitObject second = HitObject.MakeHit(5, scene, 0, 1, 2, 3, ray, sphere);
    HitObject moving = HitObject.TraceMotionRay(scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, 0.5, payload);
    image[uint2(0)] = first.GetGeometryIndex() + second.GetShaderRecordBufferHandle().x + moving.GetCurrentTime();
}
// except: hlsl cuda
[shader("closesthit")] void extensions(inout Payload payload) {
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xFF, ray);
    query.Proceed();
    payload.color = HitTriangleVertexPosition(1) + query.CommittedGetIntersectionTriangleVertexPositions()[2] +
                    GetClusterID() + query.CommittedClusterID() + GetSpherePositionAndRadius().w + float(IsLssHit()) +
                    GetLssPositionsAndRadii()[1].xyz + query.CommittedLssHitParameterNV();
}

// has spirv shade: ArrayStride 16
// has glsl shade: layout(std140, row_major, shaderRecordEXT)
