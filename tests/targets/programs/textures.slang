// Every shape of texture, with every way to read it.
// targets: spirv glsl hlsl wgsl metal
Texture1D<float4> line1;
Texture1DArray<float2> lines;
Texture2D<float4> plane;
Texture2D<half3> halfPlane;
Texture2D<int2> integers;
Texture2DArray<float> planes;
Texture3D<float3> volume;
TextureCube<float4> cube;
TextureCubeArray<float4> cubes;
Texture2DMS<float4> samples;
Texture2DMSArray<uint, 4> sampleLayers;
Texture2D<float> shadows;
Texture2DArray<float> shadowLayers;
TextureCube<float> shadowCube;
TextureCubeArray<float> shadowCubes;
DepthTexture2D depth;
Sampler2D combined;
Sampler2DShadow combinedShadow;
SamplerCubeArray combinedCubes;
Buffer<uint2> texels;
RWBuffer<float> writableTexels;
RWTexture1D<uint> image1;
RWTexture2D<float4> image2;
RWTexture2D<unorm float4> normalized;
RWTexture2DArray<int> imageLayers;
RWTexture3D<float> image3;
RWTexture2D<half4> halfImage;
RWTexture2D<uint64_t> longImage;
[format("rgba8")] WTexture2D<float4> written;
[format("r11f_g11f_b10f")] RWTexture2D<float3> packed;
[[vk::input_attachment_index(1)]] SubpassInput<float4> attachment;
Texture2D<float4> many[];
SamplerState filter;
SamplerComparisonState comparison;

#define SAMPLES(texture, at, gradient) \
    (texture.Sample(filter, at) + texture.SampleBias(filter, at, p.w) + texture.SampleLevel(filter, at, p.w) + \
     texture.SampleGrad(filter, at, gradient, gradient))
#define OFFSET_SAMPLES(texture, at, gradient, offset) \
    (texture.Sample(filter, at, offset) + texture.SampleBias(filter, at, p.w, offset) + \
     texture.SampleLevel(filter, at, p.w, offset) + texture.SampleGrad(filter, at, gradient, gradient, offset))
#define COMPARISONS(texture, at) \
    (texture.SampleCmp(comparison, at, p.w) + texture.SampleCmpLevelZero(comparison, at, p.w) + \
     texture.GatherCmp(comparison, at, p.w))

[shader("fragment")] float4 sampling(float4 p: SV_Position) : SV_Target {
    return SAMPLES(plane, p.xy, p.zw) + OFFSET_SAMPLES(plane, p.xy, p.zw, int2(1, -1)) + SAMPLES(planes, p.xyz, p.zw) +
           OFFSET_SAMPLES(planes, p.xyz, p.zw, int2(1)) + SAMPLES(volume, p.xyz, p.yzw).xyzz +
           SAMPLES(cube, p.xyz, p.yzw) + SAMPLES(cubes, p, p.yzw) + line1.Sample(filter, p.x) + combined.Sample(p.xy) +
           combinedCubes.SampleLevel(p, 1) + depth.Sample(filter, p.xy) + depth.SampleLevel(filter, p.xy, 1);
}
// except: hlsl
[shader("fragment")] float4 halves(float4 p: SV_Position) : SV_Target {
    halfImage[uint2(p.xy)] = half4(p);
    return SAMPLES(halfPlane, p.xy, p.zw).xyzz + halfPlane.Gather(filter, p.xy) + halfPlane[uint2(p.xy)].x;
}
[shader("fragment")] float4 comparing(float4 p: SV_Position) : SV_Target {
    return COMPARISONS(shadows, p.xy) + COMPARISONS(shadowLayers, p.xyz) + COMPARISONS(shadowCube, p.xyz) +
           COMPARISONS(shadowCubes, p) + COMPARISONS(depth, p.xy) + combinedShadow.SampleCmp(p.xy, p.z) +
           shadows.SampleCmp(comparison, p.xy, p.z, int2(1, 0)) + shadows.Load(int3(p.xyz)) +
           shadowLayers.SampleCmpLevelZero(comparison, p.xyz, p.w, int2(1, 0));
}
[shader("fragment")] float4 gathering(float4 p: SV_Position) : SV_Target {
    return plane.Gather(filter, p.xy) + plane.GatherGreen(filter, p.xy, int2(1, 2)) + cube.GatherAlpha(filter, p.xyz) +
           planes.GatherRed(filter, p.xyz) + integers.GatherGreen(filter, p.xy) + combined.GatherBlue(p.xy) +
           plane.GatherRed(filter, p.xy, int2(0), int2(1), int2(2), int2(3)) + depth.Gather(filter, p.xy);
}
[shader("fragment")] float4 loading(float4 p: SV_Position) : SV_Target {
    int4 at = int4(p);
    return line1.Load(at.xy) + plane.Load(at.xyz) + plane.Load(at.xyz, int2(1, 2)) + plane.mips[1][uint2(at.xy)] +
           integers[uint2(at.xy)].y + planes.Load(at) + volume.Load(at).x + samples.Load(at.xy, 1) +
           samples.sample[2][uint2(at.xy)] + combined.Load(at.xyz) + depth.Load(at.xyz);
}
[shader("fragment")] float4 sizes() : SV_Target {
    uint a, b, c, levels;
    float x, y, z, w;
    float4 sum = 0;
    line1.GetDimensions(0, a, levels); sum.x += a + levels;
    plane.GetDimensions(x, y); sum.x += x + y;
    plane.GetDimensions(1, a, b, levels); sum.x += a + b + levels;
    planes.GetDimensions(a, b, c); sum.x += a + b + c;
    volume.GetDimensions(1, x, y, z, w); sum.x += x + y + z + w;
    cubes.GetDimensions(a, b, c); sum.x += a + b + c;
    samples.GetDimensions(a, b, c); sum.x += a + b + c;
    combined.GetDimensions(a, b); sum.x += a + b;
    image2.GetDimensions(a, b); sum.x += a + b;
    imageLayers.GetDimensions(a, b, c); sum.x += a + b + c;
    return sum;
}
[shader("compute")] void storing(uint3 at: SV_DispatchThreadID) {
    image1[at.x] += 1;
    image2[at.xy].y = image3[at];
    normalized[at.xy] = 0.5;
    imageLayers[at] = imageLayers.Load(int3(at)) + 1;
    written.Store(at.xy, image2[at.yx]);
}
// except: wgsl metal
[shader("fragment")] float4 rarer(float4 p: SV_Position) : SV_Target {
    uint a, b, c, d;
    texels.GetDimensions(a);
    sampleLayers.GetDimensions(a, b, c, d);
    writableTexels[a] += texels[b].y + sampleLayers.Load(int3(p.xyz), 1);
    packed[uint2(a, b)] = p.xyz;
    InterlockedAdd(image1[a], 1);
    InterlockedCompareExchange(imageLayers[uint3(b, c, d)], 1, 2, a);
    return SAMPLES(line1, p.x, p.y) + OFFSET_SAMPLES(lines, p.xy, p.z, 1).xyxy + a +
           plane.CalculateLevelOfDetail(filter, p.xy) + cube.CalculateLevelOfDetailUnclamped(filter, p.xyz) +
           combined.CalculateLevelOfDetail(p.xy) + plane.Sample(filter, p.xy, int2(0), 2.0) +
           plane.SampleGrad(filter, p.xy, p.zw, p.zw, int2(1), 2.0) + plane.Gather(filter, p.xy, int2(p.zw)) +
           shadows.SampleCmpLevel(comparison, p.xy, p.z, p.w) + shadows.SampleCmpBias(comparison, p.xy, p.z, p.w) +
           shadows.SampleCmpGrad(comparison, p.xy, p.z, p.xy, p.zw) +
           many[NonUniformResourceIndex(uint(p.z))].Sample(filter, p.xy);
}
// except: wgsl
[shader("compute")] void longTexels(uint3 at: SV_DispatchThreadID) {
    InterlockedMax(longImage[at.xy], longImage[at.yx] + 1);
    longImage[at.zz] = 1;
}
// except: wgsl metal
[shader("fragment")] float4 sparse(float4 p: SV_Position) : SV_Target {
    uint first, second, third;
    let sum = plane.Sample(filter, p.xy, int2(0), 1.0, first) + plane.Load(int3(p.xyz), int2(0), second) +
              plane.GatherRed(filter, p.xy, third) + combined.SampleLevel(p.xy, 1, int2(1), first);
    return CheckAccessFullyMapped(first) && CheckAccessFullyMapped(second) && CheckAccessFullyMapped(third) ? sum : 0;
}
// except: wgsl hlsl
[shader("fragment")] float4 subpass() : SV_Target { return attachment.SubpassLoad(); }
// except: wgsl
[shader("compute")] [numthreads(2, 2, 1)] void derivativesInCompute(uint3 at: SV_DispatchThreadID) {
    image2[at.xy] = plane.Sample(filter, float2(at.xy)) + ddx(float(at.x));
}
