// Valid Slang that the targets' own rules do not allow as it stands.
// targets: spirv glsl hlsl wgsl
RWStructuredBuffer<float> result;
RWStructuredBuffer<uint> words;
Texture2D<float4> left, right;
SamplerState filter;

struct Texture2DArrayish { float center, sample, input, dword, half3x, type, self; }
float textureGather(float mix) { return mix + 1; }
[noinline] float texelFetchOffset(float arrayLength, float textureLoad, float asuint, float WaveActiveSum, float uintBitsToFloat) {
    uint count, stride;
    words.GetDimensions(count, stride);
    words[0] = bit_cast<uint>(asuint + WaveActiveSum) + count;
    return arrayLength + textureLoad + uintBitsToFloat + left[uint2(0)].x + bit_cast<float>(words[1]);
}
[noinline] float textureSampleLevel(float floatBitsToUint, float textureLod, float fmod, float asfloat) {
    return left.SampleLevel(filter, float2(floatBitsToUint % textureLod), fmod).x + bit_cast<float>(words[2]) * asfloat;
}
[noinline] void workgroupBarrier(inout float barrier, float atomicAdd, float InterlockedAdd) {
    GroupMemoryBarrierWithGroupSync();
    __atomic_add(words[3], uint(atomicAdd + InterlockedAdd));
    barrier += 1;
}
[shader("compute")] void names(uint i: SV_GroupIndex) {
    Texture2DArrayish __held = { result[0], result[1], result[2], 1, 2, 3, 4 };
    float center = result[3];
    for (uint _ = 0; _ < i; _++) center = center * textureGather(__held.center);
    workgroupBarrier(center, result[1], result[2]);
    result[0] = texelFetchOffset(center, result[1], result[2], result[3], result[4]) +
                textureSampleLevel(result[1], result[2], result[3], result[4]);
}

// DXC refuses to store what is undefined.
// except: hlsl
[shader("compute")] void constants(uint i: SV_GroupIndex) {
    float x = result[0];
    uint zero = 0;
    words[0] = (i << 32) + i / zero + i % zero + uint(-1.5) + (int(i) >> 33);
    result[0] = clamp(x, 2.0, 1.0) + smoothstep(1.0, 1.0, x) + x / 0.0 + 3e38 * 2.0 * x + sqrt(-1.0) * x +
                pow(-2.0, x) + log(0.0) * x + float(half(1e6) * half(x)) + normalize(float2(0)).x;
}

static float total = 1;
groupshared bool flags[4];
[noinline] void swap(inout float a, inout float b) { let t = a; a = b; b = t + total; }
struct Pair { float first; float second[2]; }
[shader("compute")] [numthreads(4, 1, 1)] void aliases(uint i: SV_GroupIndex) {
    Pair pair = { result[0], { 1, 2 } };
    float3 v = result[1];
    swap(pair.first, pair.second[i & 1]);
    swap(pair.second[0], pair.second[1]);
    swap(v.x, v[i % 3]);
    swap(total, result[i]);
    flags[i] = v.y > 0;
    GroupMemoryBarrierWithGroupSync();
    result[i] = pair.first + pair.second[1] + v.z + float(flags[3 - i]);
}

struct Inner { float a; float2x2 m; }
struct Packed { float x; Inner inner[2]; float2 pairs[2]; half h[3]; int3x2 integers; row_major float2x3 rows; bool2 b; }
ConstantBuffer<Packed> packed;
RWStructuredBuffer<Packed> stored;
RWStructuredBuffer<float3x3> matrices;
[[vk::push_constant]] Inner pushed;
[shader("compute")] void layouts(uint i: SV_GroupIndex) {
    stored[i] = packed;
    matrices[i][1] = mul(matrices[0], packed.rows[i]);
    result[0] = packed.inner[i].m[1][i] + packed.pairs[i].y + packed.h[i] + stored[1].integers[i].y + pushed.m[0][1];
}

[shader("fragment")] float4 choices(float4 p: SV_Position) : SV_Target {
    Texture2D<float4> both[2] = { left, right };
    int chosen = p.x > 1 ? 0 : 1;
    for (int i = 0; i < int(p.y); i++) {
        switch (i) {
        case 0: chosen = 1;
        case 1: continue;
        case 2: if (p.z > 0) discard; break;
        default: return both[chosen].Sample(filter, p.zw);
        }
    }
    return both[chosen].Sample(filter, p.xy) + ddx(p.x);
}

// The threads that continue must run the step together with the others.
[shader("compute")] [numthreads(4, 1, 1)] void reconverging(uint i: SV_GroupIndex) {
    for (uint round = 0; round < 2; words[round++] = WaveActiveBallot(true).x) {
        if (i == round) continue;
        result[i] += 1;
    }
}

struct Empty {}
struct Holder { Empty nothing; float value; Empty more[2]; }
[noinline] Holder hold(Empty nothing, float value) { return { nothing, value, { nothing, nothing } }; }
[noinline] float[2] pairOf(float x) { return { x, -x }; }
[shader("compute")] void empties(uint i: SV_GroupIndex) {
    Empty nothing;
    result[0] = hold(nothing, result[1]).value + pairOf(result[2])[i];
}

// has glsl reconverging: if (hasRun)
// has hlsl reconverging: if (hasRun)
// has wgsl layouts: @binding(8) var<uniform> pushed
// has wgsl layouts: @binding(5) var<uniform> packed
