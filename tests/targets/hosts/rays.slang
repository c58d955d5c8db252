// Each thread shoots a ray along z from (x + 0.25, 0.25, 0). The host's scene is one triangle at z = 2, with corners
// (0, 0), (2, 0) and (0, 2), in an instance with the ID 7 that moves it by 1 along z.
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float4> result;

struct Payload
{
    float3 found;
    int visits;
}

struct Large
{
    float values[40];
}

[shader("raygeneration")]
void shoot(uniform float scale)
{
    uint at = DispatchRaysIndex().x;
    RayDesc ray = { float3(at + 0.25, 0.25, 0), 0, float3(0, 0, 1), 100 };
    Payload payload = {};
    TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, payload);
    result[at] = float4(payload.found * scale, payload.visits);

    Large large = {};
    large.values[39] = 5;
    TraceRay(scene, RAY_FLAG_NONE, 0, 0, 1, 1, ray, large);
    CallShader(0, large);

    // The first hit must outlive the second.
    payload = {};
    HitObject hit = HitObject::TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, payload);
    HitObject other = HitObject::TraceRay(scene, RAY_FLAG_NONE, 0, 0, 1, 0, ray, payload);
    ReorderThread(hit);
    HitObject::Invoke(hit, payload);
    float moved = hit.IsHit() ? hit.GetObjectToWorld3x4()[2][3] + hit.GetInstanceID() : -1;
    result[at + 3] = float4(large.values[39], payload.found.z, moved, other.IsMiss());
}

void rejectFarSide(float2 barycentrics)
{
    if (barycentrics.x > 0.5)
        IgnoreHit();
}

[shader("anyhit")]
void filter(inout Payload payload, BuiltInTriangleIntersectionAttributes hit)
{
    payload.visits++;
    rejectFarSide(hit.barycentrics);
}

[shader("closesthit")]
void shade(inout Payload payload, BuiltInTriangleIntersectionAttributes hit)
{
    payload.found = float3(hit.barycentrics.x, ObjectToWorld3x4()[2][3] + InstanceID(), RayTCurrent());
}

[shader("miss")]
void sky(inout Payload payload) { payload.found = -1; }

[shader("miss")]
void skyOfLarge(inout Large large) { large.values[39] *= 2; }

[shader("callable")]
void addOne(inout Large large) { large.values[39] += 1; }
