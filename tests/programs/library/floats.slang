// Functions that depend on the representation of a float.
// targets: spirv glsl cuda cpp
RWStructuredBuffer<float> result;

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    int n = 0;
    int power;
    // expect: -0.75 4 0 0 0.5 -1073
    result[n++] = frexp(-12.0, power);
    result[n++] = power;
    result[n++] = frexp(0.0, power);
    result[n++] = power;
    result[n++] = float(frexp(asdouble(1u, 0u), power));
    result[n++] = power;
    // expect: 24 -3 -0.25 -2
    result[n++] = ldexp(3.0, 3);
    result[n++] = copysign(3.0, asfloat(0x80000000u));
    float whole;
    result[n++] = modf(-2.25, whole);
    result[n++] = whole;
    // expect: 1 -1 1
    result[n++] = asint(nextafter(1.0, 2.0)) - asint(1.0);
    result[n++] = asint(nextafter(-1.0, 0.0)) - asint(-1.0);
    result[n++] = asint(nextafter(0.0, 1.0));
    // expect: 3.140625 448 0.001953125 1 -1.25
    result[n++] = float(BFloat16(3.14159));
    result[n++] = float(FloatE4M3(1000.0));
    result[n++] = float(FloatE4M3(0.002));
    result[n++] = float(isinf(float(FloatE5M2(1e6))));
    result[n++] = floatCast<float>(FloatE5M2(-1.3));
}
