// Questions about a generic's type argument.
// expect: 1 33 35 4 40 16 0 1 0 8 0
RWStructuredBuffer<int> result;
struct Padded { int wide; int16_t narrow; }

int traits<T>() {
    return int(__isFloat<T>()) + 2 * int(__isHalf<T>()) + 4 * int(__isInt<T>() && __isSignedInt<T>()) +
           8 * int(__isUnsignedInt<T>()) + 16 * int(__isBool<T>()) + 32 * int(__isVector<T>());
}

[numthreads(1, 1, 1)]
void computeMain()
{
    result[0] = traits<double>();
    result[1] = traits<float3>();
    result[2] = traits<half2>();
    result[3] = traits<int>();
    result[4] = traits<uint4>();
    result[5] = traits<bool>();
    result[6] = traits<Padded>();
    result[7] = int(__type_equals<int, int32_t>());
    result[8] = int(__type_equals(1, 1.0));
    result[9] = __naturalStrideOf<Padded>();
    result[10] = __default<Padded>().wide;
}
