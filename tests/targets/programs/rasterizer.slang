// The stages of the rasterizer, with their system values.
// targets: spirv glsl hlsl wgsl metal
struct Vertex {
    float4 position : SV_Position;
    centroid float2 uv : TEXCOORD0;
    nointerpolation uint material : MATERIAL;
    noperspective float3 normal : NORMAL;
    float2x2 frame : FRAME;
    float weights[2] : WEIGHT;
}
struct Factors {
    float edges[4] : SV_TessFactor;
    float inside[2] : SV_InsideTessFactor;
    float bulge : BULGE;
}
struct Routed {
    float4 position : SV_Position;
    float clip[2] : SV_ClipDistance0;
    float cull : SV_CullDistance0;
    uint layer : SV_RenderTargetArrayIndex;
    uint viewport : SV_ViewportArrayIndex;
}
struct Targets { float4 color : SV_Target0; uint2 ids : SV_Target2; float depth : SV_Depth; uint mask : SV_Coverage; }
struct Face { uint id : SV_PrimitiveID; bool isCulled : SV_CullPrimitive; float3 tint : TINT; }
struct Task { uint first; float4 bounds; }
RasterizerOrderedTexture2D<uint> overdraw;
[[vk::push_constant]] ConstantBuffer<Task> pushed;
groupshared Task task;

[shader("vertex")]
Vertex vertexMain(float3 position: POSITION, int2 bones: BONES, uint index: SV_VertexID, uint instance: SV_InstanceID,
                  uniform float4x4 transform) {
    return { mul(transform, float4(position, 1)), position.xy, index + instance, position, float2x2(bones, bones), { 1, 2 } };
}
// except: hlsl wgsl
[shader("vertex")] float4 throughPointer(float4* positions, uint index: SV_VertexID) : SV_Position { return positions[index]; }
[shader("vertex")] float4 withoutSemantics(float3 position, float2 uv, out float2 passed) : SV_Position {
    passed = uv;
    return float4(position, 1) + pushed.bounds;
}
// except: wgsl metal
[shader("vertex")]
Routed routing(float4 position: POSITION, uint view: SV_ViewID, int base: SV_StartVertexLocation,
               out uint rate: SV_ShadingRate) {
    rate = 1;
    return { position, { position.x, position.y }, position.z, view, base };
}
// except: wgsl hlsl metal
[shader("vertex")]
float4 vulkanOnly(uint draw: SV_DrawIndex, uint index: SV_VulkanVertexID, out float size: SV_PointSize) : SV_Position {
    size = draw;
    return index;
}
[shader("fragment")]
Targets fragmentMain(Vertex vertex, bool isFront: SV_IsFrontFace, uint index: SV_SampleIndex, uint mask: SV_Coverage) {
    clip(vertex.uv);
    if (!isFront) discard;
    let slope = ddx(vertex.normal) + ddy_fine(vertex.normal) + fwidth(vertex.frame)[1].x + ddx_coarse(half(vertex.uv.x));
    return { float4(slope, vertex.weights[index]), uint2(vertex.material), vertex.position.z, mask };
}
// except: wgsl metal
[shader("fragment")] [earlydepthstencil]
float4 ordered(Routed routed, uint primitive: SV_PrimitiveID, uint rate: SV_ShadingRate) : SV_Target {
    overdraw[uint2(routed.position.xy)] += routed.layer + routed.viewport + primitive + rate;
    return IsHelperLane() ? routed.clip[1] : routed.cull;
}
// except: wgsl metal
[shader("fragment")]
float4 interpolating(Vertex vertex, nointerpolation float3 corner: CORNER, float3 weights: SV_Barycentrics,
                     out uint stencil: SV_StencilRef) : SV_Target {
    stencil = 2;
    return EvaluateAttributeAtCentroid(vertex.normal).x + EvaluateAttributeAtSample(vertex.normal.y, 1) +
           EvaluateAttributeSnapped(vertex.uv, int2(1, 2)).y + dot(GetAttributeAtVertex(corner, 1), weights);
}
[shader("fragment")]
void blending(float4 color: COLOR, [[vk::location(0), vk::index(0)]] out float4 first: SV_Target0,
              [[vk::location(0), vk::index(1)]] out float4 second: SV_Target1) {
    first = color;
    second = color.a;
}
// except: wgsl
[shader("fragment")] void deeper(out float depth: SV_DepthGreaterEqual) { depth = 1; }

Factors factorsOf(InputPatch<Vertex, 4> patch, OutputPatch<Vertex, 4> made, uint id: SV_PrimitiveID) {
    return { { 2, 2, 2, 2 }, { 4, id }, patch[0].uv.x + made[1].uv.y + pushed.first };
}
// except: wgsl metal
[shader("hull")] [domain("quad")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")]
[outputcontrolpoints(4)] [patchconstantfunc("factorsOf")] [maxtessfactor(16.0)]
Vertex hullMain(InputPatch<Vertex, 4> patch, uint index: SV_OutputControlPointID) { return patch[index]; }
// except: wgsl metal
[shader("domain")] [domain("quad")]
Vertex domainMain(Factors factors, float2 at: SV_DomainLocation, const OutputPatch<Vertex, 4> patch) {
    Vertex blended = patch[0];
    blended.position += patch[1].position * at.y * factors.bulge * factors.edges[1];
    return blended;
}

void emit(inout TriangleStream<Routed> stream, float4 position, uint layer) {
    stream.Append({ position, { position.x, position.y }, 1, layer, 0 });
}
// except: wgsl metal
[shader("geometry")] [maxvertexcount(3)] [instance(2)]
void geometryMain(triangleadj Vertex corners[6], inout TriangleStream<Routed> stream, uint id: SV_PrimitiveID,
                  uint instance: SV_GSInstanceID) {
    for (int corner = 0; corner < 6; corner += 2) emit(stream, corners[corner].position, id + instance);
    stream.RestartStrip();
}
struct Spark { float4 position : SV_Position; float heat : HEAT; }
struct Trail { float3 direction : DIRECTION; }
// except: wgsl metal
[shader("geometry")] [maxvertexcount(2)]
void twoStreams(point Vertex source[1], inout PointStream<Spark> sparks, inout PointStream<Trail> trails) {
    sparks.Append({ source[0].position, 1 });
    trails.Append({ source[0].normal });
    trails.RestartStrip();
}

// except: wgsl metal
[shader("geometry")] [maxvertexcount(2)]
void likeStreams(point Vertex source[1], inout PointStream<Trail> near, inout PointStream<Trail> far) {
    far.Append({ source[0].normal });
}

// except: wgsl
[shader("amplification")] [numthreads(1, 1, 1)] void amplify(uint3 group: SV_GroupID) {
    task.first = group.x;
    DispatchMesh(2, 1, 1, task);
}
// except: wgsl
[shader("amplification")] [numthreads(1, 1, 1)] void amplifyFromLocal(uint3 group: SV_GroupID) {
    Task local = { group.x, 1 };
    DispatchMesh(2, 1, 1, local);
}
// except: wgsl
[shader("mesh")] [numthreads(3, 1, 1)] [outputtopology("triangle")]
void meshMain(uint index: SV_GroupIndex, in payload Task given, out vertices Vertex corners[3],
              out indices uint3 triangles[1], out primitives Face faces[1]) {
    SetMeshOutputCounts(3, 1);
    corners[index] = { given.bounds, float2(1), given.first, float3(2), float2x2(1), { 1, 2 } };
    __target_switch {
    case metal: break;
    default: corners[index].uv.x = 1;
    }
    triangles[0] = uint3(0, 1, 2);
    faces[0] = { index, false, 1 };
}
// except: wgsl
[shader("mesh")] [numthreads(2, 1, 1)] [outputtopology("line")]
void meshLines(uint index: SV_GroupIndex, OutputVertices<Spark, 2> ends, OutputIndices<uint2, 1> segments) {
    SetMeshOutputCounts(2, 1);
    ends[index] = { index, 1 };
    segments[0] = uint2(0, 1);
}

// has spirv twoStreams: Stream 1
// has spirv twoStreams: OpEmitStreamVertex %int_1
// has glsl twoStreams: stream = 1
// has glsl twoStreams: EmitStreamVertex(1)
// has glsl amplify: taskPayloadSharedEXT Task task;
// has spirv amplify: %task = OpVariable %_ptr_TaskPayloadWorkgroupEXT
// has glsl amplifyFromLocal: taskPayloadSharedEXT Task
// has glsl ordered: layout(pixel_interlock_ordered) in;
// has spirv ordered: OpBeginInvocationInterlockEXT
// has glsl likeStreams: EmitStreamVertex(1)
// has spirv throughPointer: PushConstant
