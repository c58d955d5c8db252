// Mixed operands take the type that both convert to most cheaply.
// expect: 1 1 1 1 1 7 4 -3 2147483647 44
RWStructuredBuffer<int> result;

int isType<Wanted, T>(T value) { return T is Wanted ? 1 : 0; }

[numthreads(1, 1, 1)]
void computeMain() {
    uint8_t small = 250;
    uint count = 3;
    half scale = 2;
    result[0] = isType<int>(small + 1);
    result[1] = isType<uint>(count + -1);
    result[2] = isType<half>(scale * 2);
    result[3] = isType<float3>(half3(1) * 2.0);
    result[4] = isType<uint8_t>(small << count);
    result[5] = int((float2(1, 2) * 3 + 1).y);
    result[6] = true + 3;
    result[7] = -7 / 2;
    result[8] = int(-1u >> 1);
    small += 50;
    result[9] = small;
}
