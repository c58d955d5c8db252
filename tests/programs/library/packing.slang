// Small numbers packed into words, and back.
// targets: spirv hlsl glsl cuda cpp
RWStructuredBuffer<int> result;

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    int n = 0;
    // expect: 67305985 -2 32640 255 1006648320
    result[n++] = packUint4x8(uint4(1, 2, 3, 4));
    result[n++] = unpack_s8s32(pack_s8(int4(1, -2, 3, 4))).y;
    result[n++] = pack_clamp_s8(int4(-300, 300, 0, 0));
    result[n++] = packUnorm4x8(float4(2.0, -1.0, 0.0, 0.0));
    result[n++] = packHalf2x16(float2(1.0, 1.0));
    // expect: -1 -1 0 3
    result[n++] = int(unpackSnorm2x16ToFloat(packSnorm2x16(float2(0.0, -5.0))).y);
    result[n++] = int(unpackSnorm4x8ToFloat(0x80u).x);
    result[n++] = dot4add_i8packed(0xffffu, 0x0201u, 3);
    result[n++] = msad4(0x00000102u, uint2(0x05040302u, 0u), uint4(1)).x;
}
