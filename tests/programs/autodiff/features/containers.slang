// Tuples, optionals, packs and generic structs.
#include "checks.slangh"

// expect: 3.9143 -4.2218 0
namespace tuples {
[Differentiable] Tuple<float, float2> polar(float r, float a) { return makeTuple(r * r, float2(cos(a), sin(a))); }
[Differentiable] float f(float x, float y) {
    var t = polar(x, y);
    for (int i = 0; i < 2; i++) t = polar(t._1.x + t._0, t._0 * y);
    t._0 *= t._1.y;
    let swapped = t._1_0;
    return swapped._1 + swapped._0.x;
}
CHECK_SECOND_ORDER
}

// expect: 3.666 1.974 0
namespace tupleSwizzleStore {
[Differentiable]
float f(float x, float y) { var t = makeTuple(x, y, x * y); t._0_2 = t._2_1; return t._0 * t._0 + t._2 * x; }
CHECK_SECOND_ORDER
}

// expect: -1.1831 2.1754 0
namespace optionals {
struct Hit : IDifferentiable { float t; int id; }
[Differentiable]
Optional<Hit> trace(float origin, float radius, int id) {
    if (origin > radius) return none;
    return Hit(sqrt(radius * radius - origin * origin), id);
}
[Differentiable] float f(float x, float y) {
    Optional<Hit> best = none;
    for (int i = 0; i < 4; i++) {
        if (let hit = trace(x, y * 0.4 * i, i)) { if (!best.hasValue || hit.t < best.value.t) best = hit; }
    }
    return best.hasValue ? best.value.t * y : 0.0;
}
CHECK_SECOND_ORDER
}

// expect: 4.4758 2.4843 0
namespace optionalParameter {
[Differentiable]
float scaled(float v, Optional<float> k = none) { if (k == none) return v * v; return v * k.value * k.value; }
[Differentiable] void keep(inout Optional<float> slot, float v) { slot = slot.hasValue ? slot.value * v : v; }
[Differentiable]
float f(float x, float y) { Optional<float> s = none; keep(s, x); keep(s, y); return scaled(x) + scaled(y, s); }
CHECK_SECOND_ORDER
}

// expect: 2.716 2.574 0
namespace variadics {
[Differentiable]
void addTo<T : __BuiltinFloatingPointType>(inout float sum, T v) { sum = sum * 0.5 + __realCast<float>(v * v); }
[Differentiable]
float total<each T : __BuiltinFloatingPointType>(expand each T values) {
    float sum = 0;
    expand addTo(sum, each values);
    return sum;
}
[Differentiable] float f(float x, float y) { return total(x, double(y), x * y) + total(); }
CHECK_SECOND_ORDER
}

// expect: 3.2207 0.46937 0
namespace variadicInterfaces {
interface ITerm : IDifferentiable { [Differentiable] float at(float t); }
struct Power : ITerm { float k; [Differentiable] float at(float t) { return k * t * t; } }
struct Wave : ITerm { float k; int n; [Differentiable] float at(float t) { return sin(k * t * n); } }
[Differentiable] void step(inout float t, ITerm term) { t = term.at(t); }
[Differentiable] float compose<each T : ITerm>(float t, expand each T terms) { expand step(t, each terms); return t; }
[Differentiable] float f(float x, float y) { return compose(x, Power(y), Wave(x, 2), Power(x)); }
CHECK_SECOND_ORDER
}

// expect: 2.4003 0.43082 0
namespace variadicStruct {
interface ITerm : IDifferentiable { [Differentiable] float at(float t); }
struct Power : ITerm { float k; [Differentiable] float at(float t) { return k * t * t; } }
struct Wave : ITerm { float k; int n; [Differentiable] float at(float t) { return sin(k * t * n); } }
[Differentiable] void step<T : ITerm>(inout float t, T term) { t = term.at(t); }
struct Sequence<each T : ITerm> : ITerm {
    Tuple<expand each T> terms;
    [Differentiable]
    float at(float t) { expand step(t, each terms); return t; }
}
[Differentiable]
float f(float x, float y) { Sequence<Power, Wave> s = { makeTuple(Power(y), Wave(x, 2)) }; return s.at(x); }
CHECK_SECOND_ORDER
}

// expect: 3.38 3.64 0
namespace genericStructs {
struct Box<T : IDifferentiable, U> : IDifferentiable { T inner; U label; }
[Differentiable] void swap<T : IDifferentiable>(inout T a, inout T b) { let t = a; a = b; b = t; }
[Differentiable] float f(float x, float y) {
    Box<Box<float2, int>, bool> a = { { float2(x, y), 1 }, true };
    Box<Box<float2, int>, bool> b = { { float2(x * y, 2), 2 }, false };
    swap(a, b);
    return a.inner.inner.x * b.inner.inner.y * a.inner.label;
}
CHECK_SECOND_ORDER
}

// expect: 1.82 0.49 0
namespace genericDifferentialOfWrapper {
struct Wrap<T : IDifferentiable> : IDifferentiable { T v; int tag; Optional<T> spare; }
[Differentiable]
Wrap<T> wrap<T : IDifferentiable>(T v, bool both) {
    Wrap<T> w;
    w.v = v;
    w.tag = 1;
    w.spare = none;
    if (both)
        w.spare = v;
    return w;
}
[Differentiable]
float f(float x, float y) {
    let w = wrap(wrap(makeTuple(x, y * x), true), y > 1.0);
    return w.spare.value.spare.value._1 * w.v.v._0;
}
CHECK_SECOND_ORDER
}

// expect: 0.99969 -1.2649 0
namespace arraysOfArrays {
[Differentiable]
float[2][3] fill(float a, float b) {
    float[2][3] g;
    for (int i = 0; i < 3; i++) for (int j = 0; j < 2; j++)
        g[i][j] = sin(a * i + b * j);
    return g;
}
[Differentiable]
float sum(float values[]) {
    float s = 0;
    [MaxIters(2)] for (int i = 0; i < values.getCount(); i++)
        s += values[i] * values[0];
    return s;
}
[Differentiable] float f(float x, float y) { var g = fill(x, y); g[0] = g[2]; return sum(g[0]) * sum(g[int(y)]); }
CHECK_SECOND_ORDER
}

// expect: 2.4843 0.8918 0
namespace selectOfAggregates {
struct S : IDifferentiable { float a[2]; int n; }
[Differentiable]
float f(float x, float y) {
    S p = { { x, y }, 1 };
    S q = { { x * y, 2 }, 0 };
    let r = select(x < y, q, p);
    let t = x > y ? q : p;
    return r.a[r.n] * t.a[t.n] * select(float2(x, y) > 1.0, float2(x * x), float2(y)).y;
}
CHECK_SECOND_ORDER
}

// expect: 48.229 19.477 0
namespace emptyDifferential {
struct Tag : IDifferentiable { int id; }
struct Nothing : IDifferentiable {}
[Differentiable] float use(Tag t, Nothing n, inout Tag u, float v) { u.id += t.id; return v * v * u.id; }
[Differentiable]
float f(float x, float y) {
    Tag t = { 1 };
    Nothing n = {};
    for (int i = 0; i < 2; i++) x = use(t, n, t, x) * y;
    return x;
}
CHECK_SECOND_ORDER
}

// expect: 10.92 2.94 0
namespace enumFieldAndBits {
enum Kind : uint { A, B }
struct Mixed : IDifferentiable { Kind kind; uint low : 4; float v; uint high : 8; bool flag; float2 w; }
[Differentiable] Mixed bump(Mixed m) { m.low += 1; m.v *= m.w.y * m.low; m.w = m.w.yx; return m; }
[Differentiable]
float f(float x, float y) {
    Mixed m;
    m.kind = Kind.B;
    m.low = 1;
    m.high = 2;
    m.flag = true;
    m.v = x;
    m.w = float2(x, y);
    return bump(bump(m)).v;
}
CHECK_SECOND_ORDER
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain() {
    tuples::check();
    tupleSwizzleStore::check();
    optionals::check();
    optionalParameter::check();
    variadics::check();
    variadicInterfaces::check();
    variadicStruct::check();
    genericStructs::check();
    genericDifferentialOfWrapper::check();
    arraysOfArrays::check();
    selectOfAggregates::check();
    emptyDifferential::check();
    enumFieldAndBits::check();
}
