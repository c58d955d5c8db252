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

// In Metal a query is a struct of the prelude, which holds the `intersection_query` as `search`.
#define TARGETS(name, glslCode, metalCode, spirvCode) \
    { __target_switch { case hlsl: __intrinsic_asm "." #name; case glsl: __intrinsic_asm glslCode; \
        case metal: __intrinsic_asm metalCode; case spirv: spirvCode; } }
#define ACTION(name, glslCode, metalName, Instruction) \
    [mutating] void name() TARGETS(name, glslCode, "$0.search." metalName "()", spirv_asm { Instruction &this })
#define QUERY(Type, name, metalCode) \
    Type name() TARGETS(name, "rayQueryGet" #name "EXT($0)", metalCode, return spirv_asm { \
        result:$$Type = OpRayQueryGet##name##KHR &this })

// `which` is 0 for the candidate, and 1 for the committed hit.
#define INTERSECTION(Type, Instruction) spirv_asm { result:$$Type = Instruction &this $which }
#define OF_HIT(Type, name, What, number, metalCode) \
    Type name() TARGETS(name, "$TR(rayQueryGetIntersection" #What "EXT($0, " #number " != 0))", metalCode, \
                        const uint which = number; return INTERSECTION(Type, OpRayQueryGetIntersection##What##KHR))
#define OF_BOTH(Type, name, What, verb, metalName) \
    OF_HIT(Type, Candidate##name, What, 0, "$0.search." #verb "_candidate_" #metalName "()") \
    OF_HIT(Type, Committed##name, What, 1, "$0.search." #verb "_committed_" #metalName "()")
// Metal has no table of hit groups.
#define TABLE_OFFSET(Which, number) \
    uint Which##InstanceContributionToHitGroupIndex() { \
        __target_switch { \
        case hlsl: __intrinsic_asm "." #Which "InstanceContributionToHitGroupIndex"; \
        case glsl: __intrinsic_asm "rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT($0, " #number " != 0)"; \
        case spirv: \
            const uint which = number; \
            return INTERSECTION(uint, OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR); \
        } \
    }
#define ALIASES(Type, name, value) \
    Type CandidateRay##name() { return Type(Candidate##value()); } \
    Type CommittedRay##name() { return Type(Committed##value()); }
#define TRANSPOSED(name) \
    float3x4 Candidate##name##3x4() { return transpose(Candidate##name##4x3()); } \
    float3x4 Committed##name##3x4() { return transpose(Committed##name##4x3()); }
// What extensions add. GLSL gives an array through an `out` argument, which `result` names.
#define VULKAN_CASES(Type, What, glslSuffix, spirvSuffix, number, result) \
    case glsl: __intrinsic_asm "rayQuery" #What #glslSuffix "($0, " #number " != 0" result ")"; \
    case spirv: const uint which = number; return INTERSECTION(Type, OpRayQuery##What##spirvSuffix);
#define ON_VULKAN(Type, name, ...) Type name() { __target_switch { VULKAN_CASES(Type, __VA_ARGS__) } }
#define VERTICES(Which, number) \
    ON_VULKAN(__TrianglePositions, Which##GetIntersectionTriangleVertexPositions, \
              GetIntersectionTriangleVertexPositions, EXT, KHR, number, ", $R")
#define PART(Type, What, result) \
    ON_VULKAN(Type, __Candidate##What, GetIntersection##What, NV, NV, 0, result) \
    ON_VULKAN(Type, __Committed##What, GetIntersection##What, NV, NV, 1, result)
#define NVIDIA(Type, name, nvapiName, What, number) \
    Type name() { \
        __target_switch { case hlsl: __intrinsic_asm "NvRt" #nvapiName; VULKAN_CASES(Type, What, NV, NV, number, "") } \
    }
#define SHAPE_OF(Which, Type, name, make, first, second) \
    Type Which##name##NV() { \
        __target_switch { \
        case hlsl: __intrinsic_asm "NvRt" #Which #name; \
        default: return make(__##Which##first(), __##Which##second()); \
        } \
    }
#define SHAPE(...) SHAPE_OF(Candidate, __VA_ARGS__) SHAPE_OF(Committed, __VA_ARGS__)

/// A ray's search through a scene, which the shader drives by `Proceed`.
[__NonCopyableType] [__type(RayQuery)] struct RayQuery<let rayFlagsGeneric : uint = RAY_FLAG_NONE> {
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
        case metal: __intrinsic_asm ".start";
        case spirv: spirv_asm { OpRayQueryInitializeKHR &this $scene $flags $mask RAY_OPERANDS };
        }
    }
    /// Searches on, and returns whether there is a candidate for the shader to judge.
    [mutating] bool Proceed()
        TARGETS(Proceed, "rayQueryProceedEXT", "$0.search.next()",
                return spirv_asm { result:$$bool = OpRayQueryProceedKHR &this })
    /// Ends the search.
    ACTION(Abort, "rayQueryTerminateEXT", "abort", OpRayQueryTerminateKHR)
    /// Accepts the candidate triangle.
    ACTION(CommitNonOpaqueTriangleHit, "rayQueryConfirmIntersectionEXT", "commit_triangle_intersection",
           OpRayQueryConfirmIntersectionKHR)
    /// Accepts a hit on the candidate procedural primitive, at distance `t`.
    [mutating] void CommitProceduralPrimitiveHit(float t)
        TARGETS(CommitProceduralPrimitiveHit, "rayQueryGenerateIntersectionEXT",
                "$0.search.commit_bounding_box_intersection($1)", spirv_asm { OpRayQueryGenerateIntersectionKHR &this $t })

    /// The ray's `RAY_FLAG_` bits.
    QUERY(uint, RayFlags, "$0.flags")
    /// The least distance of a hit.
    QUERY(float, RayTMin, "$0.search.get_ray_min_distance()")
    /// The ray's origin in world space.
    QUERY(float3, WorldRayOrigin, "$0.search.get_world_space_ray_origin()")
    /// The ray's direction in world space.
    QUERY(float3, WorldRayDirection, "$0.search.get_world_space_ray_direction()")
    /// Whether the candidate procedural primitive is not opaque.
    bool CandidateProceduralPrimitiveNonOpaque()
        TARGETS(CandidateProceduralPrimitiveNonOpaque, "(!rayQueryGetIntersectionCandidateAABBOpaqueEXT($0))",
                "$0.search.is_candidate_non_opaque_bounding_box()",
                return !spirv_asm { result:$$bool = OpRayQueryGetIntersectionCandidateAABBOpaqueKHR &this })

    /// What the candidate is: one of the `CANDIDATE_` constants.
    OF_HIT(uint, CandidateType, Type, 0, "$0.candidateType()")
    /// What has been hit: one of the `COMMITTED_` constants.
    OF_HIT(uint, CommittedStatus, Type, 1, "$0.committedStatus()")
    /// The distance of the hit.
    OF_HIT(float, CandidateTriangleRayT, T, 0, "$0.search.get_candidate_triangle_distance()")
    /// The distance of the hit.
    OF_HIT(float, CommittedRayT, T, 1, "$0.search.get_committed_distance()")
    /// The instance's index in the top-level structure.
    OF_BOTH(uint, InstanceIndex, InstanceId, get, instance_id) ALIASES(int, InstanceId, InstanceIndex)
    /// The number that the host gave the instance.
    OF_BOTH(uint, InstanceID, InstanceCustomIndex, get, user_instance_id) ALIASES(int, InstanceCustomIndex, InstanceID)
    /// The instance's offset in the table of hit groups.
    TABLE_OFFSET(Candidate, 0) TABLE_OFFSET(Committed, 1)
    /// The instance's offset in the table of hit groups.
    ALIASES(uint, InstanceShaderBindingTableRecordOffset, InstanceContributionToHitGroupIndex)
    /// The geometry's index in the bottom-level structure.
    OF_BOTH(uint, GeometryIndex, GeometryIndex, get, geometry_id) ALIASES(int, GeometryIndex, GeometryIndex)
    /// The primitive's index in its geometry.
    OF_BOTH(uint, PrimitiveIndex, PrimitiveIndex, get, primitive_id) ALIASES(int, PrimitiveIndex, PrimitiveIndex)
    /// The weights of the triangle's second and third vertex.
    OF_BOTH(float2, TriangleBarycentrics, Barycentrics, get, triangle_barycentric_coord)
    /// The weights of the triangle's second and third vertex.
    ALIASES(float2, Barycentrics, TriangleBarycentrics)
    /// Whether the triangle faces the ray.
    OF_BOTH(bool, TriangleFrontFace, FrontFace, is, triangle_front_facing) ALIASES(bool, FrontFace, TriangleFrontFace)
    /// The ray's origin in the instance's space.
    OF_BOTH(float3, ObjectRayOrigin, ObjectRayOrigin, get, ray_origin) ALIASES(float3, ObjectRayOrigin, ObjectRayOrigin)
    /// The ray's direction in the instance's space.
    OF_BOTH(float3, ObjectRayDirection, ObjectRayDirection, get, ray_direction)
    /// The ray's direction in the instance's space.
    ALIASES(float3, ObjectRayDirection, ObjectRayDirection)
    /// The transform from the instance's space to the world.
    OF_BOTH(float4x3, ObjectToWorld4x3, ObjectToWorld, get, object_to_world_transform) TRANSPOSED(ObjectToWorld)
    /// The transform from the instance's space to the world.
    ALIASES(float4x3, ObjectToWorld, ObjectToWorld4x3)
    /// The transform from the world to the instance's space.
    OF_BOTH(float4x3, WorldToObject4x3, WorldToObject, get, world_to_object_transform) TRANSPOSED(WorldToObject)
    /// The transform from the world to the instance's space.
    ALIASES(float4x3, WorldToObject, WorldToObject4x3)

    /// The triangle's vertices, in the instance's space.
    VERTICES(Candidate, 0) VERTICES(Committed, 1)
    /// The ID of the cluster.
    NVIDIA(int, CandidateClusterID, GetCandidateClusterID, GetIntersectionClusterId, 0)
    /// The ID of the cluster.
    NVIDIA(int, CommittedClusterID, GetCommittedClusterID, GetIntersectionClusterId, 1)
    /// Whether the primitive is a sphere.
    NVIDIA(bool, CandidateIsNonOpaqueSphereNV, CandidateIsNonOpaqueSphere, IsSphereHit, 0)
    /// Whether the primitive is a sphere.
    NVIDIA(bool, CommittedIsSphereNV, CommittedIsSphere, IsSphereHit, 1)
    /// Whether the primitive is a linear swept sphere.
    NVIDIA(bool, CandidateIsNonOpaqueLssNV, CandidateIsNonOpaqueLss, IsLSSHit, 0)
    /// Whether the primitive is a linear swept sphere.
    NVIDIA(bool, CommittedIsLssNV, CommittedIsLss, IsLSSHit, 1)
    /// How far along the linear swept sphere the hit is, from 0 to 1.
    NVIDIA(float, CandidateLssHitParameterNV, CandidateLssHitParameter, GetIntersectionLSSHitValue, 0)
    /// How far along the linear swept sphere the hit is, from 0 to 1.
    NVIDIA(float, CommittedLssHitParameterNV, CommittedLssHitParameter, GetIntersectionLSSHitValue, 1)
    /// The sphere's centre and radius.
    SHAPE(float4, SphereObjectPositionAndRadius, float4, SpherePosition, SphereRadius)
    /// The two ends of the linear swept sphere, each with its radius.
    SHAPE(float2x4, LssObjectPositionsAndRadii, __segment, LSSPositions, LSSRadii)

    PART(float3, SpherePosition, "") PART(float, SphereRadius, "")
    PART(__SegmentEnds, LSSPositions, ", $R") PART(__SegmentRadii, LSSRadii, ", $R")
}
