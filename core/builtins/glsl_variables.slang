// GLSL's built-in variables.

#define VALUE(Type, name, value) property gl_##name : Type { get { return Type(value); } }
#define INPUT(Type, name, Declared, semantic) VALUE(Type, name, __systemValue<Declared>(semantic))

/// Where this thread is in the dispatch or in its group.
INPUT(uint3, GlobalInvocationID, uint3, "SV_DispatchThreadID") INPUT(uint3, WorkGroupID, uint3, "SV_GroupID")
/// Where this thread is in its group.
INPUT(uint3, LocalInvocationID, uint3, "SV_GroupThreadID") INPUT(uint, LocalInvocationIndex, uint, "SV_GroupIndex")
/// The size of a group, or the number of groups.
VALUE(uint3, WorkGroupSize, WorkgroupSize()) VALUE(uint3, NumWorkGroups, WorkgroupCount())
/// The number of subgroups in the group, or the index of this one.
VALUE(uint, NumSubgroups, WaveGetNumWaves()) VALUE(uint, SubgroupID, WaveGetWaveIndex())
/// The number of lanes in a subgroup, or the index of this one.
VALUE(uint, SubgroupSize, WaveGetLaneCount()) VALUE(uint, SubgroupInvocationID, WaveGetLaneIndex())
#define MASK(Relation) VALUE(uint4, Subgroup##Relation##Mask, WaveGetLane##Relation##Mask())
/// The mask of the lanes whose index compares so with this one's.
MASK(Eq) MASK(Ge) MASK(Gt) MASK(Le) MASK(Lt)

/// The index of the vertex or of the instance, counted from the start of its buffer.
INPUT(int, VertexIndex, uint, "SV_VulkanVertexID") INPUT(int, InstanceIndex, uint, "SV_VulkanInstanceID")
/// The draw's first vertex or instance.
INPUT(int, BaseVertex, int, "SV_StartVertexLocation") INPUT(int, BaseInstance, uint, "SV_StartInstanceLocation")
/// The index of the draw, or of the view.
INPUT(int, DrawID, uint, "SV_DrawIndex") INPUT(int, ViewIndex, uint, "SV_ViewID")
/// The index of the primitive, or of the geometry shader's instance.
INPUT(int, PrimitiveID, uint, "SV_PrimitiveID") INPUT(int, InvocationID, uint, "SV_GSInstanceID")
/// Where the fragment is in the window, or in its point.
INPUT(float4, FragCoord, float4, "SV_Position") INPUT(float2, PointCoord, float2, "SV_PointCoord")
/// Whether the fragment's triangle faces the viewer.
INPUT(bool, FrontFacing, bool, "SV_IsFrontFace")
/// The index of the sample, or its place in the pixel.
INPUT(int, SampleID, uint, "SV_SampleIndex") INPUT(float2, SamplePosition, float2, "SV_VulkanSamplePosition")
/// The layer or the viewport that the fragment is in.
INPUT(int, Layer, uint, "SV_RenderTargetArrayIndex") INPUT(int, ViewportIndex, uint, "SV_ViewportArrayIndex")

/// Where the vertex is, in clip space.
out float4 gl_Position : SV_Position;
/// The width of the point, in pixels.
out float gl_PointSize : SV_PointSize;
/// The depth that replaces the fragment's own.
out float gl_FragDepth : SV_Depth;

/// This thread's index in the dispatch of rays, or the size of that.
VALUE(uint3, LaunchIDEXT, DispatchRaysIndex()) VALUE(uint3, LaunchSizeEXT, DispatchRaysDimensions())
/// A number of the instance that was hit.
VALUE(int, InstanceID, InstanceIndex()) VALUE(int, InstanceCustomIndexEXT, InstanceID())
/// The geometry that was hit, or the kind of the hit.
VALUE(int, GeometryIndexEXT, GeometryIndex()) VALUE(uint, HitKindEXT, HitKind())
#define OF_RAY(Type, Name) VALUE(Type, Name##EXT, Name())
/// The ray in world space or in the instance's.
OF_RAY(float3, WorldRayOrigin) OF_RAY(float3, WorldRayDirection) OF_RAY(float3, ObjectRayOrigin) OF_RAY(float3, ObjectRayDirection)
/// The least distance of a hit, or that of the current one.
VALUE(float, RayTminEXT, RayTMin()) VALUE(float, RayTmaxEXT, RayTCurrent()) VALUE(float, HitTEXT, RayTCurrent())
/// The ray's flags.
VALUE(uint, IncomingRayFlagsEXT, RayFlags())
/// A transform between the instance's space and the world.
VALUE(float4x3, ObjectToWorldEXT, ObjectToWorld4x3()) VALUE(float4x3, WorldToObjectEXT, WorldToObject4x3())
/// A transform between the instance's space and the world.
OF_RAY(float3x4, ObjectToWorld3x4) OF_RAY(float3x4, WorldToObject3x4)
