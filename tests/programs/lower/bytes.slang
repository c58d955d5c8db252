// Bit casts see values in natural layout.
RWStructuredBuffer<int> result;
static int count = 0;
void put(int value) { result[count++] = value; }

struct Mixed { uint16_t small; float real; uint2 wide; }

[numthreads(1, 1, 1)]
void computeMain() {
    Mixed mixed = { uint16_t(5 + count), 1.0, uint2(6, 7) };
    int4 words = reinterpret<int4>(mixed);
    put(words.x); put(words.y); put(words.w);  // expect: 5 1065353216 7
    put(int(bit_cast<Mixed>(words).wide.x));  // expect: 6
    put(sizeof(Mixed)); put(alignof(Mixed));  // expect: 16 4
    put(sizeof(Mixed, Std430DataLayout)); put(alignof(Mixed, Std430DataLayout));  // expect: 16 8
    put(int(float2(bit_cast<vector<BFloat16, 2>>(0x40403f80u)).y));  // expect: 3
}
