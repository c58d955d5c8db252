// Counting, finding and moving bits, in every width.
// targets: spirv hlsl glsl cuda cpp
RWStructuredBuffer<int> result;

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    int n = 0;
    // expect: 8 3 64 33
    result[n++] = countbits(int8_t(-1));
    result[n++] = countbits(uint2(7, 1)).x;
    result[n++] = countbits(int64_t(-1));
    result[n++] = countbits(0x1ffffffffull);
    // expect: 40 -1 3 40 -1 2 6
    result[n++] = firstbitlow(1ull << 40);
    result[n++] = firstbitlow(0ull);
    result[n++] = firstbitlow(uint16_t(24));
    result[n++] = firstbithigh((1ull << 40) + 1);
    result[n++] = firstbithigh(-1);
    result[n++] = firstbithigh(-8);
    result[n++] = firstbithigh(int8_t(-128));
    // expect: 128 1 2
    result[n++] = reversebits(uint8_t(1));
    result[n++] = reversebits(0x80000000u);
    result[n++] = int(reversebits(1ull << 62));
    // expect: -2 14 3855 -1
    result[n++] = bitfieldExtract(0xe0, 4, 4);
    result[n++] = bitfieldExtract(0xe0u, 4, 4);
    result[n++] = bitfieldInsert(0xfffu, 0u, 4, 4);
    result[n++] = bitfieldInsert(0u, 0xffffffffu, 0, 32);
}
