// Generic code over the numeric interfaces, on scalars, vectors and tuples.
// targets: spirv hlsl glsl cuda cpp
RWStructuredBuffer<float> result;

T polynomial<T : IFloat>(T x) { return x * x - x.scale(0.5) + T(1.0); }
T lowBits<T : IInteger>(T x) { return x.shl(1) & T(7); }
float total<A : IArray<float>>(A values)
{
    float sum = 0;
    for (int i = 0; i < values.getCount(); i++) sum += values[i];
    return sum;
}

// expect: 4 8.5 4 6 6 3 1 255 2
[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    result[0] = polynomial(2.0);
    result[1] = polynomial(float2(2, 3)).y;
    result[2] = polynomial(float2x2(0, 0, 0, 2))[1][1];
    result[3] = lowBits(uint2(0, 7)).y;
    result[4] = total(float3(1, 2, 3));
    float pair[2] = { 1, 2 };
    result[5] = total(pair);
    result[6] = float(makeTuple(1, 2.0) < makeTuple(1, 3.0));
    result[7] = uint8_t.maxValue;
    result[8] = (float2x2(1, 1, 1, 1) + select(true, 1.0, 5.0))[0][1];
}
