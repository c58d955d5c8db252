// GLSL's ray queries and hit objects, and the functions of its ray-tracing stages.

/// A scene that rays are traced through.
typealias accelerationStructureEXT = RaytracingAccelerationStructure;
/// A scene that rays are traced through.
typealias accelerationStructureNV = RaytracingAccelerationStructure;
/// A ray's search through a scene.
typealias rayQueryEXT = RayQuery<RAY_FLAG_NONE>;
/// The result of tracing a ray, before any closest-hit or miss shader has run.
typealias hitObjectNV = HitObject;
/// The result of tracing a ray, before any closest-hit or miss shader has run.
typealias hitObjectEXT = HitObject;

#define CONSTANT(name, value) static const uint gl_##name##EXT = value;
/// A flag of a ray.
CONSTANT(RayFlagsNone, 0) CONSTANT(RayFlagsOpaque, 1) CONSTANT(RayFlagsNoOpaque, 2)
/// A flag of a ray.
CONSTANT(RayFlagsTerminateOnFirstHit, 4) CONSTANT(RayFlagsSkipClosestHitShader, 8)
/// A flag of a ray.
CONSTANT(RayFlagsCullBackFacingTriangles, 16) CONSTANT(RayFlagsCullFrontFacingTriangles, 32)
/// A flag of a ray.
CONSTANT(RayFlagsCullOpaque, 64) CONSTANT(RayFlagsCullNoOpaque, 128)
/// Which side of a triangle was hit.
CONSTANT(HitKindFrontFacingTriangle, 254) CONSTANT(HitKindBackFacingTriangle, 255)
/// What a query has hit.
CONSTANT(RayQueryCommittedIntersectionNone, 0) CONSTANT(RayQueryCommittedIntersectionTriangle, 1)
/// What a query has hit.
CONSTANT(RayQueryCommittedIntersectionGenerated, 2)
/// What a query's candidate is.
CONSTANT(RayQueryCandidateIntersectionTriangle, 0) CONSTANT(RayQueryCandidateIntersectionAABB, 1)

#define RAY float3 origin, float tMin, float3 direction, float tMax
#define RAY_DESC RayDesc(origin, tMin, direction, tMax)

/// Starts a query's search.
void rayQueryInitializeEXT(inout rayQueryEXT q, accelerationStructureEXT scene, uint flags, uint mask, RAY) {
    q.TraceRayInline(scene, flags, mask, RAY_DESC);
}
/// Searches on, and returns whether there is a candidate for the shader to judge.
bool rayQueryProceedEXT(inout rayQueryEXT q) { return q.Proceed(); }
/// Ends the search.
void rayQueryTerminateEXT(inout rayQueryEXT q) { q.Abort(); }
/// Accepts a hit on the candidate procedural primitive, at distance `t`.
void rayQueryGenerateIntersectionEXT(inout rayQueryEXT q, float t) { q.CommitProceduralPrimitiveHit(t); }
/// Accepts the candidate triangle.
void rayQueryConfirmIntersectionEXT(inout rayQueryEXT q) { q.CommitNonOpaqueTriangleHit(); }
/// Whether the candidate procedural primitive is opaque.
bool rayQueryGetIntersectionCandidateAABBOpaqueEXT(rayQueryEXT q) { return !q.CandidateProceduralPrimitiveNonOpaque(); }

#define OF_RAY(Type, Name) Type rayQueryGet##Name##EXT(rayQueryEXT q) { return q.Name(); }
/// A part of the query's ray.
OF_RAY(float, RayTMin) OF_RAY(uint, RayFlags) OF_RAY(float3, WorldRayOrigin) OF_RAY(float3, WorldRayDirection)

#define OF_EITHER(Type, Name, ofCommitted, ofCandidate) \
    Type rayQueryGetIntersection##Name##EXT(rayQueryEXT q, constexpr bool committed) { \
        if (committed) return q.ofCommitted(); \
        return q.ofCandidate(); \
    }
#define OF_HIT(Type, Name) OF_EITHER(Type, Name, CommittedRay##Name, CandidateRay##Name)
/// What kind the committed hit or the candidate is, or how far away.
OF_EITHER(uint, Type, CommittedStatus, CandidateType) OF_EITHER(float, T, CommittedRayT, CandidateTriangleRayT)
/// A number of the instance of the committed hit or of the candidate.
OF_HIT(int, InstanceCustomIndex) OF_HIT(int, InstanceId) OF_HIT(uint, InstanceShaderBindingTableRecordOffset)
/// Where the committed hit or the candidate is in its instance.
OF_HIT(int, GeometryIndex) OF_HIT(int, PrimitiveIndex) OF_HIT(float2, Barycentrics) OF_HIT(bool, FrontFace)
/// The ray in the instance's space.
OF_HIT(float3, ObjectRayDirection) OF_HIT(float3, ObjectRayOrigin)
/// A transform between the instance's space and the world.
OF_HIT(float4x3, ObjectToWorld) OF_HIT(float4x3, WorldToObject)

#define BOTH(Result, name, body, ...) Result name##NV(__VA_ARGS__) body Result name##EXT(__VA_ARGS__) body
#define OF_OBJECT(Type, Name, method) BOTH(Type, hitObject##Name, { return Type(hit.method()); }, HitObject hit)
#define SAME(Type, Name) OF_OBJECT(Type, Name, Name)
/// What kind of result the hit object is.
OF_OBJECT(bool, IsEmpty, IsNop) SAME(bool, IsMiss) SAME(bool, IsHit) SAME(uint, GetHitKind)
/// A part of the hit object's ray.
SAME(float, GetRayTMin) OF_OBJECT(float, GetRayTMax, GetRayTCurrent) SAME(float, GetCurrentTime)
/// The hit object's ray in the instance's space.
SAME(float3, GetObjectRayOrigin) SAME(float3, GetObjectRayDirection)
/// The hit object's ray in world space.
SAME(float3, GetWorldRayOrigin) SAME(float3, GetWorldRayDirection)
/// A transform between the instance's space and the world.
SAME(float4x3, GetObjectToWorld) SAME(float4x3, GetWorldToObject)
/// A number of the instance that was hit.
OF_OBJECT(int, GetInstanceCustomIndex, GetInstanceID) OF_OBJECT(int, GetInstanceId, GetInstanceIndex)
/// Where the hit is in its instance.
SAME(int, GetGeometryIndex) SAME(int, GetPrimitiveIndex)
/// The shader's record in the shader binding table.
SAME(uint2, GetShaderRecordBufferHandle) OF_OBJECT(uint, GetShaderBindingTableRecordIndex, GetShaderTableIndex)
/// The flags of the hit object's ray.
uint hitObjectGetRayFlagsEXT(HitObject hit) { return hit.GetRayFlags(); }
/// Chooses the shader's record in the shader binding table.
void hitObjectSetShaderBindingTableRecordIndexEXT(inout HitObject hit, uint index) { hit.SetShaderTableIndex(index); }

/// Makes the hit object a miss.
void hitObjectRecordMissNV(inout HitObject hit, uint index, RAY) { hit = HitObject.MakeMiss(index, RAY_DESC); }
/// Makes the hit object a miss.
void hitObjectRecordMissEXT(inout HitObject hit, uint flags, uint index, RAY) {
    hit = HitObject.MakeMiss(flags, index, RAY_DESC);
}
/// Makes the hit object a miss in a moving scene.
void hitObjectRecordMissMotionNV(inout HitObject hit, uint index, RAY, float time) {
    hit = HitObject.MakeMotionMiss(index, RAY_DESC, time);
}
/// Makes the hit object the hit that a query has committed.
void hitObjectRecordFromQueryEXT(inout HitObject hit, rayQueryEXT q) { hit = HitObject.FromRayQuery(q); }
/// Makes the hit object neither a hit nor a miss.
BOTH(void, hitObjectRecordEmpty, { hit = HitObject.MakeNop(); }, __ref HitObject hit)

#define HINT uint hint, uint bits
/// Lets the device regroup threads so that those with a like hit and hint run together.
BOTH(void, reorderThread, { ReorderThread(hint, bits); }, HINT)
BOTH(void, reorderThread, { ReorderThread(hit); }, HitObject hit)
BOTH(void, reorderThread, { ReorderThread(hit, hint, bits); }, HitObject hit, HINT)

/// Rejects the hit, and ends the any-hit shader.
property ignoreIntersectionEXT : int { get { IgnoreHit(); return 0; } }
/// Accepts the hit, and ends both the any-hit shader and the search.
property terminateRayEXT : int { get { AcceptHitAndEndSearch(); return 0; } }

// These name a payload or attributes by a location, which only GLSL's syntax can declare.
#define NO_TARGET { __target_switch {} }
#define TRACE accelerationStructureEXT scene, uint flags, uint mask, uint offset, uint stride, uint miss, RAY
#define PRIMITIVE inout HitObject hit, accelerationStructureEXT scene, int instance, int primitive, int geometry, uint kind
#define BY_LOCATION(name, ...) void name(__VA_ARGS__, int location) NO_TARGET
#define BOTH_BY_LOCATION(name, ...) BY_LOCATION(name##NV, __VA_ARGS__) BY_LOCATION(name##EXT, __VA_ARGS__)
/// Traces a ray. It is checked, but cannot be compiled; use `TraceRay`.
BY_LOCATION(traceRayEXT, TRACE) BY_LOCATION(traceRayMotionNV, TRACE, float time)
/// Runs a callable shader. It is checked, but cannot be compiled; use `CallShader`.
BY_LOCATION(executeCallableEXT, uint index)
/// Reports a hit. It is checked, but cannot be compiled; use `ReportHit`.
bool reportIntersectionEXT(float t, uint kind) NO_TARGET
/// It is checked, but cannot be compiled; use the method of `HitObject`.
BOTH_BY_LOCATION(hitObjectTraceRay, inout HitObject hit, TRACE)
BOTH_BY_LOCATION(hitObjectTraceRayMotion, inout HitObject hit, TRACE, float time)
BOTH_BY_LOCATION(hitObjectExecuteShader, inout HitObject hit) BOTH_BY_LOCATION(hitObjectGetAttributes, inout HitObject hit)
BY_LOCATION(hitObjectRecordHitNV, PRIMITIVE, uint offset, uint stride, RAY)
BY_LOCATION(hitObjectRecordHitMotionNV, PRIMITIVE, uint offset, uint stride, RAY, float time)
BY_LOCATION(hitObjectRecordHitWithIndexNV, PRIMITIVE, uint index, RAY)
BY_LOCATION(hitObjectRecordHitWithIndexMotionNV, PRIMITIVE, uint index, RAY, float time)
BY_LOCATION(hitObjectReorderExecuteEXT, HitObject hit) BY_LOCATION(hitObjectReorderExecuteEXT, HitObject hit, HINT)
BY_LOCATION(hitObjectTraceReorderExecuteEXT, inout HitObject hit, TRACE)
BY_LOCATION(hitObjectTraceReorderExecuteEXT, inout HitObject hit, TRACE, HINT)
BY_LOCATION(hitObjectTraceMotionReorderExecuteEXT, inout HitObject hit, TRACE, float time, HINT)
void hitObjectRecordMissMotionEXT(inout HitObject hit, uint flags, uint index, RAY, float time) NO_TARGET
void hitObjectGetIntersectionTriangleVertexPositionsEXT(HitObject hit, out float3 positions[3]) NO_TARGET
