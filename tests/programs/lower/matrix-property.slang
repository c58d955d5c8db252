// A swizzle of a matrix property reads and writes it once.
// expect: 1 1 3 2 3 4 5
RWStructuredBuffer<float> result;
static float gets = 0;
static float sets = 0;
struct Frame {
    float2x2 stored;
    property float2x2 axes { get { gets++; return stored; } set { sets++; stored = newValue; } }
}

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    Frame frame = {};
    frame.axes._m11_m10 = float2(3, 4);
    result[0] = gets;
    result[1] = sets;
    frame.axes._m01 += 5;
    result[2] = gets;
    result[3] = sets;
    result[4] = frame.stored[1][1];
    result[5] = frame.stored[1][0];
    result[6] = frame.stored[0][1];
}
