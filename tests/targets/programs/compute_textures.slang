// Every shape of texture in a compute shader, which is all that C++ and CUDA have.
// targets: cuda cpp
Texture1D<float> line1;
Texture1DArray<float2> lines;
Texture2D<half3> plane;
Texture2DArray<int4> planes;
Texture3D<float3> volume;
TextureCube<float4> cube;
TextureCubeArray<float4> cubes;
Texture2DMS<float4> samples;
Texture2DMSArray<uint> sampleLayers;
Sampler2D combined;
Buffer<uint2> texels;
SamplerState filter;
RWTexture1D<uint> image1;
RWTexture2DArray<half2> imageLayers;
RWTexture3D<float3> image3;
RWTexture2D<uint64_t> longImage;
[format("rg16_snorm")] RWTexture2D<float4> normalized;
RWStructuredBuffer<float4> result;

#define SAMPLES(texture, at, gradient, ...) \
    (texture.SampleLevel(filter, at, p.w __VA_ARGS__) + texture.SampleGrad(filter, at, gradient, gradient __VA_ARGS__))

[shader("compute")] [numthreads(2, 2, 1)] void sampling(uniform float4 p) {
    result[0] = SAMPLES(line1, p.x, p.y) + SAMPLES(line1, p.x, p.y, , 1) + SAMPLES(lines, p.xy, p.z, , 1).y +
                SAMPLES(plane, p.xy, p.zw, , int2(1, -1)).z + SAMPLES(planes, p.xyz, p.zw) +
                SAMPLES(volume, p.xyz, p.yzw, , int3(1)).z + SAMPLES(cube, p.xyz, p.yzw) + SAMPLES(cubes, p, p.yzw) +
                combined.Sample(p.xy) + combined.SampleBias(p.xy, p.z);
}

[shader("compute")] void gathering(uniform float4 p) {
    result[0] = plane.GatherGreen(filter, p.xy) + planes.GatherRed(filter, p.xyz, int2(1, 2)) +
                cube.GatherAlpha(filter, p.xyz) + cubes.Gather(filter, p);
}

[shader("compute")] void loading(uniform int4 at) {
    uint a, b, c, d;
    volume.GetDimensions(1, a, b, c, d);
    result[1] = a + b + c + d;
    sampleLayers.GetDimensions(a, b, c, d);
    result[0] = line1.Load(at.xy) + lines.Load(at.xyz, 1).y + planes.Load(at) + volume.Load(at).x +
                samples.Load(at.xy, 1) + sampleLayers.Load(at.xyz, 2) + texels[a + b + c + d].y;
}

[shader("compute")] void storing(uint3 at: SV_DispatchThreadID) {
    image1[at.x] += 1;
    imageLayers[at] *= 2;
    image3[at].y = normalized[at.xy].w;
    normalized[at.yx] = 0.5;
    longImage[at.xy] += 1;
}
