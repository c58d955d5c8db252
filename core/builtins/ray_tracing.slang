// The ray-tracing pipeline: tracing a ray, and what its shaders know of it.
#include "descriptor.slangh"
#include "ray.slangh"

/// A combination of the `RAY_FLAG_` constants.
typealias RAY_FLAG = uint;
/// No flag.
static const uint RAY_FLAG_NONE = 0x00;
/// Treats all geometry as opaque.
static const uint RAY_FLAG_FORCE_OPAQUE = 0x01;
/// Treats no geometry as opaque.
static const uint RAY_FLAG_FORCE_NON_OPAQUE = 0x02;
/// Stops at the first hit, which may not be the closest.
static const uint RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH = 0x04;
/// Runs no closest-hit shader.
static const uint RAY_FLAG_SKIP_CLOSEST_HIT_SHADER = 0x08;
/// Ignores triangles that face away.
static const uint RAY_FLAG_CULL_BACK_FACING_TRIANGLES = 0x10;
/// Ignores triangles that face the ray.
static const uint RAY_FLAG_CULL_FRONT_FACING_TRIANGLES = 0x20;
/// Ignores opaque geometry.
static const uint RAY_FLAG_CULL_OPAQUE = 0x40;
/// Ignores geometry that is not opaque.
static const uint RAY_FLAG_CULL_NON_OPAQUE = 0x80;
/// Ignores triangles.
static const uint RAY_FLAG_SKIP_TRIANGLES = 0x100;
/// Ignores procedural primitives.
static const uint RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES = 0x200;
/// Treats opacity micromaps as having two states.
static const uint RAY_FLAG_FORCE_OMM_2_STATE = 0x400;
/// The `HitKind` of a triangle's front.
static const uint HIT_KIND_TRIANGLE_FRONT_FACE = 254;
/// The `HitKind` of a triangle's back.
static const uint HIT_KIND_TRIANGLE_BACK_FACE = 255;

/// A ray, and the part of it that is searched.
struct RayDesc {
    /// Where it starts.
    float3 Origin;
    /// The least distance of a hit.
    float TMin;
    /// Where it points. Distances are multiples of this vector.
    float3 Direction;
    /// The greatest distance of a hit.
    float TMax;
}

/// What a hit on a triangle passes to its shaders.
struct BuiltInTriangleIntersectionAttributes {
    /// The weights of the second and the third vertex.
    float2 barycentrics;
}

/// A scene that rays are traced through.
[__type(AccelerationStructure)] struct RaytracingAccelerationStructure : IOpaqueDescriptor {
    DESCRIPTOR(AccelerationStructure, Read)
    /// The structure at a device address.
    [__op(Convert)] __init(uint64_t address);
}

/// Traces a ray, and runs the hit or miss shaders with the payload.
[__op(TraceRay)] void TraceRay<payload_t>(TRACE_PARAMETERS, inout payload_t Payload) {
    __target_switch {
    case hlsl: __intrinsic_asm "TraceRay";
    case glsl: __intrinsic_asm "traceRayEXT($0, $1, $2, $3, $4, $5, $6.Origin, $6.TMin, $6.Direction, $6.TMax, $P7)";
    case cuda: __intrinsic_asm "traceRay(" OPTIX_TRACE ", 0.0f, $7)";
    case spirv: SPLIT_RAY(Ray) spirv_asm { OpTraceRayKHR TRACE_OPERANDS &Payload };
    }
}
/// `TraceRay` through a moving scene, at a time from 0 to 1.
void TraceMotionRay<payload_t>(TRACE_PARAMETERS, float CurrentTime, inout payload_t Payload) {
    __target_switch {
    case hlsl: __intrinsic_asm "TraceMotionRay";
    case glsl:
        __requireTargetExtension("GL_NV_ray_tracing_motion_blur");
        __intrinsic_asm "traceRayMotionNV($0, $1, $2, $3, $4, $5, $6.Origin, $6.TMin, $6.Direction, $6.TMax, $7, $P8)";
    case cuda: __intrinsic_asm "traceRay(" OPTIX_TRACE ", $7, $8)";
    case spirv: SPLIT_RAY(Ray) spirv_asm { OpTraceRayMotionNV TRACE_OPERANDS $CurrentTime &Payload };
    }
}
/// Runs a callable shader with the payload.
[__op(CallShader)] void CallShader<Payload>(uint shaderIndex, inout Payload payload) {
    __target_switch {
    case hlsl: __intrinsic_asm "CallShader";
    case glsl: __intrinsic_asm "executeCallableEXT($0, $C1)";
    case cuda: __intrinsic_asm "optixDirectCall<void, $T1&>($0, $1)";
    case spirv: spirv_asm { OpExecuteCallableKHR $shaderIndex &payload };
    }
}
/// Reports a hit from an intersection shader, and returns whether it was accepted.
[__op(ReportHit)] bool ReportHit<A>(float tHit, uint hitKind, A attributes) {
    __target_switch {
    case hlsl: __intrinsic_asm "ReportHit";
    case glsl: __intrinsic_asm "($H2 = $2, reportIntersectionEXT($0, $1))";
    case cuda: __intrinsic_asm "reportHit($0, $1, $2)";
    case spirv: return spirv_asm { result:$$bool = OpReportIntersectionKHR $tHit $hitKind $attributes };
    }
}
/// `ReportHit`, with up to eight integers as the attributes, as OptiX takes them.
bool ReportHitOptix<each T : __BuiltinIntegerType>(float tHit, uint hitKind, expand each T attribs) {
    __target_switch {
    case cuda: __intrinsic_asm "optixReportIntersection";
    default: return ReportHit(tHit, hitKind, makeTuple(expand each attribs));
    }
}

#define ENDING(name, glslCode, cudaCode, Instruction) \
    [__op(EndAnyHit)] void name() { \
        __target_switch { \
        case hlsl: __intrinsic_asm #name; \
        case glsl: __intrinsic_asm glslCode; \
        case cuda: __intrinsic_asm cudaCode; \
        case spirv: spirv_asm { Instruction }; \
        } \
    }
/// Rejects the hit, and ends the any-hit shader.
ENDING(IgnoreHit, "ignoreIntersectionEXT;", "optixIgnoreIntersection()", OpIgnoreIntersectionKHR)
/// Accepts the hit, and ends both the any-hit shader and the search.
ENDING(AcceptHitAndEndSearch, "terminateRayEXT;", "optixTerminateRay()", OpTerminateRayKHR)

#define VALUE(Type, name, glslCode, cudaCode, BuiltIn) \
    Type name() { \
        __target_switch { \
        case hlsl: __intrinsic_asm #name; \
        case glsl: __intrinsic_asm glslCode; \
        case cuda: __intrinsic_asm cudaCode; \
        case spirv: return spirv_asm { result:$$Type = OpLoad builtin(BuiltIn:Type) }; \
        } \
    }
/// This thread's index in the dispatch of rays.
VALUE(uint3, DispatchRaysIndex, "(gl_LaunchIDEXT)", "optixGetLaunchIndex()", LaunchIdKHR)
/// The size of the dispatch of rays.
VALUE(uint3, DispatchRaysDimensions, "(gl_LaunchSizeEXT)", "optixGetLaunchDimensions()", LaunchSizeKHR)
/// The ray's origin in world space.
VALUE(float3, WorldRayOrigin, "(gl_WorldRayOriginEXT)", "optixGetWorldRayOrigin()", WorldRayOriginKHR)
/// The ray's direction in world space.
VALUE(float3, WorldRayDirection, "(gl_WorldRayDirectionEXT)", "optixGetWorldRayDirection()", WorldRayDirectionKHR)
/// The ray's origin in the instance's space.
VALUE(float3, ObjectRayOrigin, "(gl_ObjectRayOriginEXT)", "optixGetObjectRayOrigin()", ObjectRayOriginKHR)
/// The ray's direction in the instance's space.
VALUE(float3, ObjectRayDirection, "(gl_ObjectRayDirectionEXT)", "optixGetObjectRayDirection()", ObjectRayDirectionKHR)
/// The least distance of a hit.
VALUE(float, RayTMin, "(gl_RayTminEXT)", "optixGetRayTmin()", RayTminKHR)
/// The distance of the current hit, or the greatest distance when there is none.
VALUE(float, RayTCurrent, "(gl_RayTmaxEXT)", "optixGetRayTmax()", RayTmaxKHR)
/// The time of a ray that `TraceMotionRay` traced.
VALUE(float, RayCurrentTime, "(gl_CurrentRayTimeNV)", "optixGetRayTime()", CurrentRayTimeNV)
/// The ray's `RAY_FLAG_` bits.
VALUE(uint, RayFlags, "(gl_IncomingRayFlagsEXT)", "optixGetRayFlags()", IncomingRayFlagsKHR)
/// The instance's index in the top-level structure.
VALUE(uint, InstanceIndex, "uint(gl_InstanceID)", "optixGetInstanceIndex()", InstanceId)
/// The number that the host gave the instance.
VALUE(uint, InstanceID, "uint(gl_InstanceCustomIndexEXT)", "optixGetInstanceId()", InstanceCustomIndexKHR)
/// The geometry's index in the bottom-level structure.
VALUE(uint, GeometryIndex, "uint(gl_GeometryIndexEXT)", "optixGetSbtGASIndex()", RayGeometryIndexKHR)
/// The primitive's index in its geometry.
VALUE(uint, PrimitiveIndex, "uint(gl_PrimitiveID)", "optixGetPrimitiveIndex()", PrimitiveId)
/// What `ReportHit` passed, or which side of a triangle was hit.
VALUE(uint, HitKind, "(gl_HitKindEXT)", "optixGetHitKind()", HitKindKHR)
/// The ID of the cluster that was hit.
VALUE(int, GetClusterID, "(gl_ClusterIDNV)", "optixGetClusterId()", ClusterIDNV)

#define TRANSFORM(name, glslCode, BuiltIn) \
    internal float3x4 __optix##name() OPTIX(OPTIX_DATA(float, optixGet##name##TransformMatrix)) \
    float4x3 name##4x3() { \
        __target_switch { \
        case hlsl: __intrinsic_asm #name "4x3"; \
        case glsl: __intrinsic_asm glslCode; \
        case cuda: return transpose(__optix##name()); \
        case spirv: return spirv_asm { result:$$float4x3 = OpLoad builtin(BuiltIn:float4x3) }; \
        } \
    } \
    float3x4 name##3x4() { return transpose(name##4x3()); } \
    float3x4 name() { return name##3x4(); }
/// The transform from the instance's space to the world.
TRANSFORM(ObjectToWorld, "(gl_ObjectToWorldEXT)", ObjectToWorldKHR)
/// The transform from the world to the instance's space.
TRANSFORM(WorldToObject, "(gl_WorldToObjectEXT)", WorldToObjectKHR)

internal typealias __TrianglePositions = float3[3];
internal __TrianglePositions __optixTriangle() OPTIX(OPTIX_DATA(float3, optixGetTriangleVertexData))
/// A vertex of the triangle that was hit, in the instance's space.
float3 HitTriangleVertexPosition(uint index) {
    __target_switch {
    case glsl:
        __requireTargetExtension("GL_EXT_ray_tracing_position_fetch");
        __intrinsic_asm "gl_HitTriangleVertexPositionsEXT[$0]";
    case cuda: return __optixTriangle()[index];
    case spirv:
        let positions = spirv_asm {
            result:$$__TrianglePositions = OpLoad builtin(HitTriangleVertexPositionsKHR:__TrianglePositions)
        };
        return positions[index];
    }
}

#define SWEPT(Type, name, hlslCode, glslCode, cudaCode, spirvValue) \
    Type name() { \
        __target_switch { \
        case hlsl: __intrinsic_asm hlslCode; \
        case glsl: __intrinsic_asm glslCode; \
        case cuda: __intrinsic_asm cudaCode; \
        case spirv: return spirvValue; \
        } \
    }
#define BUILT_IN(Type, Name) spirv_asm { result:$$Type = OpLoad builtin(Name:Type) }
internal typealias __SegmentEnds = float3[2];
internal typealias __SegmentRadii = float[2];
internal float2x4 __segment(__SegmentEnds ends, __SegmentRadii radii) {
    return float2x4(float4(ends[0], radii[0]), float4(ends[1], radii[1]));
}

/// Whether a sphere was hit.
SWEPT(bool, IsSphereHit, "NvRtIsSphereHit()", "(gl_HitIsSphereNV)",
      "(optixGetPrimitiveType() == OPTIX_PRIMITIVE_TYPE_SPHERE)",
      BUILT_IN(bool, HitIsSphereNV))
/// Whether a linear swept sphere was hit.
SWEPT(bool, IsLssHit, "NvRtIsLssHit()", "(gl_HitIsLSSNV)",
      "(optixGetPrimitiveType() == OPTIX_PRIMITIVE_TYPE_ROUND_LINEAR)",
      BUILT_IN(bool, HitIsLSSNV))
/// The centre and the radius of the sphere that was hit.
SWEPT(float4, GetSpherePositionAndRadius, "NvRtSphereObjectPositionAndRadius()",
      "vec4(gl_HitSpherePositionNV, gl_HitSphereRadiusNV)", OPTIX_DATA(float4, optixGetSphereData),
      float4(BUILT_IN(float3, HitSpherePositionNV), BUILT_IN(float, HitSphereRadiusNV)))
/// The two ends of the linear swept sphere that was hit, each with its radius.
SWEPT(float2x4, GetLssPositionsAndRadii, "NvRtLssObjectPositionsAndRadii()",
      "mat2x4(gl_HitLSSPositionsNV[0], gl_HitLSSRadiiNV[0], gl_HitLSSPositionsNV[1], gl_HitLSSRadiiNV[1])",
      OPTIX_DATA(float4, optixGetLinearCurveVertexData),
      __segment(BUILT_IN(__SegmentEnds, HitLSSPositionsNV), BUILT_IN(__SegmentRadii, HitLSSRadiiNV)))

/// What a node between the scene's root and a hit is, in OptiX.
enum TRAVERSABLE_TRANSFORM_TYPE : uint {
    TRAVERSABLE_TRANSFORM_TYPE_NONE, TRAVERSABLE_TRANSFORM_TYPE_STATIC, TRAVERSABLE_TRANSFORM_TYPE_MATRIX_MOTION,
    TRAVERSABLE_TRANSFORM_TYPE_SRT_MOTION, TRAVERSABLE_TRANSFORM_TYPE_INSTANCE,
}

/// The number of transforms between the scene's root and the hit.
uint GetTransformListSize() OPTIX("optixGetTransformListSize()")
/// One of the transforms between the scene's root and the hit.
uint64_t GetTransformListHandle(uint index) OPTIX("optixGetTransformListHandle")
/// What kind of transform a node is.
TRAVERSABLE_TRANSFORM_TYPE GetTraversableTransformType(uint64_t handle)
    OPTIX("uint(optixGetTransformTypeFromHandle($0))")
/// The number that the host gave an instance.
uint GetTraversableInstanceId(uint64_t handle) OPTIX("optixGetInstanceIdFromHandle")
/// The node below an instance.
uint64_t GetTraversableChild(uint64_t handle) OPTIX("optixGetInstanceChildFromHandle")
/// An instance of an instance acceleration structure.
uint64_t GetInstanceTraversable(uint64_t ias, uint instIdx) OPTIX("optixGetInstanceTraversableFromIAS")
/// An instance's transform to its parent's space.
float3x4 GetTraversableObjectToWorld(uint64_t handle) OPTIX("(*($TR*)optixGetInstanceTransformFromHandle($0))")
/// An instance's transform from its parent's space.
float3x4 GetTraversableWorldToObject(uint64_t handle) OPTIX("(*($TR*)optixGetInstanceInverseTransformFromHandle($0))")
