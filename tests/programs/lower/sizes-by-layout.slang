// Only std140 and C count the padding at the end. A matrix is measured as an array of its rows.
RWStructuredBuffer<int> result;
struct Tail { double wide; uint16_t narrow; }

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    result[0] = sizeof(Tail, Std140DataLayout); // expect: 16
    result[1] = sizeof(Tail, Std430DataLayout); // expect: 10
    result[2] = sizeof(Tail, CDataLayout); // expect: 16
    result[3] = sizeof(int[2], Std140DataLayout); // expect: 32
    result[4] = sizeof(float2x3, Std430DataLayout); // expect: 28
    result[5] = sizeof(bool, ScalarDataLayout); // expect: 1
}
