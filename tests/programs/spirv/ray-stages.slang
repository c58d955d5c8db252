// Payloads, attributes, and a query that a function returns.
// targets: spirv
struct Payload { float3 color; }
struct Sphere { float3 normal; }
RaytracingAccelerationStructure scene;
RWTexture2D<float4> image;

RayQuery<RAY_FLAG_NONE> start(RayDesc ray) {
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, RAY_FLAG_NONE, 0xFF, ray);
    return query;
}

[shader("raygeneration")]
void generate() {
    RayDesc ray = { float3(0), 0, float3(0, 0, 1), 100 };
    Payload payload = { float3(0) };
    TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, payload);
    var shadow = start(ray);
    image[DispatchRaysIndex().xy] = float4(payload.color, shadow.Proceed() ? 1 : 0);
}

[shader("intersection")]
void intersect() {
    Sphere sphere = { ObjectRayDirection() };
    ReportHit(1, 0, sphere);
}

[noinline] void tint(inout float3 color, float3 by) { color *= by; }

[shader("closesthit")]
void shade(inout Payload payload, Sphere sphere) { tint(payload.color, sphere.normal); }

[shader("miss")]
void escape(inout Payload payload, inout uint bounces) {
    payload.color = 0;
    bounces++;
}
