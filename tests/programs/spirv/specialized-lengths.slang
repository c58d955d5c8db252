// An array whose length is computed from a specialization constant.
// expect: 28
[SpecializationConstant] const uint pairs = 4;
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void computeMain() {
    float values[int(pairs) * 2];
    for (int i = 0; i < pairs * 2; i++) values[i] = i;
    float sum = 0;
    for (int i = 0; i < pairs * 2; i++) sum += values[i];
    result[0] = sum;
}
