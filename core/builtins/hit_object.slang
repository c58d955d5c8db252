// Shader execution reordering: hits as values, by which threads can be regrouped before their shaders run.
#include "ray.slangh"

#define TARGETS(hlslCode, spirvCode) { __target_switch { case hlsl: __intrinsic_asm hlslCode; case spirv: spirvCode; } }
#define MAKE(hlslCode, prepare, Instruction, operands) \
    TARGETS(hlslCode, prepare HitObject hit; spirv_asm { Instruction &hit operands }; return hit)
#define GET(Type, Instruction) spirv_asm { result:$$Type = Instruction &this }
#define QUERY(Type, name, What) Type name() TARGETS("." #name, return GET(Type, OpHitObject##What##NV))

#define PRIMITIVE RaytracingAccelerationStructure AccelerationStructure, uint InstanceIndex, uint GeometryIndex, \
    uint PrimitiveIndex, uint HitKind
#define PRIMITIVE_OPERANDS $AccelerationStructure $InstanceIndex $PrimitiveIndex $GeometryIndex $HitKind
#define HIT_GROUP uint RayContributionToHitGroupIndex, uint MultiplierForGeometryContributionToHitGroupIndex
#define HIT_GROUP_OPERANDS $RayContributionToHitGroupIndex $MultiplierForGeometryContributionToHitGroupIndex

/// The result of tracing a ray, before any closest-hit or miss shader has run.
[__type(HitObject)] struct HitObject {
    /// A hit object with no content yet.
    [__lowered(undefined)] __init();

    /// Traces a ray, running only its any-hit and intersection shaders.
    static HitObject TraceRay<T>(TRACE_PARAMETERS, inout T Payload)
        MAKE("dx::HitObject::TraceRay", SPLIT_RAY(Ray), OpHitObjectTraceRayNV, TRACE_OPERANDS &Payload)
    /// `TraceRay` through a moving scene, at a time from 0 to 1.
    static HitObject TraceMotionRay<T>(TRACE_PARAMETERS, float CurrentTime, inout T Payload)
        MAKE("NvTraceMotionRayHitObject", SPLIT_RAY(Ray), OpHitObjectTraceRayMotionNV,
            TRACE_OPERANDS $CurrentTime &Payload)

    /// A hit on a given primitive.
    static HitObject MakeHit<A>(PRIMITIVE, HIT_GROUP, RayDesc Ray, A attributes)
        MAKE("NvMakeHit", SPLIT_RAY(Ray), OpHitObjectRecordHitNV,
            PRIMITIVE_OPERANDS HIT_GROUP_OPERANDS RAY_OPERANDS &attributes)
    static HitObject MakeHit<A>(uint HitGroupRecordIndex, PRIMITIVE, RayDesc Ray, A attributes)
        MAKE("NvMakeHitWithRecordIndex", SPLIT_RAY(Ray), OpHitObjectRecordHitWithIndexNV,
             PRIMITIVE_OPERANDS $HitGroupRecordIndex RAY_OPERANDS &attributes)
    /// A hit on a given primitive of a moving scene.
    static HitObject MakeMotionHit<A>(PRIMITIVE, HIT_GROUP, RayDesc Ray, float CurrentTime, A attributes)
        MAKE("NvMakeMotionHit", SPLIT_RAY(Ray), OpHitObjectRecordHitMotionNV,
             PRIMITIVE_OPERANDS HIT_GROUP_OPERANDS RAY_OPERANDS $CurrentTime &attributes)
    static HitObject MakeMotionHit<A>(uint HitGroupRecordIndex, PRIMITIVE, RayDesc Ray, float CurrentTime, A attributes)
        MAKE("NvMakeMotionHitWithRecordIndex", SPLIT_RAY(Ray), OpHitObjectRecordHitWithIndexMotionNV,
             PRIMITIVE_OPERANDS $HitGroupRecordIndex RAY_OPERANDS $CurrentTime &attributes)
    /// A miss.
    static HitObject MakeMiss(uint MissShaderIndex, RayDesc Ray)
        MAKE("dx::HitObject::MakeMiss(0, $0, $1)", SPLIT_RAY(Ray), OpHitObjectRecordMissNV,
            $MissShaderIndex RAY_OPERANDS)
    static HitObject MakeMiss(uint RayFlags, uint MissShaderIndex, RayDesc Ray)
        MAKE("dx::HitObject::MakeMiss", SPLIT_RAY(Ray), OpHitObjectRecordMissNV, $MissShaderIndex RAY_OPERANDS)
    /// A miss in a moving scene.
    static HitObject MakeMotionMiss(uint MissShaderIndex, RayDesc Ray, float CurrentTime)
        MAKE("NvMakeMotionMiss", SPLIT_RAY(Ray), OpHitObjectRecordMissMotionNV,
            $MissShaderIndex RAY_OPERANDS $CurrentTime)
    /// Neither a hit nor a miss: invoking it does nothing.
    static HitObject MakeNop() MAKE("dx::HitObject::MakeNop()", , OpHitObjectRecordEmptyNV, )
    /// The hit that a query has committed.
    static HitObject FromRayQuery<let flags : uint>(RayQuery<flags> Query) {
        __target_switch { case hlsl: __intrinsic_asm "dx::HitObject::FromRayQuery"; }
    }
    static HitObject FromRayQuery<let flags : uint, A>(RayQuery<flags> Query, uint CommittedCustomHitKind,
        A CommittedCustomAttribs) {
        __target_switch { case hlsl: __intrinsic_asm "dx::HitObject::FromRayQuery"; }
    }

    /// Runs the closest-hit or the miss shader with the payload.
    static void Invoke<P>(HitObject HitOrMiss, inout P Payload)
        TARGETS("dx::HitObject::Invoke", spirv_asm { OpHitObjectExecuteShaderNV &HitOrMiss &Payload })
    static void Invoke<P>(RaytracingAccelerationStructure AccelerationStructure, HitObject HitOrMiss, inout P Payload) {
        Invoke(HitOrMiss, Payload);
    }

    /// Whether it is a hit.
    QUERY(bool, IsHit, IsHit)
    /// Whether it is a miss.
    QUERY(bool, IsMiss, IsMiss)
    /// Whether it is neither a hit nor a miss.
    QUERY(bool, IsNop, IsEmpty)
    /// Whether a sphere was hit.
    QUERY(bool, IsSphereHit, IsSphereHit)
    /// Whether a linear swept sphere was hit.
    QUERY(bool, IsLssHit, IsLSSHit)
    /// The instance's index in the top-level structure.
    QUERY(uint, GetInstanceIndex, GetInstanceId)
    /// The number that the host gave the instance.
    QUERY(uint, GetInstanceID, GetInstanceCustomIndex)
    /// The geometry's index in the bottom-level structure.
    QUERY(uint, GetGeometryIndex, GetGeometryIndex)
    /// The primitive's index in its geometry.
    QUERY(uint, GetPrimitiveIndex, GetPrimitiveIndex)
    /// What `ReportHit` passed, or which side of a triangle was hit.
    QUERY(uint, GetHitKind, GetHitKind)
    /// The ID of the cluster that was hit.
    QUERY(int, GetClusterID, GetClusterId)
    /// The index of the shader's record in the shader binding table.
    QUERY(uint, GetShaderTableIndex, GetShaderBindingTableRecordIndex)
    /// The address of the shader's record.
    QUERY(uint2, GetShaderRecordBufferHandle, GetShaderRecordBufferHandle)
    /// The time of the ray.
    QUERY(float, GetCurrentTime, GetCurrentTime)
    /// The least distance of a hit.
    QUERY(float, GetRayTMin, GetRayTMin)
    /// The distance of the hit, or the greatest distance for a miss.
    QUERY(float, GetRayTCurrent, GetRayTMax)
    /// The ray's origin in world space.
    QUERY(float3, GetWorldRayOrigin, GetWorldRayOrigin)
    /// The ray's direction in world space.
    QUERY(float3, GetWorldRayDirection, GetWorldRayDirection)
    /// The ray's origin in the instance's space.
    QUERY(float3, GetObjectRayOrigin, GetObjectRayOrigin)
    /// The ray's direction in the instance's space.
    QUERY(float3, GetObjectRayDirection, GetObjectRayDirection)
    /// The transform from the instance's space to the world.
    QUERY(float4x3, GetObjectToWorld4x3, GetObjectToWorld)
    /// The transform from the instance's space to the world.
    float4x3 GetObjectToWorld() { return GetObjectToWorld4x3(); }
    /// The transform from the instance's space to the world.
    float3x4 GetObjectToWorld3x4() { return transpose(GetObjectToWorld4x3()); }
    /// The transform from the world to the instance's space.
    QUERY(float4x3, GetWorldToObject4x3, GetWorldToObject)
    /// The transform from the world to the instance's space.
    float4x3 GetWorldToObject() { return GetWorldToObject4x3(); }
    /// The transform from the world to the instance's space.
    float3x4 GetWorldToObject3x4() { return transpose(GetWorldToObject4x3()); }
    /// The ray, ending at the hit.
    RayDesc GetRayDesc() { return { GetWorldRayOrigin(), GetRayTMin(), GetWorldRayDirection(), GetRayTCurrent() }; }
    /// The attributes of the hit.
    A GetAttributes<A>() {
        A attributes;
        __readAttributes(attributes);
        return attributes;
    }
    void __readAttributes<A>(out A attributes)
        TARGETS(".GetAttributes", spirv_asm { OpHitObjectGetAttributesNV &this &attributes })
    /// The centre and the radius of the sphere that was hit.
    float4 GetSpherePositionAndRadius()
        TARGETS(".GetSphereObjectPositionAndRadius",
                return float4(GET(float3, OpHitObjectGetSpherePositionNV), GET(float, OpHitObjectGetSphereRadiusNV)))
    /// The two ends of the linear swept sphere that was hit, each with its radius.
    float2x4 GetLssPositionsAndRadii()
        TARGETS(".GetLssObjectPositionsAndRadii",
                return __segment(GET(__SegmentEnds, OpHitObjectGetLSSPositionsNV),
                    GET(__SegmentRadii, OpHitObjectGetLSSRadiiNV)))

    /// The ray's `RAY_FLAG_` bits.
    uint GetRayFlags() { __target_switch { case hlsl: __intrinsic_asm ".GetRayFlags"; } }
    /// Chooses the shader's record in the shader binding table.
    [mutating] void SetShaderTableIndex(uint RecordIndex) {
        __target_switch { case hlsl: __intrinsic_asm ".SetShaderTableIndex"; }
    }
    /// A word of the shader's record.
    uint LoadLocalRootTableConstant(uint RootConstantOffsetInBytes) {
        __target_switch {
        case hlsl: __intrinsic_asm ".LoadLocalRootTableConstant";
        case spirv: return *(uint*)(bit_cast<uint64_t>(GetShaderRecordBufferHandle()) + RootConstantOffsetInBytes);
        }
    }
}

#define HINT uint CoherenceHint, uint NumCoherenceHintBitsFromLSB
#define REORDERING(name) \
    void name(HINT) \
        TARGETS("dx::MaybeReorderThread", spirv_asm { \
            OpReorderThreadWithHintNV $CoherenceHint $NumCoherenceHintBitsFromLSB }) \
    void name(HitObject HitOrMiss) \
        TARGETS("dx::MaybeReorderThread", spirv_asm { OpReorderThreadWithHitObjectNV &HitOrMiss }) \
    void name(HitObject HitOrMiss, HINT) \
        TARGETS("dx::MaybeReorderThread", \
                spirv_asm { OpReorderThreadWithHitObjectNV &HitOrMiss $CoherenceHint $NumCoherenceHintBitsFromLSB })

/// Lets the device regroup threads so that those with a like hit and hint run together.
REORDERING(ReorderThread) REORDERING(MaybeReorderThread)
