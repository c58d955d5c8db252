// Tracing a ray inline, in any stage.
#include "ray.slangh"

/// What `CommittedStatus` gives.
typealias COMMITTED_STATUS = uint;
/// No hit is committed.
static const uint COMMITTED_NOTHING = 0;
/// The committed hit is on a triangle.
static const uint COMMITTED_TRIANGLE_HIT = 1;
/// The committed hit is on a procedural primitive.
static const uint COMMITTED_PROCEDURAL_PRIMITIVE_HIT = 2;
/// What `CandidateType` gives.
typealias CANDIDATE_TYPE = uint;
/// The candidate is a triangle that is not opaque.
static const uint CANDIDATE_NON_OPAQUE_TRIANGLE = 0;
/// The candidate is a procedural primitive's box.
static const uint CANDIDATE_PROCEDURAL_PRIMITIVE = 1;
/// A combination of the `RAYQUERY_FLAG_` constants.
typealias RAYQUERY_FLAG = uint;
/// No flag.
static const uint RAYQUERY_FLAG_NONE = 0;
/// Lets the query meet opacity micromaps.
static const uint RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS = 1;

#define TARGETS(name, glslCode, spirvCode) \
    { __target_switch { case hlsl: __intrinsic_asm "." #name; case glsl: __intrinsic_asm glslCode; \
        case spirv: spirvCode; } }
#define ACTION(name, glslCode, Instruction) \
    [mutating] void name() TARGETS(name, glslCode, spirv_asm { Instruction &this })
#define QUERY(Type, name, What) \
    Type name() TARGETS(name, "rayQueryGet" #What "EXT($0)", return spirv_asm { \
        result:$$Type = OpRayQueryGet##What##KHR &this })

// `which` is 0 for the candidate, and 1 for the committed hit.
#define INTERSECTION(Type, Instruction) spirv_asm { result:$$Type = Instruction &this $which }
#define OF_HIT(Type, name, What, number) \
    Type name() TARGETS(name, "$TR(rayQueryGetIntersection" #What "EXT($0, " #number " != 0))", \
                        const uint which = number; return INTERSECTION(Type, OpRayQueryGetIntersection##What##KHR))
#define OF_BOTH(Type, name, What) OF_HIT(Type, Candidate##name, What, 0) OF_HIT(Type, Committed##name, What, 1)
#define ALIASES(Type, name, value) \
    Type CandidateRay##name() { return Type(Candidate##value()); } \
    Type CommittedRay##name() { return Type(Committed##value()); }
#define TRANSPOSED(name) \
    float3x4 Candidate##name##3x4() { return transpose(Candidate##name##4x3()); } \
    float3x4 Committed##name##3x4() { return transpose(Committed##name##4x3()); }
#define SPIRV_HIT(Type, name, number, value) \
    Type name() { __target_switch { case spirv: const uint which = number; return value; } }
#define SPIRV_BOTH(Type, name, value) \
    SPIRV_HIT(Type, Candidate##name, 0, value) SPIRV_HIT(Type, Committed##name, 1, value)

/// A ray's search through a scene, which the shader drives by `Proceed`.
[__type(RayQuery)] struct RayQuery<let rayFlagsGeneric : uint = RAY_FLAG_NONE> {
    /// A query with no ray yet.
    [__lowered(undefined)] __init();

    /// Starts the search.
    [mutating] void TraceRayInline(RaytracingAccelerationStructure accelerationStructure, uint rayFlags,
                                   uint instanceInclusionMask, RayDesc ray) {
        __target_switch {
        case hlsl: __intrinsic_asm ".TraceRayInline";
        default: __start(accelerationStructure, rayFlags | rayFlagsGeneric, instanceInclusionMask, ray.Origin,
            ray.TMin, ray.Direction, ray.TMax);
        }
    }
    [mutating] void __start(RaytracingAccelerationStructure scene, uint flags, uint mask, float3 origin, float tMin,
                            float3 direction, float tMax) {
        __target_switch {
        case glsl: __intrinsic_asm "rayQueryInitializeEXT";
        case spirv: spirv_asm { OpRayQueryInitializeKHR &this $scene $flags $mask RAY_OPERANDS };
        }
    }
    /// Searches on, and returns whether there is a candidate for the shader to judge.
    [mutating] bool Proceed()
        TARGETS(Proceed, "rayQueryProceedEXT", return spirv_asm { result:$$bool = OpRayQueryProceedKHR &this })
    /// Ends the search.
    ACTION(Abort, "rayQueryTerminateEXT", OpRayQueryTerminateKHR)
    /// Accepts the candidate triangle.
    ACTION(CommitNonOpaqueTriangleHit, "rayQueryConfirmIntersectionEXT", OpRayQueryConfirmIntersectionKHR)
    /// Accepts a hit on the candidate procedural primitive, at distance `t`.
    [mutating] void CommitProceduralPrimitiveHit(float t)
        TARGETS(CommitProceduralPrimitiveHit, "rayQueryGenerateIntersectionEXT", spirv_asm {
            OpRayQueryGenerateIntersectionKHR &this $t })

    /// The ray's `RAY_FLAG_` bits.
    QUERY(uint, RayFlags, RayFlags)
    /// The least distance of a hit.
    QUERY(float, RayTMin, RayTMin)
    /// The ray's origin in world space.
    QUERY(float3, WorldRayOrigin, WorldRayOrigin)
    /// The ray's direction in world space.
    QUERY(float3, WorldRayDirection, WorldRayDirection)
    /// Whether the candidate procedural primitive is not opaque.
    bool CandidateProceduralPrimitiveNonOpaque()
        TARGETS(CandidateProceduralPrimitiveNonOpaque, "(!rayQueryGetIntersectionCandidateAABBOpaqueEXT($0))",
                return !spirv_asm { result:$$bool = OpRayQueryGetIntersectionCandidateAABBOpaqueKHR &this })

    /// What the candidate is: one of the `CANDIDATE_` constants.
    OF_HIT(uint, CandidateType, Type, 0)
    /// What has been hit: one of the `COMMITTED_` constants.
    OF_HIT(uint, CommittedStatus, Type, 1)
    /// The distance of the hit.
    OF_HIT(float, CandidateTriangleRayT, T, 0) OF_HIT(float, CommittedRayT, T, 1)
    /// The instance's index in the top-level structure.
    OF_BOTH(uint, InstanceIndex, InstanceId) ALIASES(int, InstanceId, InstanceIndex)
    /// The number that the host gave the instance.
    OF_BOTH(uint, InstanceID, InstanceCustomIndex) ALIASES(int, InstanceCustomIndex, InstanceID)
    /// The instance's offset in the table of hit groups.
    OF_BOTH(uint, InstanceContributionToHitGroupIndex, InstanceShaderBindingTableRecordOffset)
    /// The instance's offset in the table of hit groups.
    ALIASES(uint, InstanceShaderBindingTableRecordOffset, InstanceContributionToHitGroupIndex)
    /// The geometry's index in the bottom-level structure.
    OF_BOTH(uint, GeometryIndex, GeometryIndex) ALIASES(int, GeometryIndex, GeometryIndex)
    /// The primitive's index in its geometry.
    OF_BOTH(uint, PrimitiveIndex, PrimitiveIndex) ALIASES(int, PrimitiveIndex, PrimitiveIndex)
    /// The weights of the triangle's second and third vertex.
    OF_BOTH(float2, TriangleBarycentrics, Barycentrics) ALIASES(float2, Barycentrics, TriangleBarycentrics)
    /// Whether the triangle faces the ray.
    OF_BOTH(bool, TriangleFrontFace, FrontFace) ALIASES(bool, FrontFace, TriangleFrontFace)
    /// The ray's origin in the instance's space.
    OF_BOTH(float3, ObjectRayOrigin, ObjectRayOrigin) ALIASES(float3, ObjectRayOrigin, ObjectRayOrigin)
    /// The ray's direction in the instance's space.
    OF_BOTH(float3, ObjectRayDirection, ObjectRayDirection) ALIASES(float3, ObjectRayDirection, ObjectRayDirection)
    /// The transform from the instance's space to the world.
    OF_BOTH(float4x3, ObjectToWorld4x3, ObjectToWorld) TRANSPOSED(ObjectToWorld)
    /// The transform from the instance's space to the world.
    ALIASES(float4x3, ObjectToWorld, ObjectToWorld4x3)
    /// The transform from the world to the instance's space.
    OF_BOTH(float4x3, WorldToObject4x3, WorldToObject) TRANSPOSED(WorldToObject)
    /// The transform from the world to the instance's space.
    ALIASES(float4x3, WorldToObject, WorldToObject4x3)

    /// The triangle's vertices, in the instance's space.
    SPIRV_BOTH(__TrianglePositions, GetIntersectionTriangleVertexPositions,
               INTERSECTION(__TrianglePositions, OpRayQueryGetIntersectionTriangleVertexPositionsKHR))
    /// The ID of the cluster.
    SPIRV_BOTH(int, ClusterID, INTERSECTION(int, OpRayQueryGetClusterIdNV))
    /// Whether the primitive is a sphere.
    SPIRV_HIT(bool, CandidateIsNonOpaqueSphereNV, 0, INTERSECTION(bool, OpRayQueryIsSphereHitNV))
    /// Whether the primitive is a sphere.
    SPIRV_HIT(bool, CommittedIsSphereNV, 1, INTERSECTION(bool, OpRayQueryIsSphereHitNV))
    /// Whether the primitive is a linear swept sphere.
    SPIRV_HIT(bool, CandidateIsNonOpaqueLssNV, 0, INTERSECTION(bool, OpRayQueryIsLSSHitNV))
    /// Whether the primitive is a linear swept sphere.
    SPIRV_HIT(bool, CommittedIsLssNV, 1, INTERSECTION(bool, OpRayQueryIsLSSHitNV))
    /// How far along the linear swept sphere the hit is, from 0 to 1.
    SPIRV_BOTH(float, LssHitParameterNV, INTERSECTION(float, OpRayQueryGetIntersectionLSSHitValueNV))
    /// The sphere's centre and radius.
    SPIRV_BOTH(float4, SphereObjectPositionAndRadiusNV,
               float4(INTERSECTION(float3, OpRayQueryGetIntersectionSpherePositionNV),
                      INTERSECTION(float, OpRayQueryGetIntersectionSphereRadiusNV)))
    /// The two ends of the linear swept sphere, each with its radius.
    SPIRV_BOTH(float2x4, LssObjectPositionsAndRadiiNV,
               __segment(INTERSECTION(__SegmentEnds, OpRayQueryGetIntersectionLSSPositionsNV),
                         INTERSECTION(__SegmentRadii, OpRayQueryGetIntersectionLSSRadiiNV)))
}
