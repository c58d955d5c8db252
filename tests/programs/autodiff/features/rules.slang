// Written rules, substitutes and differentiable pointers.
#include "checks.slangh"

// expect: 9.6888 5.217 0
namespace accessorRules {
struct Cell : IDifferentiable {
    float raw;
    property float value { [Differentiable] get { return raw * raw; } }
    __subscript(int i) -> float { [ForwardDerivative(forward)] [BackwardDerivative(backward)] get { return raw * i; } }
    static DifferentialPair<float> forward(DifferentialPair<Cell> c, int i) {
        return diffPair(c.p.raw * i, c.d.raw * i);
    }
    static void backward(inout DifferentialPair<Cell> c, int i, float d) {
        c = diffPair(c.p, Cell.Differential(d * i));
    }
}
[Differentiable] float f(float x, float y) { Cell c = { x * y }; return c[3] * c.value; }
CHECK_FIRST_ORDER
}

// expect: 3.4711 1.869 0
namespace rulesFromOutside {
namespace maths {
float softplus(float v) { return log(1.0 + exp(v)); }
struct Curve { float k; float at(float t) { return k * t * t; } }
}
[ForwardDerivativeOf(maths.softplus)] [Differentiable]
DifferentialPair<float> forward(DifferentialPair<float> v) {
    return diffPair(maths.softplus(v.p), v.d / (1.0 + exp(-v.p)));
}
[BackwardDerivativeOf(maths.softplus)] [Differentiable]
void backward(inout DifferentialPair<float> v, float d) { v = diffPair(v.p, d / (1.0 + exp(-v.p))); }
extension maths.Curve {
    [ForwardDerivativeOf(at)] [Differentiable]
    DifferentialPair<float> atForward(DifferentialPair<float> t) { return diffPair(at(t.p), 2.0 * k * t.p * t.d); }
    [BackwardDerivativeOf(at)] [Differentiable]
    void atBackward(inout DifferentialPair<float> t, float d) { t = diffPair(t.p, 2.0 * k * t.p * d); }
}
[Differentiable] float f(float x, float y) { maths.Curve c = { 1.5 }; return c.at(maths.softplus(x * y)); }
CHECK_SECOND_ORDER
}

// expect: 9.9099 4.9303 0
namespace ruleOfMutatingMethod {
struct Sum : IDifferentiable {
    float total;
    [mutating] [ForwardDerivative(addForward)] [BackwardDerivative(addBackward)]
    void add(float v) { total = total * v + v; }
    static void addForward(inout DifferentialPair<Sum> s, DifferentialPair<float> v) {
        s = diffPair(Sum(s.p.total * v.p + v.p), Sum(s.d.total * v.p + (s.p.total + 1.0) * v.d));
    }
    static void addBackward(inout DifferentialPair<Sum> s, inout DifferentialPair<float> v) {
        v = diffPair(v.p, s.d.total * (s.p.total + 1.0));
        s = diffPair(s.p, Sum(s.d.total * v.p));
    }
}
[Differentiable] float f(float x, float y) { Sum s = { x }; for (int i = 0; i < 3; i++) s.add(y * x); return s.total; }
CHECK_FIRST_ORDER
}

// expect: 2.4843 0.8918 0
namespace ruleOfConstructor {
struct Sq : IDifferentiable {
    float v;
    [ForwardDerivative(forward)] [BackwardDerivative(backward)] __init(float a) { v = a * a; }
    static DifferentialPair<Sq> forward(DifferentialPair<float> a) {
        Sq d;
        d.v = 2.0 * a.p * a.d;
        return diffPair(Sq(a.p), d);
    }
    static void backward(inout DifferentialPair<float> a, Sq d) { a = diffPair(a.p, 2.0 * a.p * d.v); }
}
[Differentiable] float f(float x, float y) { return Sq(x * y).v * x; }
CHECK_FIRST_ORDER
}

// expect: 4.296 2.3132 0
namespace ruleUsesItsPrimal {
[Differentiable] float inner(float v, out float w) { w = v * v; return sin(v); }
[ForwardDerivative(forward)] [BackwardDerivative(backward)] float outer(float v, out float w) { return inner(v, w); }
DifferentialPair<float> forward(DifferentialPair<float> v, out DifferentialPair<float> w) {
    return fwd_diff(inner)(v, w);
}
void backward(inout DifferentialPair<float> v, float dw, float d) { bwd_diff(inner)(v, dw, d); }
[Differentiable] float f(float x, float y) { float w; let r = outer(x * y, w); outer(w, x); return r * w * x; }
CHECK_FIRST_ORDER
}

// expect: 5.1989 1.4575 0
namespace substitutes {
float fast(float v) { return v * v * v; }
[Differentiable] [PrimalSubstituteOf(fast)]
float reference(float v) { float p = 1; for (int i = 0; i < 3; i++) p *= v; return p; }
struct Table {
    float k;
    [PrimalSubstitute(slow)] float read(float u) { return k * sin(u); } [Differentiable]
    float slow(float u) { return k * sin(u); }
}
[PrimalSubstitute(genericSlow)] T genericFast<T : IFloat>(T v) { return v * v; }
[Differentiable] T genericSlow<T : IFloat>(T v) { return v * v; }
[Differentiable] float f(float x, float y) { Table t = { 2.0 }; return fast(x) * t.read(y) + genericFast(x * y); }
CHECK_SECOND_ORDER
}

// expect: 4.1985 3.0143 0
namespace substituteThroughInterface {
interface ITexture { [Differentiable] float sample(float u); }
struct Fast : ITexture {
    [Differentiable] [PrimalSubstitute(slow)] float sample(float u) { return u * u * u; }
    [Differentiable] float slow(float u) { return u * u * u; }
}
struct Flat : ITexture { [Differentiable] float sample(float u) { return u; } }
ITexture texture(int i) { if (i == 0) return Fast(); return Flat(); }
[Differentiable] float f(float x, float y) { for (int i = 0; i < 2; i++) x = texture(i).sample(x * y); return x; }
CHECK_SECOND_ORDER
}

// expect: 2.1294 1.1466 0
namespace treatAsDifferentiable {
interface INoise { [Differentiable] float at(float t); }
struct Hash : INoise { [TreatAsDifferentiable] float at(float t) { return frac(t * 7.0); } }
struct Ramp : INoise { [Differentiable] float at(float t) { return t * t; } }
[Differentiable]
float f(float x, float y) {
    INoise n = Hash();
    float s = 1;
    for (int i = 0; i < 2; i++)
    { s *= n.at(x) * y; n = Ramp(); } return s;
}
CHECK_MODES
}

// expect: 1.3 0.7 0
namespace pointerToBuffer {
struct View : IDifferentiablePtrType { typealias Differential = View; int start; }
static float memory[8];
[ForwardDerivative(loadForward)] [BackwardDerivative(loadBackward)]
float load(View v, int i) { return memory[v.start + i]; }
DifferentialPair<float> loadForward(DifferentialPtrPair<View> v, int i) { return diffPair(load(v.p, i), load(v.d, i)); }
void loadBackward(DifferentialPtrPair<View> v, int i, float d) { memory[v.d.start + i] += d; }
interface IReader : IDifferentiablePtrType { [Differentiable] float read(int i); }
struct Strided : IReader {
    typealias Differential = Strided;
    View view;
    [Differentiable]
    float read(int i) { return load(view, i); }
}
[Differentiable]
float product<R : IReader>(R a, R b) {
    float p = 1;
    for (int i = 0; i < 2; i++)
    { let r = i == 0 ? a : b; p *= r.read(i); } return p;
}
[ForwardDerivative(fForward)] [BackwardDerivative(fBackward)]
float f(float x, float y) { memory[0] = x; memory[1] = y; Strided s = { { 0 } }; return product(s, s); }
DifferentialPtrPair<Strided> views() {
    Strided p = { { 0 } };
    Strided d = { { 4 } };
    return DifferentialPtrPair<Strided>(p, d);
}
DifferentialPair<float> fForward(DifferentialPair<float> x, DifferentialPair<float> y) {
    f(x.p, y.p);
    memory[4] = x.d;
    memory[5] = y.d;
    return fwd_diff(product<Strided>)(views(), views());
}
void fBackward(inout DifferentialPair<float> x, inout DifferentialPair<float> y, float d) {
    f(x.p, y.p);
    memory[4] = 0;
    memory[5] = 0;
    bwd_diff(product<Strided>)(views(), views(), d);
    x = diffPair(x.p, memory[4]);
    y = diffPair(y.p, memory[5]);
}
CHECK_FIRST_ORDER
}

// expect: 1.2312 0.18335 0
namespace pointerInLoop {
struct View : IDifferentiablePtrType { typealias Differential = View; int start; }
static float memory[8];
[ForwardDerivative(loadForward)] [BackwardDerivative(loadBackward)] float load(View v) { return memory[v.start]; }
DifferentialPair<float> loadForward(DifferentialPtrPair<View> v) { return diffPair(load(v.p), load(v.d)); }
void loadBackward(DifferentialPtrPair<View> v, float d) { memory[v.d.start] += d; }
[Differentiable]
float walk(View views[2], Optional<View> extra) {
    View at = views[0];
    float p = 1;
    for (int i = 0; i < 3; i++)
    { p = sin(p * load(at)); at = views[(i + 1) % 2]; } if (let e = extra) p *= load(e);
    return p;
}
[ForwardDerivative(fForward)] [BackwardDerivative(fBackward)]
float f(float x, float y) { memory[0] = x; memory[1] = y; return walk({ View(0), View(1) }, View(0)); }
DifferentialPtrPair<View[2]> views() {
    return DifferentialPtrPair<View[2]>({ View(0), View(1) }, { View(4), View(5) });
}
DifferentialPtrPair<Optional<View>> extra() { return DifferentialPtrPair<Optional<View>>(View(0), View(4)); }
DifferentialPair<float> fForward(DifferentialPair<float> x, DifferentialPair<float> y) {
    f(x.p, y.p);
    memory[4] = x.d;
    memory[5] = y.d;
    return fwd_diff(walk)(views(), extra());
}
void fBackward(inout DifferentialPair<float> x, inout DifferentialPair<float> y, float d) {
    f(x.p, y.p);
    memory[4] = 0;
    memory[5] = 0;
    bwd_diff(walk)(views(), extra(), d);
    x = diffPair(x.p, memory[4]);
    y = diffPair(y.p, memory[5]);
}
CHECK_FIRST_ORDER
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain() {
    accessorRules::check();
    rulesFromOutside::check();
    ruleOfMutatingMethod::check();
    ruleOfConstructor::check();
    ruleUsesItsPrimal::check();
    substitutes::check();
    substituteThroughInterface::check();
    treatAsDifferentiable::check();
    pointerToBuffer::check();
    pointerInLoop::check();
}
