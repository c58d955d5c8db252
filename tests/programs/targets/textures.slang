// Sampling, fetching, gathering, storing and querying, in every target that has textures.
// targets: spirv hlsl glsl metal wgsl cuda
Texture2D<float3> colors;
Texture2DArray<uint> layers;
RWTexture2D<float4> image;
SamplerState bilinear;

[shader("compute")]
[numthreads(8, 8, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    uint width, height;
    colors.GetDimensions(width, height);
    float2 at = (id.xy + 0.5) / float2(width, height);
    float3 color = colors.SampleLevel(bilinear, at, 0) + colors.Load(int3(id.xy, 1));
    image[id.xy] = float4(color, layers[id]) + colors.GatherGreen(bilinear, at);
}
