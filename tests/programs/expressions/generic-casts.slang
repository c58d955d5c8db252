// A generic number is made by the constructors that its constraint has.
// expect: 2 2.5 -1 1 2
RWStructuredBuffer<float> result;

T anyNumber<T : __BuiltinArithmeticType>(float x) { return T(x); }
T real<T : __BuiltinFloatingPointType>(float x) { return T(x); }
T fromUnsigned<T : __BuiltinFloatingPointType>(uint x) { return T(x); }
T tenth<T : __BuiltinFloatingPointType>() { return T(0.1l); }
int2 whole<T : __BuiltinFloatingPointType>(vector<T, 2> v) { return int2(v); }

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    float x = result[0] + 2.5;
    result[0] = anyNumber<float>(x);
    result[1] = real<float>(x);
    result[2] = fromUnsigned<float>(1u - uint(x));
    result[3] = tenth<double>() == double(0.1);
    result[4] = whole(float2(x)).y;
}
