// Precisions, shapes and built-in functions.
#include "checks.slangh"

// expect: 2.6816 -1 0
namespace genericArithmetic {
[Differentiable]
T horner<T : IFloat, let N : int>(T c[N], T t) {
    T s = T(0.0);
    [ForceUnroll] for (int i = 0; i < N; i++)
        s = s * t + c[i];
    return -s / t;
}
[Differentiable]
float f(float x, float y) {
    float c[3] = { x, y, 2.0 };
    float2 d[2] = { float2(x, 1), float2(y, x) };
    return horner(c, x) + horner(d, float2(y, x)).y;
}
CHECK_SECOND_ORDER
}

// expect: 1.6127 5.7195 0
namespace mixedPrecision {
[Differentiable] double precise(double v, float k) { return sqrt(v * v + k); }
[Differentiable]
float f(float x, float y) {
    double2 d = double2(x, y);
    double2x2 m = double2x2(d, d.yx);
    return float(precise(mul(m, d).x, y) * d.y);
}
CHECK_SECOND_ORDER
}

// expect: 0.35479 5.0515 0
namespace doublesEverywhere {
[Differentiable]
double3 g(double3 v, double k) {
    return normalize(cross(v, v.zxy + k)) * length(v) + clamp(v, 0.0, k) + abs(v) / sqrt(k) + lerp(v, v * v, k);
}
[Differentiable] float f(float x, float y) { return float(g(double3(x, y, 2), y * 1.1).y); }
CHECK_SECOND_ORDER
}

// expect: 2.4839 1.2617 0
namespace halves {
[Differentiable] half2 squash(half2 v, half k) { return tanh(v) * k; }
[Differentiable]
float f(float x, float y) { half2 h = half2(half(x), half(y)); h = squash(h, half(y)); return float(h.x + h.y) * x; }
CHECK_MODES
}

// expect: 22.075 112.04 0
namespace matrixParts {
[Differentiable] float f(float x, float y) {
    float3x3 m = float3x3(x, y, 1, 2, x * y, y, 0.5, x, 3);
    m._m00_m11 = m._m12_m21 * y;
    m[1].zx = m[0].xy * m._11;
    float2x2 corner = (float2x2)m;
    float2x3 wide = float2x3(m[0], m[2]);
    return determinant(m) + mul(mul(corner, wide), m[1]).y + float4(corner).z;
}
CHECK_SECOND_ORDER
}

// expect: 3.1543 1.9102 0
namespace matrixLayouts {
struct Frame : IDifferentiable { row_major float2x3 a; column_major float3x2 b; }
[Differentiable]
float f(float x, float y) {
    Frame fr = { float2x3(x, y, 1, 2, x, y), float3x2(y, x, 1, x, 2, y) };
    let m = mul(fr.a, fr.b);
    return m[0][1] * m[1][1] / (1.0 + abs(m))[0][0];
}
CHECK_SECOND_ORDER
}

// expect: 0.85116 0.31039 0
namespace vectorWithDynamicWrites {
[Differentiable]
float f(float x, float y) {
    float4 v = float4(x, y, x, 1);
    float2x3 m = float2x3(v.xyz, v.wzy);
    for (int i = 0; i < 5; i++)
    { v[i % 4] *= m[i % 2][i % 3]; m[(i + 1) % 2][i % 3] += sin(v[(i + 2) % 4]); v.xy = v.yx; }
    return dot(v, v) * 0.1;
}
CHECK_SECOND_ORDER
}

// expect: -2.7194 0.29224 0
namespace quaternion {
[Differentiable]
float3x3 rotation(float4 q) {
    q = normalize(q);
    float r = q.x, a = q.y, b = q.z, c = q.w;
    return float3x3(1 - 2 * (b * b + c * c), 2 * (a * b - r * c), 2 * (a * c + r * b), 2 * (a * b + r * c),
                    1 - 2 * (a * a + c * c), 2 * (b * c - r * a), 2 * (a * c - r * b), 2 * (b * c + r * a),
                    1 - 2 * (a * a + b * b));
}
[Differentiable]
float f(float x, float y) {
    float3x3 s = (float3x3)0;
    s[0][0] = x;
    s[1][1] = y;
    s[2][2] = 1;
    let m = mul(rotation(float4(x, y, 0.3, 0.2)), s);
    let c = mul(m, transpose(m));
    float4x4 big = float4x4(float4(c[0], 0), float4(c[1], 0), float4(c[2], 0), float4(0, 0, 0, 1));
    return mul(big, float4(x, y, 1, 1)).y / determinant((float2x2)c);
}
CHECK_SECOND_ORDER
}

// expect: 8.302 4.132 0
namespace perceptron {
struct Layer<let In : int, let Out : int> : IDifferentiable {
    float weights[Out][In];
    float bias[Out];
    [Differentiable]
    float[Out] forward(float v[In]) {
        float r[Out] = bias;
        [MaxIters(Out)] for (int o = 0; o < Out; o++) [ForceUnroll]
            for (int i = 0; i < In; i++) r[o] += weights[o][i] * v[i];
        return r;
    }
}
[Differentiable]
float[N] leaky<let N : int>(float v[N]) {
    [MaxIters(N)] for (int i = 0; i < N; i++)
        v[i] = v[i] > 0.0 ? v[i] : 0.1 * v[i];
    return v;
}
[Differentiable]
float f(float x, float y) {
    Layer<2, 3> a = { { { x, -y }, { y, 1 }, { 0.5, x } }, { 0, x, y } };
    Layer<3, 1> b = { { { y, x, 2 } }, { 1 } };
    return b.forward(leaky(a.forward({ x, y })))[0];
}
CHECK_SECOND_ORDER
}

// expect: 3.4656 6.2779 0
namespace builtinsMixed {
[Differentiable] float f(float x, float y) {
    float3 v = float3(x, y, 0.4), n = normalize(float3(y, 1, x));
    return refract(normalize(v), -n, x).x + rcp(y) + mad(x, y, x) + radians(x) * degrees(y) * 0.1 + lit(x, y, x).z +
           dst(float4(v, 1), float4(n, y)).y + distance(v, n) + fmod(y * 4.0, 3.0) + copysign(x, -y) + asinh(x) +
           saturate(v).x;
}
CHECK_SECOND_ORDER
}

// expect: -1.5507 6.3602 0
namespace builtinPair {
[Differentiable]
float f(float x, float y) {
    float whole;
    let part = modf(x * y * 3.0, whole);
    return part * smoothstep(x, y + 1.0, y) + ldexp(x, y) + fmod(3.1 * y, x) +
           faceforward(float2(x, y), float2(1, 1), float2(1, 1)).x + max3(x, y, x * y) + exp10(x) * 0.1;
}
CHECK_SECOND_ORDER
}

// expect: 2.9 -0.59 0
namespace powerOfNegative {
[Differentiable] float f(float x, float y) { return pow(-x, 2.0) * y + pow(x - y, 3.0); }
CHECK_SECOND_ORDER
}

// expect: 2.366 1.274 0
namespace reinterpreted {
struct Labelled : IDifferentiable { float a; uint label; float b[2]; }
[Differentiable] float f(float x, float y) {
    let s = reinterpret<Labelled>(float4(x, 0, y, x * y));
    return asfloat(s.a) * bit_cast<float2>(s.b).y * reinterpret<float[4]>(float2x2(x, y, 1, 2))[1];
}
CHECK_SECOND_ORDER
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain() {
    genericArithmetic::check();
    mixedPrecision::check();
    doublesEverywhere::check();
    halves::check();
    matrixParts::check();
    matrixLayouts::check();
    vectorWithDynamicWrites::check();
    quaternion::check();
    perceptron::check();
    builtinsMixed::check();
    builtinPair::check();
    powerOfNegative::check();
    reinterpreted::check();
}
