// Operations that slangc accepts and then gets wrong for SPIR-V, by the types of each instance.
// check-targets: spirv
enum Flags { None, Fast }
RWStructuredBuffer<int> numbers;
RWStructuredBuffer<double> reals;

T wave<T : __BuiltinFloatingPointType>(T x) {
    return sin(x); // warning L6213
}
T calm<T : __BuiltinFloatingPointType>(T x) { return cos(x); }

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    int n = numbers[0];
    uint u = n;
    reals[0] = wave(reals[1]) + calm(float(n)) + sqrt(reals[2]);
    numbers[1] = mad(n, n, n); // warning L6213
    numbers[2] = abs(u); // warning L6214
    numbers[3] = abs(n) + int(mad(float(n), 2.0, 1.0));
    if (!(Flags(n) & Flags.Fast)) numbers[4] = 1; // warning L6213
    if (!n && !bool(Flags(n))) numbers[5] = 1;
    numbers[9] = countbits(int16_t(n)); // warning L6214
    numbers[10] = (n > 0) < (u > 1); // warning L6213
    numbers[11] = ~true; // warning L6214
    numbers[13] = int3(n).not().x; // warning L6213
    numbers[12] = ~(n > 0);
    float2x2 m = n;
    numbers[6] = all(m == 1); // warning L6212
    numbers[7] = all(m == float2x2(1));
    numbers[8] = int16_t2x2(m)[0][1]; // warning L6213
}
