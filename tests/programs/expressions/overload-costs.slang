// Which overload a call means, by slangc's costs.
// expect: 0.5 0.75 1 0 3 2 2 1 2 1 0 2
interface IBase { }
interface IDerived : IBase { }
struct Thing : IDerived { }
static const int preferred = 5;
RWStructuredBuffer<float> result;

T relu<T : IFloat>(T x) { return max(x, T(0)); }
int byValue(IBase x) { return 1; }
int byValue<T : IBase>(T x) { return 2; }
int nearest<T : IBase>(T x) { return 1; }
int nearest<T : IDerived>(T x) { return 2; }
[OverloadRank(preferred)] int ranked(float x) { return 1; }
[OverloadRank(2)] int ranked(double x) { return 2; }
int fromBool(int64_t x) { return 1; }
int fromBool(uint x) { return 2; }
int fromLiteral(uint8_t x) { return 1; }
int fromLiteral(float x) { return 2; }

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    float zero = result[0];
    half h = half(zero + 0.5);
    result[0] = clamp(h, 0, 1);
    result[1] = max(half2(h, 0.75h), -1).y;
    let v = relu(float3(zero + 1, -2, 3));
    for (int i = 0; i < 3; i++) result[2 + i] = v[i];
    IBase held = Thing();
    result[5] = byValue(held);
    result[6] = nearest(Thing());
    result[7] = ranked(1);
    result[8] = fromBool(true);
    result[9] = fromLiteral(-3);
    // A literal with no suffix is a float first.
    double wide = 0.1;
    result[10] = float((wide - double(zero + 0.1)) * 1e10l);
    result[11] = fromLiteral(300);
}
