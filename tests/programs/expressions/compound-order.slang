// `a op= b` is `a = a op b`, with a warning where slangc, which converts `b` first, can compute something else.
// expect: 7 2147483644 1 6 -4 0 9 -3
RWStructuredBuffer<float> result;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    int zero = int(result[0]);
    uint two = zero + 2;
    int a = zero + 3, b = zero - 7, c = zero - 7;
    a *= 2.5; // warning L6210
    b /= two; // warning L6210
    c %= 2 * two; // warning L6210
    result[0] = a;
    result[1] = b;
    result[2] = c;
    result[3] = unwarned(zero + 3);
    int16_t narrow = int16_t(zero - 8);
    narrow /= 2;
    result[4] = narrow;
    bool flag = zero == 0;
    flag &= two; // warning L6210
    result[5] = flag;
    uint count = two;
    count += 7;
    result[6] = count;
    int wrapped = zero - 5;
    wrapped += two;
    result[7] = wrapped;
}

int unwarned(int n) { return n *= 2.0; }
