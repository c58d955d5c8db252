// The ways to read and write a texture that every graphics target has.
// targets: spirv hlsl glsl metal wgsl
Texture2D<float4> color;
Texture2DArray<float2> layers;
TextureCube sky;
Texture3D<float> density;
Texture2DMS<float4> samples;
DepthTexture2D depth;
RWTexture2D<float4> output;
SamplerState filter;
SamplerComparisonState comparison;

[shader("fragment")]
float4 main(float2 uv : TEXCOORD) : SV_Target
{
    uint width, height, levels;
    color.GetDimensions(1, width, height, levels);
    float4 sum = color.Sample(filter, uv, int2(1, 0)) + color.SampleBias(filter, uv, 1.0) + color.GatherGreen(filter, uv);
    sum += color.SampleGrad(filter, uv, ddx(uv), ddy(uv)) + color.Load(int3(1, 2, 3)) + color.mips[1][uint2(0, 0)];
    sum += sky.SampleLevel(filter, float3(uv, 1.0), 0.0) + samples.Load(int2(0, 0), 1);
    sum.xy += layers.Sample(filter, float3(uv, 2.0));
    sum.z += density[uint3(1, 2, 3)] + depth.SampleCmpLevelZero(comparison, uv, 0.5);
    output[uint2(width, levels)] = sum * height;
    return sum;
}
