// Accessors, constructors, operators, extensions and written differentials.
#include "checks.slangh"

// expect: 0.64277 0.66976 0
namespace subscripts {
struct Grid : IDifferentiable {
    float cells[6];
    __subscript(int row, int column) -> float {
        [Differentiable] get { return cells[row * 3 + column]; }
        [Differentiable] set { cells[row * 3 + column] = newValue * newValue; }
    }
    __subscript(float at) -> float { [Differentiable] get { return lerp(cells[0], cells[4], at); } }
}
[Differentiable] void bump(inout float v, float by) { v = v * by + 1.0; }
[Differentiable] float f(float x, float y) {
    Grid g = {};
    for (int i = 0; i < 2; i++) g[i, i] = x + i * y;
    g[1, 1] *= y;
    bump(g[0, 0], x);
    return g[x] * 0.01;
}
CHECK_SECOND_ORDER
}

// expect: 3.0671 -0.45678 0
namespace propertyParts {
struct Ray : IDifferentiable {
    float3 raw;
    property direction : float3 {
        [Differentiable] get { return normalize(raw); } [Differentiable]
        set { raw = newValue * 2.0; }
    }
}
[Differentiable]
float f(float x, float y) {
    Ray r = { float3(x, y, 1) };
    r.direction.x = y;
    r.direction.zy += x;
    r.direction.y *= x;
    return dot(r.raw, float3(1, 2, 3));
}
CHECK_SECOND_ORDER
}

// expect: 1.7524 0.94361 0
namespace refAccessor {
struct Pair : IDifferentiable { float v[2]; __subscript(int i) -> float { [Differentiable] ref { return v[i]; } } }
[Differentiable]
float f(float x, float y) { Pair p = { { x, y } }; p[0] *= p[1]; p[1] = sin(p[0]); return p[0] * p[1]; }
CHECK_SECOND_ORDER
}

// expect: -1.0103 -0.74195 0
namespace constructors {
struct Rotor : IDifferentiable {
    float c;
    float s;
    float gain = 2.0;
    int turns;
    [Differentiable] __init(float angle) { c = cos(angle); s = sin(angle); turns = 1; }
    [Differentiable]
    __init(Rotor a, Rotor b) {
        this = Rotor(atan2(a.s, a.c));
        c = c * b.c - a.s * b.s;
        if (c > 5.0) return;
        gain *= a.s;
    }
}
[Differentiable]
float f(float x, float y) { Rotor r = Rotor(Rotor(x), Rotor(y)); Rotor q = { x * y }; return r.c * r.gain + q.s; }
CHECK_SECOND_ORDER
}

// expect: 4.732 2.548 0
namespace implicitConversion {
struct Meters : IDifferentiable { float v; [Differentiable] __implicit_conversion(10) __init(float a) { v = a * a; } }
[Differentiable] float twice(Meters m) { return 2.0 * m.v; }
[Differentiable] float f(float x, float y) { return twice(x * y); }
CHECK_SECOND_ORDER
}

// expect: 0.52397 0.074703 0
namespace operators {
struct Complex : IDifferentiable { float re; float im; }
[Differentiable]
Complex operator*(Complex a, Complex b) { return { a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re }; }
[Differentiable] Complex operator+(Complex a, Complex b) { return { a.re + b.re, a.im + b.im }; }
[Differentiable] Complex operator-(Complex a) { return { -a.re, -a.im }; }
[Differentiable] void operator*=(inout Complex a, Complex b) { a = a * b; }
[Differentiable]
float f(float x, float y) {
    Complex c = { x * 0.5, y * 0.25 };
    Complex z = c;
    for (int i = 0; i < 2; i++)
    { z *= z; z = -z + c; } return z.re + z.im;
}
CHECK_SECOND_ORDER
}

// expect: 2.0992 1.5071 0
namespace retroactive {
struct Plain { float2 v; uint id; }
extension Plain : IDifferentiable {}
extension Plain { [Differentiable] float area() { return v.x * v.y; } }
extension float {
    [Differentiable] float cubed() { return this * this * this; } [Differentiable] [mutating]
    void halve() { this *= 0.5; }
}
[Differentiable] float f(float x, float y) { Plain p = { float2(x, y), 1 }; y.halve(); return p.area().cubed() * y; }
CHECK_SECOND_ORDER
}

// expect: 7.8218 3.4134 0
namespace writtenDifferential {
struct Slope : IDifferentiable { float2 packed; float spare; }
struct Point : IDifferentiable {
    typealias Differential = Slope;
    int id;
    [DerivativeMember(Slope.spare)] float weight;
    [DerivativeMember(Slope.packed)] float2 at;
    [Differentiable] static Slope dzero() { return { float2(0), 0 }; }
    [Differentiable] static Slope dadd(Slope a, Slope b) { return { a.packed + b.packed, a.spare + b.spare }; }
}
[Differentiable] Point move(Point p, float t) { p.at += p.weight * sin(p.at.yx * t); p.weight *= t; return p; }
[Differentiable]
float f(float x, float y) {
    Point ps[2] = { { 1, x, float2(x, y) }, { 2, y, float2(y) } };
    for (int i = 0; i < 3; i++)
        ps[i % 2] = move(ps[(i + 1) % 2], x);
    return ps[0].at.x * ps[1].weight;
}
CHECK_SECOND_ORDER
}

// expect: 8.76 7.28 0
namespace zeroAndAdd {
[Differentiable]
T.Differential doubled<T : IDifferentiable>(T.Differential d) { return T.dadd(T.dadd(d, T.dzero()), d); }
struct S : IDifferentiable { float a; float2 b[2]; int n; }
[Differentiable]
float f(float x, float y) {
    S.Differential d = S.dzero();
    d.a = x * y;
    d.b[1].y = y;
    let e = doubled<S>(d);
    return e.a * e.b[1].y + doubled<float>(x);
}
CHECK_SECOND_ORDER
}

// expect: 15.187 4.2987 0
namespace staticConstAndDefaults {
struct Settings : IDifferentiable { float gain = 2.0; no_diff float bias = 0.25; static const float scale = 3.0; }
[Differentiable]
float run(Settings s, float v, float power = 2.0) { return s.gain * pow(v, power) * Settings.scale + s.bias; }
[Differentiable] float f(float x, float y) { Settings s = {}; s.gain *= y; return run(s, x) + run(Settings(x), y, x); }
CHECK_SECOND_ORDER
}

// expect: 6.877 3.703 0
namespace noDiffThis {
struct Scale : IDifferentiable {
    float k;
    [Differentiable] [NoDiffThis] float apply(float v) { return k * v; }
    [Differentiable] [NoDiffThis] [mutating] void count(inout float v) { k += 1.0; v *= k; }
}
[Differentiable] float f(float x, float y) { Scale s = { detach(y) }; s.count(x); return s.apply(x) * y; }
CHECK_MODES
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain() {
    subscripts::check();
    propertyParts::check();
    refAccessor::check();
    constructors::check();
    implicitConversion::check();
    operators::check();
    retroactive::check();
    writtenDifferential::check();
    zeroAndAdd::check();
    staticConstAndDefaults::check();
    noDiffThis::check();
}
