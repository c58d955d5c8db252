// Shader execution reordering: hits as values, by which threads can be regrouped before their shaders run.
#include "ray.slangh"

#define TARGETS(hlslCode, glslCode, cudaCode, spirvCode) \
    { \
        __target_switch { \
        case hlsl: __intrinsic_asm hlslCode; \
        case glsl: __intrinsic_asm glslCode; \
        case cuda: cudaCode; \
        case spirv: spirvCode; \
        } \
    }
// GLSL's function has the name of SPIR-V's instruction.
#define MAKE(hlslCode, glslArguments, cudaCode, prepare, What, operands) \
    TARGETS(hlslCode, "hitObject" #What "$V($R" glslArguments ")", __intrinsic_asm "HitObject" cudaCode, \
            prepare HitObject hit; spirv_asm { OpHitObject##What##NV &hit operands }; return hit)
#define GLSL_RAY(n) ", $" #n ".Origin, $" #n ".TMin, $" #n ".Direction, $" #n ".TMax"
#define GLSL_TRACE ", $0, $1, $2, $3, $4, $5" GLSL_RAY(6)
#define GLSL_HIT_IN_GROUP ", $0, int($1), int($3), int($2), $4, $5, $6" GLSL_RAY(7)
#define GLSL_HIT_AT_RECORD ", $1, int($2), int($4), int($3), $5, $0" GLSL_RAY(6)
#define GET(Type, Instruction) spirv_asm { result:$$Type = Instruction &this }
#define QUERY(Type, name, What, cudaCode) \
    Type name() TARGETS("." #name, "$TR(hitObject" #What "$V($0))", cudaCode, return GET(Type, OpHitObject##What##NV))
#define ON_VULKAN(Type, What) \
    { \
        __target_switch { \
        case glsl: __intrinsic_asm "hitObject" #What "NV($0, $R)"; \
        case spirv: return GET(Type, OpHitObject##What##NV); \
        } \
    }
// In OptiX, what the copy holds, and what must be asked of the outgoing hit object.
#define HELD(code) __intrinsic_asm "($0." code ")"
#define ASKED(code) __intrinsic_asm "($0.select(), " code ")"
#define IS_PRIMITIVE(Kind) \
    HELD("kind == HitObject::Hit && optixGetPrimitiveType($0.hitKind) == OPTIX_PRIMITIVE_TYPE_" #Kind)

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
    [__op(TraceRay)] static HitObject TraceRay<T>(TRACE_PARAMETERS, inout T Payload)
        MAKE("dx::HitObject::TraceRay", GLSL_TRACE ", $P7", "::trace(" OPTIX_TRACE ", 0.0f, $7)",
             SPLIT_RAY(Ray), TraceRay, TRACE_OPERANDS &Payload)
    /// `TraceRay` through a moving scene, at a time from 0 to 1.
    static HitObject TraceMotionRay<T>(TRACE_PARAMETERS, float CurrentTime, inout T Payload)
        MAKE("NvTraceMotionRayHitObject", GLSL_TRACE ", $7, $P8", "::trace(" OPTIX_TRACE ", $7, $8)",
             SPLIT_RAY(Ray), TraceRayMotion, TRACE_OPERANDS $CurrentTime &Payload)

    /// A hit on a given primitive.
    [__op(VendorHitObject)] static HitObject MakeHit<A>(PRIMITIVE, HIT_GROUP, RayDesc Ray, A attributes)
        MAKE("NvMakeHit", GLSL_HIT_IN_GROUP ", $A8", "::made($5 + $6 * $2, $1, $2, $3, $4, $7, 0.0f, $8)",
             SPLIT_RAY(Ray), RecordHit, PRIMITIVE_OPERANDS HIT_GROUP_OPERANDS RAY_OPERANDS &attributes)
    [__op(VendorHitObject)] static HitObject MakeHit<A>(uint HitGroupRecordIndex, PRIMITIVE, RayDesc Ray, A attributes)
        MAKE("NvMakeHitWithRecordIndex", GLSL_HIT_AT_RECORD ", $A7", "::made($0, $2, $3, $4, $5, $6, 0.0f, $7)",
             SPLIT_RAY(Ray), RecordHitWithIndex, PRIMITIVE_OPERANDS $HitGroupRecordIndex RAY_OPERANDS &attributes)
    /// A hit on a given primitive of a moving scene.
    [__op(VendorHitObject)]
    static HitObject MakeMotionHit<A>(PRIMITIVE, HIT_GROUP, RayDesc Ray, float CurrentTime, A attributes)
        MAKE("NvMakeMotionHit", GLSL_HIT_IN_GROUP ", $8, $A9", "::made($5 + $6 * $2, $1, $2, $3, $4, $7, $8, $9)",
             SPLIT_RAY(Ray), RecordHitMotion,
             PRIMITIVE_OPERANDS HIT_GROUP_OPERANDS RAY_OPERANDS $CurrentTime &attributes)
    [__op(VendorHitObject)]
    static HitObject MakeMotionHit<A>(uint HitGroupRecordIndex, PRIMITIVE, RayDesc Ray, float CurrentTime, A attributes)
        MAKE("NvMakeMotionHitWithRecordIndex", GLSL_HIT_AT_RECORD ", $7, $A8", "::made($0, $2, $3, $4, $5, $6, $7, $8)",
             SPLIT_RAY(Ray), RecordHitWithIndexMotion,
             PRIMITIVE_OPERANDS $HitGroupRecordIndex RAY_OPERANDS $CurrentTime &attributes)
    /// A miss.
    static HitObject MakeMiss(uint MissShaderIndex, RayDesc Ray)
        MAKE("dx::HitObject::MakeMiss(0, $0, $1)", "$F, $0" GLSL_RAY(1), "::miss(0, $0, $1, 0.0f)",
             SPLIT_RAY(Ray), RecordMiss, $MissShaderIndex RAY_OPERANDS)
    static HitObject MakeMiss(uint RayFlags, uint MissShaderIndex, RayDesc Ray)
        MAKE("dx::HitObject::MakeMiss", "$F, $1" GLSL_RAY(2), "::miss($0, $1, $2, 0.0f)",
             SPLIT_RAY(Ray), RecordMiss, $MissShaderIndex RAY_OPERANDS)
    /// A miss in a moving scene.
    static HitObject MakeMotionMiss(uint MissShaderIndex, RayDesc Ray, float CurrentTime)
        MAKE("NvMakeMotionMiss", "$F, $0" GLSL_RAY(1) ", $2", "::miss(0, $0, $1, $2)",
             SPLIT_RAY(Ray), RecordMissMotion, $MissShaderIndex RAY_OPERANDS $CurrentTime)
    /// Neither a hit nor a miss: invoking it does nothing.
    static HitObject MakeNop() MAKE("dx::HitObject::MakeNop()", "", "{}", , RecordEmpty, )
    /// The hit that a query has committed.
    static HitObject FromRayQuery<let flags : uint>(RayQuery<flags> Query) {
        __target_switch { case hlsl: __intrinsic_asm "dx::HitObject::FromRayQuery"; }
    }
    static HitObject FromRayQuery<let flags : uint, A>(RayQuery<flags> Query, uint CommittedCustomHitKind,
        A CommittedCustomAttribs) {
        __target_switch { case hlsl: __intrinsic_asm "dx::HitObject::FromRayQuery"; }
    }

    /// Runs the closest-hit or the miss shader with the payload.
    [__op(InvokeHit)] static void Invoke<P>(HitObject HitOrMiss, inout P Payload)
        TARGETS("dx::HitObject::Invoke", "hitObjectExecuteShader$V($0, $P1)", __intrinsic_asm ".invoke",
                spirv_asm { OpHitObjectExecuteShaderNV &HitOrMiss &Payload })
    static void Invoke<P>(RaytracingAccelerationStructure AccelerationStructure, HitObject HitOrMiss, inout P Payload) {
        Invoke(HitOrMiss, Payload);
    }

    /// Whether it is a hit.
    QUERY(bool, IsHit, IsHit, HELD("kind >= HitObject::Hit"))
    /// Whether it is a miss.
    QUERY(bool, IsMiss, IsMiss, HELD("kind == HitObject::Miss"))
    /// Whether it is neither a hit nor a miss.
    QUERY(bool, IsNop, IsEmpty, HELD("kind == HitObject::Nop"))
    /// Whether a sphere was hit.
    [__op(VendorHitObject)] QUERY(bool, IsSphereHit, IsSphereHit, IS_PRIMITIVE(SPHERE))
    /// Whether a linear swept sphere was hit.
    [__op(VendorHitObject)] QUERY(bool, IsLssHit, IsLSSHit, IS_PRIMITIVE(ROUND_LINEAR))
    /// The instance's index in the top-level structure.
    QUERY(uint, GetInstanceIndex, GetInstanceId, HELD("instanceIndex"))
    /// The number that the host gave the instance.
    QUERY(uint, GetInstanceID, GetInstanceCustomIndex, HELD("instanceId"))
    /// The geometry's index in the bottom-level structure.
    QUERY(uint, GetGeometryIndex, GetGeometryIndex, HELD("geometry"))
    /// The primitive's index in its geometry.
    QUERY(uint, GetPrimitiveIndex, GetPrimitiveIndex, HELD("primitive"))
    /// What `ReportHit` passed, or which side of a triangle was hit.
    QUERY(uint, GetHitKind, GetHitKind, HELD("hitKind"))
    /// The ID of the cluster that was hit.
    [__op(VendorHitObject)] QUERY(int, GetClusterID, GetClusterId, ASKED("int(optixHitObjectGetClusterId())"))
    /// The index of the shader's record in the shader binding table.
    QUERY(uint, GetShaderTableIndex, GetShaderBindingTableRecordIndex, HELD("record"))
    /// The address of the shader's record.
    QUERY(uint2, GetShaderRecordBufferHandle, GetShaderRecordBufferHandle,
          ASKED("bit_cast<uint2>(optixHitObjectGetSbtDataPointer())"))
    /// The time of the ray.
    QUERY(float, GetCurrentTime, GetCurrentTime, HELD("time"))
    /// The least distance of a hit.
    QUERY(float, GetRayTMin, GetRayTMin, HELD("tMin"))
    /// The distance of the hit, or the greatest distance for a miss.
    QUERY(float, GetRayTCurrent, GetRayTMax, HELD("tMax"))
    /// The ray's origin in world space.
    QUERY(float3, GetWorldRayOrigin, GetWorldRayOrigin, HELD("origin"))
    /// The ray's direction in world space.
    QUERY(float3, GetWorldRayDirection, GetWorldRayDirection, HELD("direction"))
    /// The ray's origin in the instance's space.
    QUERY(float3, GetObjectRayOrigin, GetObjectRayOrigin, return mul(__toObject(), float4(GetWorldRayOrigin(), 1)))
    /// The ray's direction in the instance's space.
    QUERY(float3, GetObjectRayDirection, GetObjectRayDirection,
          return mul(__toObject(), float4(GetWorldRayDirection(), 0)))
    /// The transform from the instance's space to the world.
    QUERY(float4x3, GetObjectToWorld4x3, GetObjectToWorld, return transpose(__toWorld()))
    /// The transform from the instance's space to the world.
    float4x3 GetObjectToWorld() { return GetObjectToWorld4x3(); }
    /// The transform from the instance's space to the world.
    float3x4 GetObjectToWorld3x4() { return transpose(GetObjectToWorld4x3()); }
    /// The transform from the world to the instance's space.
    QUERY(float4x3, GetWorldToObject4x3, GetWorldToObject, return transpose(__toObject()))
    /// The transform from the world to the instance's space.
    float4x3 GetWorldToObject() { return GetWorldToObject4x3(); }
    /// The transform from the world to the instance's space.
    float3x4 GetWorldToObject3x4() { return transpose(GetWorldToObject4x3()); }
    float3x4 __toWorld() OPTIX("($0.select(), " OPTIX_DATA(float, optixHitObjectGetObjectToWorldTransformMatrix) ")")
    float3x4 __toObject() OPTIX("($0.select(), " OPTIX_DATA(float, optixHitObjectGetWorldToObjectTransformMatrix) ")")
    /// The ray, ending at the hit.
    RayDesc GetRayDesc() { return { GetWorldRayOrigin(), GetRayTMin(), GetWorldRayDirection(), GetRayTCurrent() }; }
    /// The attributes of the hit.
    A GetAttributes<A>() {
        A attributes;
        __readAttributes(attributes);
        return attributes;
    }
    [__op(ReadHitAttributes)] void __readAttributes<A>(out A attributes)
        TARGETS(".GetAttributes", "hitObjectGetAttributes$V($0, $A1)", __intrinsic_asm ".readAttributes",
                spirv_asm { OpHitObjectGetAttributesNV &this &attributes })
    /// The centre and the radius of the sphere that was hit.
    [__op(VendorHitObject)] float4 GetSpherePositionAndRadius()
        TARGETS(".GetSphereObjectPositionAndRadius",
                "vec4(hitObjectGetSpherePositionNV($0), hitObjectGetSphereRadiusNV($0))",
                ASKED(OPTIX_DATA(float4, optixHitObjectGetSphereData)),
                return float4(GET(float3, OpHitObjectGetSpherePositionNV), GET(float, OpHitObjectGetSphereRadiusNV)))
    /// The two ends of the linear swept sphere that was hit, each with its radius.
    float2x4 GetLssPositionsAndRadii() {
        __target_switch {
        case hlsl: __intrinsic_asm ".GetLssObjectPositionsAndRadii";
        case cuda: ASKED(OPTIX_DATA(float4, optixHitObjectGetLinearCurveVertexData));
        default: return __segment(__segmentEnds(), __segmentRadii());
        }
    }
    [__op(VendorHitObject)] __SegmentEnds __segmentEnds() ON_VULKAN(__SegmentEnds, GetLSSPositions)
    [__op(VendorHitObject)] __SegmentRadii __segmentRadii() ON_VULKAN(__SegmentRadii, GetLSSRadii)

    /// The ray's `RAY_FLAG_` bits.
    uint GetRayFlags() { __target_switch { case hlsl: __intrinsic_asm ".GetRayFlags"; case cuda: HELD("flags"); } }
    /// Chooses the shader's record in the shader binding table.
    [mutating] void SetShaderTableIndex(uint RecordIndex) {
        __target_switch { case hlsl: __intrinsic_asm ".SetShaderTableIndex"; case cuda: HELD("record = $1"); }
    }
    /// A word of the shader's record.
    uint LoadLocalRootTableConstant(uint RootConstantOffsetInBytes) {
        __target_switch {
        case hlsl: __intrinsic_asm ".LoadLocalRootTableConstant";
        default: return *(uint*)(bit_cast<uint64_t>(GetShaderRecordBufferHandle()) + RootConstantOffsetInBytes);
        }
    }
}

#define HINT uint CoherenceHint, uint NumCoherenceHintBitsFromLSB
#define REORDERING(name) \
    void name(HINT) \
        TARGETS("dx::MaybeReorderThread", "reorderThread$V", \
                __intrinsic_asm "(optixMakeNopHitObject(), optixReorder($0, $1))", \
                spirv_asm { OpReorderThreadWithHintNV $CoherenceHint $NumCoherenceHintBitsFromLSB }) \
    void name(HitObject HitOrMiss) \
        TARGETS("dx::MaybeReorderThread", "reorderThread$V", ASKED("optixReorder()"), \
                spirv_asm { OpReorderThreadWithHitObjectNV &HitOrMiss }) \
    void name(HitObject HitOrMiss, HINT) \
        TARGETS("dx::MaybeReorderThread", "reorderThread$V", ASKED("optixReorder($1, $2)"), \
                spirv_asm { OpReorderThreadWithHitObjectNV &HitOrMiss $CoherenceHint $NumCoherenceHintBitsFromLSB })

/// Lets the device regroup threads so that those with a like hit and hint run together.
REORDERING(ReorderThread) REORDERING(MaybeReorderThread)
