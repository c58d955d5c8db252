// Functions that take derivatives themselves, so the checks reach the fourth order.
#include "checks.slangh"

// expect: 8.2823 6.6038 0
namespace pairsAsValues {
[Differentiable]
DifferentialPair<float> times(DifferentialPair<float> a, DifferentialPair<float> b) {
    return diffPair(a.p * b.p, a.d * b.p + a.p * b.d);
}
[Differentiable]
float f(float x, float y) {
    var p = diffPair(x, y);
    for (int i = 0; i < 2; i++) p = times(p, diffPair(y, p.p));
    updateDiff(p, p.d * x);
    return p.getPrimal() + p.getDifferential();
}
CHECK_SECOND_ORDER
}

// expect: 0.43063 2.0323 0
namespace sdfNormal {
struct Sphere : IDifferentiable { float3 center; float radius; int id; }
[Differentiable] float distanceTo(Sphere s, float3 p) { return length(p - s.center) - s.radius; }
[Differentiable]
float3 normalAt(Sphere s, float3 p) {
    var ds = diffPair(s);
    var dp = diffPair(p);
    bwd_diff(distanceTo)(ds, dp, 1.0);
    return normalize(dp.d) * ds.d.radius;
}
[Differentiable]
float f(float x, float y) {
    Sphere s = { float3(x, 0, y), y, 3 };
    float3 p = float3(2, y, 3);
    for (int i = 0; i < 2; i++) p += 0.3 * normalAt(s, p) * distanceTo(s, p);
    return p.x * p.y;
}
CHECK_SECOND_ORDER
}

// expect: 0.30686 1.1811 0
namespace newton {
[Differentiable] float g(float t, float a) { return t * t * t - a * sin(t) - 1.0; }
[Differentiable]
float f(float x, float y) {
    float t = y;
    [MaxIters(3)] for (int i = 0; i < 3; i++)
    { let r = fwd_diff(g)(diffPair(t, 1.0), diffPair(x)); t -= r.p / r.d; if (abs(r.p) < 1e-9) break; } return t * y;
}
CHECK_SECOND_ORDER
}

// expect: -8.2867 0.84224 0
namespace nestedOperators {
[Differentiable] float g(float t) { return sin(t * t); }
[Differentiable]
float f(float x, float y) { return fwd_diff(fwd_diff(g))(diffPair(diffPair(x, y), diffPair(1.0, 0.0))).d.d; }
CHECK_SECOND_ORDER
}

// expect: -7.4445 0.84224 0
namespace reverseOfForwardOperator {
[Differentiable] float g(float t) { return sin(t * t); }
[Differentiable]
float f(float x, float y) {
    var p = diffPair(diffPair(x, y));
    bwd_diff(fwd_diff(g))(p, diffPair(0.0, 1.0));
    return p.d.p + p.d.d;
}
CHECK_SECOND_ORDER
}

// expect: -8.2867 0.84224 0
namespace forwardOfReverseOperator {
[Differentiable] float g(float t) { return sin(t * t); }
[Differentiable]
float f(float x, float y) {
    var p = diffPair(diffPair(x, 0.0), diffPair(y, 0.0));
    fwd_diff(bwd_diff(g))(p, diffPair(1.0, 0.0));
    return p.d.d;
}
CHECK_SECOND_ORDER
}

// expect: -7.1918 2.0775 0
namespace reverseOfReverseOperator {
[Differentiable] float g(float t) { return sin(t * t); }
[Differentiable]
float f(float x, float y) {
    var p = diffPair(diffPair(x, 0.0), diffPair(0.0, y));
    var seed = diffPair(1.0);
    bwd_diff(bwd_diff(g))(p, seed);
    return p.d.p + seed.d;
}
CHECK_SECOND_ORDER
}

// expect: 0.10598 0.070426 0
namespace derivativeOfBuiltin {
[Differentiable]
float f(float x, float y) {
    return fwd_diff(sin)(diffPair(x, y)).d * fwd_diff(normalize)(diffPair(float2(x, y), float2(1, 0))).d.y;
}
CHECK_SECOND_ORDER
}

// expect: 5.07 14.248 0
namespace derivativeOfMethod {
struct Spring : IDifferentiable { float k; [Differentiable] float energy(float s) { return k * s * s * s; } }
[Differentiable]
float f(float x, float y) {
    Spring s = { x };
    return fwd_diff(Spring.energy)(diffPair(s, Spring.Differential(y)), diffPair(y, 1.0)).d;
}
CHECK_SECOND_ORDER
}

// expect: 1.0879 -0.33357 0
namespace differentialAsValue {
struct P : IDifferentiable { float a; int n; float2 b; }
[Differentiable] float energy(P p) { return p.a * p.a * p.b.x * p.n + sin(p.b.y); }
[Differentiable]
P descend(P p, float rate) {
    var d = diffPair(p);
    bwd_diff(energy)(d, 1.0);
    p.a -= rate * d.d.a;
    p.b -= rate * d.d.b;
    return p;
}
[Differentiable]
float f(float x, float y) {
    P p = { x, 2, float2(y, x) };
    for (int i = 0; i < 2; i++) p = descend(p, 0.1 * y);
    return energy(p);
}
CHECK_SECOND_ORDER
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain() {
    pairsAsValues::check();
    sdfNormal::check();
    newton::check();
    nestedOperators::check();
    reverseOfForwardOperator::check();
    forwardOfReverseOperator::check();
    reverseOfReverseOperator::check();
    derivativeOfBuiltin::check();
    derivativeOfMethod::check();
    differentialAsValue::check();
}
