// An enum of any underlying type indexes an array, a vector or a matrix.
// expect: 20 2 4 7
RWStructuredBuffer<float> result;
enum class Lane : uint8_t { Low, High };
enum Wide : int64_t { First, Second };

[shader("compute")] [numthreads(1, 1, 1)] void computeMain() {
    float costs[2] = { 10, 20 };
    result[0] = costs[Lane.High];
    result[1] = float2(1, 2)[Wide.Second];
    result[2] = float2x2(1, 2, 3, 4)[Lane.High][Wide.Second];
    costs[Lane.Low] = 7;
    result[3] = costs[0];
}
