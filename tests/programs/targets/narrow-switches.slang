// GLSL switches only on integers of 32 bits.
// targets: spirv glsl
RWStructuredBuffer<float> result;
enum Side : int8_t { Left = -1, Right = 1 }

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    int zero = int(result[0]);
    switch (Side(zero - 1)) {
    case Side.Left: result[0] = 5; break; // expect: 5
    case Side.Right: result[0] = 6; break;
    }
    switch (uint64_t(zero) + 0x100000002ull) {
    case 2: result[1] = 7; break;
    case 0x100000002ull: result[1] = 8; break; // expect: 8
    default: result[1] = 9;
    }
}
