// Interface values as parameters, results, fields, elements and loop variables.
#include "checks.slangh"

// expect: 1.1636 0.25297 0
namespace interfaceLoopVariable {
interface ILayer : IDifferentiable { [Differentiable] float apply(float v); }
struct Scale : ILayer { float k; [Differentiable] float apply(float v) { return k * v; } }
struct Wave : ILayer { float2 w; int n; [Differentiable] float apply(float v) { return sin(w.x * v) + w.y * n; } }
[Differentiable]
ILayer next(ILayer last, float v, int i) {
    if (i % 2 == 0) return Wave(float2(last.apply(v), v), i);
    return Scale(last.apply(0.5));
}
[Differentiable] float f(float x, float y) {
    ILayer layer = Scale(x);
    [MaxIters(4)] for (int i = 0; i < 4; i++) { y = sin(layer.apply(y)); layer = next(layer, y, i); }
    return layer.apply(x);
}
CHECK_SECOND_ORDER
}

// expect: 2.4969 0.15759 0
namespace interfaceArray {
interface ILobe : IDifferentiable { [Differentiable] float eval(float c); }
struct Diffuse : ILobe { float albedo; [Differentiable] float eval(float c) { return albedo * c; } }
struct Glossy : ILobe { float power; float gain; [Differentiable] float eval(float c) { return gain * pow(c, power); } }
[Differentiable] float f(float x, float y) {
    ILobe lobes[3] = { Diffuse(x), Glossy(y, x), Diffuse(x * y) };
    float sum = 0;
    for (int i = 0; i < 3; i++) sum += lobes[i].eval(x) * lobes[(i + 1) % 3].eval(0.5);
    return sum;
}
CHECK_SECOND_ORDER
}

// expect: -1.2513 0.19198 0
namespace interfaceField {
interface IDensity : IDifferentiable { [Differentiable] float at(float t); }
struct Flat : IDensity { float level; [Differentiable] float at(float t) { return level; } }
struct Decay : IDensity { float rate; [Differentiable] float at(float t) { return exp(-rate * t); } }
struct Medium : IDifferentiable { IDensity density; float scale; }
[Differentiable] float depth(Medium m, float t) { return m.scale * m.density.at(t); }
[Differentiable] float f(float x, float y) {
    Medium m;
    m.scale = y;
    if (x > 0.5) m.density = Decay(x);
    else m.density = Flat(y);
    return depth(m, x * y);
}
CHECK_SECOND_ORDER
}

// expect: 0.077737 0.0034562 0
namespace pairOfStructWithInterface {
interface IDensity : IDifferentiable { [Differentiable] float at(float t); }
struct Flat : IDensity { float level; [Differentiable] float at(float t) { return level * t; } }
struct Decay : IDensity { float rate; [Differentiable] float at(float t) { return exp(-rate * t); } }
struct Medium : IDifferentiable { IDensity density; float scale; }
struct Scene : IDifferentiable { Medium media[2]; int n; }
[Differentiable]
float depth(Scene s, float t) { return s.media[0].scale * s.media[1].density.at(t) * s.media[0].density.at(t); }
float gradient(float x) {
    Scene s = { { { Flat(x), 2.0 }, { Decay(x), 3.0 } }, 1 };
    var p = diffPair(s);
    var t = diffPair(x);
    bwd_diff(depth)(p, t, 1.0);
    return p.d.media[0].scale;
}
[Differentiable]
float f(float x, float y) {
    Scene s = { { { Flat(x), y }, { Decay(y), x } }, 1 };
    return depth(s, x) * (no_diff gradient(0.5));
}
CHECK_FIRST_ORDER
}

// expect: 1.911 0.343 0
namespace optionalInterface {
interface ILight : IDifferentiable { [Differentiable] float power(); }
struct Lamp : ILight { float w; [Differentiable] float power() { return w * w; } }
struct Sun : ILight { float2 e; [Differentiable] float power() { return e.x * e.y; } }
[Differentiable]
Optional<ILight> light(int i, float a, float b) {
    if (i == 0) return none;
    if (i == 1) { ILight l = Lamp(a); return l; }
    ILight s = Sun(float2(a, b));
    return s;
}
[Differentiable]
float f(float x, float y) {
    float s = 1;
    for (int i = 0; i < 3; i++) if (let l = light(i, x, y)) s *= l.power();
    return s;
}
CHECK_SECOND_ORDER
}

// expect: 2.366 1.5415 0
namespace tupleOfInterface {
interface IT : IDifferentiable { [Differentiable] float at(); }
struct A : IT { float a; [Differentiable] float at() { return a * a; } }
struct B : IT { float b; [Differentiable] float at() { return sin(b); } }
[Differentiable]
Tuple<IT, float> make(float v) { IT t = A(v); if (v > 1.0) t = B(v); return makeTuple<IT, float>(t, v * v); }
[Differentiable] float f(float x, float y) { let p = make(x); let q = make(y); return p._0.at() * q._1 + q._0.at(); }
CHECK_SECOND_ORDER
}

// expect: 4.8392 5.4971 0
namespace mutatingThroughInterface {
interface IFilter : IDifferentiable { [Differentiable] [mutating] float push(float v); }
struct Average : IFilter {
    float mean;
    [Differentiable] [mutating]
    float push(float v) { mean = lerp(mean, v * v, 0.25); return mean; }
}
struct Delay : IFilter {
    float held[2];
    [Differentiable] [mutating]
    float push(float v) { let old = held[0]; held[0] = held[1]; held[1] = v * old; return old; }
}
[Differentiable] void feed(inout IFilter filter, inout float v) { v = filter.push(v) + 0.5 * v; }
[Differentiable] float f(float x, float y) {
    float sum = 0;
    for (int kind = 0; kind < 2; kind++) {
        IFilter filter = Average(x);
        if (kind == 1) filter = Delay({ x, y });
        float v = y;
        for (int i = 0; i < 3; i++) feed(filter, v);
        sum += v;
    }
    return sum;
}
CHECK_SECOND_ORDER
}

// expect: 13.182 21.294 0
namespace castsOfInterfaces {
interface IShape : IDifferentiable { [Differentiable] float area(); }
struct Square : IShape { float side; [Differentiable] float area() { return side * side; } }
struct Circle : IShape { float radius; [Differentiable] float area() { return 3.0 * radius * radius; } }
[Differentiable] float outline(IShape s) {
    if (let circle = s as Circle) return 6.0 * circle.radius;
    return s is Square ? s.area() : 0.0;
}
[Differentiable] float f(float x, float y) { return outline(Circle(x * y)) * outline(Square(y)); }
CHECK_SECOND_ORDER
}

// expect: 4.7199 1.8196 0
namespace derivedInterface {
interface IBase : IDifferentiable { [Differentiable] float at(float t); }
interface IScaled : IBase { [Differentiable] [mutating] void scale(float k); [Differentiable] This doubled(); }
struct A : IScaled {
    float a;
    [Differentiable] float at(float t) { return a * t; } [Differentiable] [mutating]
    void scale(float k) { a *= k; } [Differentiable] A doubled() { return { a * 2.0 }; }
}
struct B : IScaled {
    float2 b;
    [Differentiable] float at(float t) { return b.x * sin(t * b.y); } [Differentiable]
    [mutating] void scale(float k) { b.y *= k; } [Differentiable] B doubled() { return { b + b }; }
}
[Differentiable] void choose(float v, out IScaled s) { if (v > 1.0) s = A(v); else s = B(float2(v, v * v)); }
[Differentiable]
float f(float x, float y) {
    IScaled p, q;
    choose(x, p);
    choose(y, q);
    p.scale(y);
    IBase b = q;
    if (x < y) b = p;
    return b.at(y) * q.doubled().at(x);
}
CHECK_SECOND_ORDER
}

// expect: -1.035 -1.8266 0
namespace backwardThroughDispatch {
interface IPotential : IDifferentiable { [Differentiable] float at(float q); }
struct Well : IPotential { float k; [Differentiable] float at(float q) { return k * q * q * q; } }
struct Wave : IPotential {
    float2 w;
    [Differentiable]
    float at(float q) { float s = q; for (int i = 0; i < 2; i++) s = sin(s * w[i]); return s; }
}
[Differentiable]
float energy(float k, float q, int kind) {
    IPotential p = Well(k);
    if (kind == 1) p = Wave(float2(k, q));
    return p.at(q);
}
[Differentiable]
float f(float x, float y) {
    float q = y;
    for (int i = 0; i < 2; i++)
    { var dk = diffPair(x); var dq = diffPair(q); bwd_diff(energy)(dk, dq, i, 1.0); q -= 0.1 * dq.d * dk.d; }
    return q;
}
CHECK_SECOND_ORDER
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain() {
    interfaceLoopVariable::check();
    interfaceArray::check();
    interfaceField::check();
    pairOfStructWithInterface::check();
    optionalInterface::check();
    tupleOfInterface::check();
    mutatingThroughInterface::check();
    castsOfInterfaces::check();
    derivedInterface::check();
    backwardThroughDispatch::check();
}
