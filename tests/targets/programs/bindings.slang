// What a host binds: places, formats, names, and the locations of matrices.
// targets: spirv glsl hlsl metal wgsl
[[vk::binding(5, 2)]] uniform struct Layers { RWStructuredBuffer<float> near; RWStructuredBuffer<float> far; } layers;
layout(push_constant) uniform struct Tuning { float gain; } tuning;

// has spirv placed: OpDecorate %layers_far Binding 6
// has spirv placed: OpDecorate %layers_far DescriptorSet 2
// has spirv placed: PushConstant
// has glsl placed: push_constant
// has wgsl placed: @group(2) @binding(5)
[shader("compute")] void placed() { layers.near[0] = layers.far[0] * tuning.gain; }

typealias Normals = RWTexture2D<snorm float2>;
[[vk::binding(0, 1)]] Texture2D<float> heights : register(t0);
[[vk::binding(1, 1)]] RWTexture2D<unorm float> shades : register(u0);
Normals normals;
RWTexture2D<float4, 0, 10> numbered;
[format("rg16snorm")] RWTexture2D<float2> spelled;

// has spirv formatted: 2 R8
// has spirv formatted: 2 Rg8Snorm
// has spirv formatted: 2 Rgba8
// has spirv formatted: 2 Rg16Snorm
// has glsl formatted: rgba8)
// has glsl formatted: rg16_snorm)
// has hlsl formatted: RWTexture2D<unorm float> shades
// has hlsl formatted: RWTexture2D<snorm float2> normals
// has metal formatted: heights [[texture(0)]]
// has metal formatted: shades [[texture(1)]]
// except: wgsl
[shader("compute")] void formatted(uint2 at: SV_DispatchThreadID) {
    shades[at] = heights[at];
    normals[at] = 0;
    numbered[at] = 1;
    spelled[at] = 1;
}

// has spirv fromHeap: OpTypeImage %int 2D 2 0 0 2 Unknown
// has spirv fromHeap: OpTypeImage %uint 2D 2 0 0 2 R32ui
// except: metal wgsl
[shader("compute")] void fromHeap(uint2 at: SV_DispatchThreadID) {
    RWTexture2D<int4> anyView = ResourceDescriptorHeap[0];
    RWTexture2D<uint> counts = ResourceDescriptorHeap[1];
    anyView[at] = 1;
    InterlockedAdd(counts[at], 1u);
}

struct Skin {
    float2x3 warp : WARP;
    row_major float2x4 frame : FRAME;
    float4 weights : WEIGHTS;
}

// has spirv skinned: OpDecorate %skin_frame Location 3
// has spirv skinned: OpDecorate %skin_weights Location 7
// has spirv skinned: OpTypePointer Input %_arr_v2float_uint_3
// has spirv skinned: OpTypePointer Input %_arr_v4float_uint_2
// has glsl skinned: layout(location = 7) in vec4 skin_weights
// has wgsl skinned: @location(2) skin_warp2: vec2f
// has metal skinned: skin_weights [[attribute(7)]]
// lacks metal skinned: base_instance
[shader("vertex")] float4 skinned(Skin skin, uint instance: SV_InstanceID): SV_Position {
    return skin.warp[1].xyzz + skin.frame[1] + skin.weights * instance;
}

// has metal main: void main_0(
// has hlsl main: void main(
[shader("compute")] void main() { layers.near[0] = 1; }

// has metal rotate: void rotate(
[shader("compute")] void rotate() { layers.near[0] = 2; }

struct BuiltInTriangleIntersectionAttributes { float3 barycentrics; }
[noinline] float third(BuiltInTriangleIntersectionAttributes hit) { return hit.barycentrics.z; }

// has hlsl ownStruct: float3 barycentrics;
[shader("compute")] void ownStruct() { layers.near[0] = third({ float3(layers.far[0]) }); }

struct Framed { float4 at : SV_Position; float2x3 frame : FRAME; row_major float2x2 turns[2] : TURNS; }

// A part of a matrix is written without reading the rest. DXC crashes on these indices.
// except: hlsl metal wgsl
[shader("mesh")] [numthreads(2, 1, 1)] [outputtopology("line")]
void framing(uint lane: SV_GroupIndex, out vertices Framed ends[2], out indices uint2 lines[1]) {
    SetMeshOutputCounts(2, 1);
    ends[lane].at = 0;
    ends[lane].frame[lane] = 2;
    ends[lane].frame[1][lane] = 3;
    ends[lane].turns[lane][0][1] = 1;
    lines[0] = uint2(0, 1);
}
