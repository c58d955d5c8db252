// What an interface can require, called through generics and through dispatch.
#include "checks.slangh"

// expect: 2.4715 1.2691 0
namespace associatedTypes {
interface IBrdf : IDifferentiable { [Differentiable] float eval(float c); }
interface IMaterial : IDifferentiable { associatedtype Instance : IBrdf; [Differentiable] Instance at(float u); }
struct Lambert : IBrdf { float albedo; [Differentiable] float eval(float c) { return albedo * c; } }
struct Phong : IBrdf { float2 shape; [Differentiable] float eval(float c) { return shape.x * pow(c, shape.y); } }
struct Matte : IMaterial {
    float tint;
    typealias Instance = Lambert;
    [Differentiable]
    Lambert at(float u) { return { tint * u }; }
}
struct Shiny : IMaterial {
    float gloss;
    typealias Instance = Phong;
    [Differentiable]
    Phong at(float u) { return { float2(u, gloss) }; }
}
[Differentiable] IMaterial material(int id, float v) { if (id == 0) return Matte(v); return Shiny(v); }
[Differentiable] float f(float x, float y) {
    float sum = 0;
    for (int id = 0; id < 2; id++) { let m = material(id, x); let brdf = m.at(y); sum += brdf.eval(x); }
    return sum;
}
CHECK_SECOND_ORDER
}

// expect: 0.58389 1.2244 0
namespace plainInterfaceWithAssociated {
interface IModel {
    associatedtype State : IDifferentiable;
    [Differentiable] State start(float v);
    [Differentiable]
    void step(inout State s, float k);
    [Differentiable] float read(State s);
}
struct Scalar : IModel {
    typealias State = float;
    [Differentiable] float start(float v) { return v; } [Differentiable]
    void step(inout float s, float k) { s = sin(s * k); } [Differentiable] float read(float s) { return s; }
}
struct Planar : IModel {
    typealias State = float2;
    [Differentiable] float2 start(float v) { return float2(v, 1); }
    [Differentiable] void step(inout float2 s, float k) { s = s.yx * float2(k, 0.5); } [Differentiable]
    float read(float2 s) { return s.x * s.y; }
}
IModel model(int i) { if (i == 0) return Scalar(); return Planar(); }
[Differentiable]
float f(float x, float y) {
    float sum = 0;
    for (int i = 0; i < 2; i++)
    { let m = model(i); var s = m.start(x); for (int j = 0; j < 3; j++) m.step(s, y); sum += m.read(s); } return sum;
}
CHECK_SECOND_ORDER
}

// expect: 1.4602 2.8316 0
namespace plainInterface {
interface IActivation { [Differentiable] static float eval(float v); }
struct Relu : IActivation { [Differentiable] static float eval(float v) { return max(v, 0.0); } }
struct Soft : IActivation {
    [ForwardDerivative(forward)] [BackwardDerivative(backward)] static float eval(float v) { return log(1.0 + exp(v)); }
    [Differentiable]
    static DifferentialPair<float> forward(DifferentialPair<float> v) {
        return diffPair(eval(v.p), v.d / (1.0 + exp(-v.p)));
    }
    [Differentiable]
    static void backward(inout DifferentialPair<float> v, float d) { v = diffPair(v.p, d / (1.0 + exp(-v.p))); }
}
IActivation pick(int i) { if (i == 0) return Relu(); return Soft(); }
[Differentiable] float f(float x, float y) { for (int i = 0; i < 3; i++) x = pick(i).eval(x * y); return x; }
CHECK_SECOND_ORDER
}

// expect: 10.083 3.7048 0
namespace derivativeOfDispatchedMethod {
interface ICurve { [Differentiable] float at(float t); }
struct Cubic : ICurve { float k; [Differentiable] float at(float t) { return k * t * t * t; } }
struct Sine : ICurve { [Differentiable] float at(float t) { return sin(t); } }
ICurve curve(int i) { if (i == 0) return Cubic(2.0); return Sine(); }
[Differentiable] float f(float x, float y) {
    float sum = 0;
    for (int i = 0; i < 2; i++) { let c = curve(i); sum += fwd_diff(c.at)(diffPair(x, y)).d; }
    return sum;
}
CHECK_SECOND_ORDER
}

// expect: 4.6225 2.2348 0
namespace derivativeOfDispatchedStatic {
interface ICurve { [Differentiable] static float at(float t); }
struct Cubic : ICurve { [Differentiable] static float at(float t) { return t * t * t; } }
struct Sine : ICurve { [Differentiable] static float at(float t) { return sin(t); } }
ICurve curve(int i) { if (i == 0) return Cubic(); return Sine(); }
[Differentiable] float f(float x, float y) {
    float sum = 0;
    for (int i = 0; i < 2; i++) { let c = curve(i); sum += fwd_diff(c.at)(diffPair(x, y)).d; }
    return sum;
}
CHECK_SECOND_ORDER
}

// expect: 6.0497 1.4573 0
namespace defaultMethod {
interface IField : IDifferentiable {
    [Differentiable] float at(float p);
    [Differentiable] float twice(float p) { return at(at(p)); }
}
struct Line : IField { float k; [Differentiable] float at(float p) { return k * p + 1.0; } }
struct Bump : IField {
    float k;
    [Differentiable] float at(float p) { return k * sin(p); } [Differentiable]
    override float twice(float p) { return k * p * p; }
}
[Differentiable] float use(IField field, float p) { return field.twice(p); }
[Differentiable] float f(float x, float y) { return use(Line(x), y) * use(Bump(y), x); }
CHECK_SECOND_ORDER
}

// expect: 2.5287 1.3616 0
namespace genericInterface {
interface IModule<In : IDifferentiable, Out : IDifferentiable> { [Differentiable] Out forward(In v); }
struct Spread : IModule<float, float2> { [Differentiable] float2 forward(float v) { return float2(sin(v), v * v); } }
struct Gather : IModule<float2, float> { [Differentiable] float forward(float2 v) { return v.x * v.y; } }
struct Chain<A : IDifferentiable, B : IDifferentiable, C : IDifferentiable, First : IModule<A, B>,
             Second : IModule<B, C>> : IModule<A, C> {
    First first;
    Second second;
    [Differentiable] C forward(A v) { return second.forward(first.forward(v)); }
}
[Differentiable]
float f(float x, float y) { Chain<float, float2, float, Spread, Gather> chain = {}; return chain.forward(x * y); }
CHECK_SECOND_ORDER
}

// expect: 3.9186 2.11 0
namespace interfaceInsideGeneric {
interface IAct : IDifferentiable { [Differentiable] T eval<T : IFloat>(T v); }
struct Square : IAct { [Differentiable] T eval<T : IFloat>(T v) { return v * v; } }
struct Gain : IAct { float k; [Differentiable] T eval<T : IFloat>(T v) { return v + v; } }
struct Wrapped<A : IAct> : IAct {
    A inner;
    [Differentiable]
    T eval<T : IFloat>(T v) { return inner.eval(inner.eval(v)); }
}
[Differentiable]
float f(float x, float y) {
    IAct a = Gain(x);
    if (y > 1.0) { Wrapped<Square> w = {}; a = w; }
    return a.eval(x) * a.eval(float2(x, y)).y;
}
CHECK_SECOND_ORDER
}

// expect: 9.2053 4.2448 0
namespace interfaceProperty {
interface IBody : IDifferentiable { property float mass { [Differentiable] get; [Differentiable] set; } }
struct Ball : IBody {
    float radius;
    property float mass {
        [Differentiable] get { return radius * radius; } [Differentiable]
        set { radius = sqrt(newValue); }
    }
}
struct Point : IBody {
    float m;
    property float mass { [Differentiable] get { return m; } [Differentiable] set { m = newValue; } }
}
[Differentiable] float grow<B : IBody>(B b, float k) { b.mass = b.mass * k; b.mass += k; return b.mass; }
[Differentiable]
float f(float x, float y) {
    IBody b = Point(x);
    if (y > 1.0) b = Ball(x);
    b.mass *= y;
    return grow(Ball(x), y) * grow(Point(y), x) + b.mass;
}
CHECK_SECOND_ORDER
}

// expect: 1.82 0.49 0
namespace fieldBehindProperty {
interface IBody : IDifferentiable { property float mass { [Differentiable] get; [Differentiable] set; } }
struct Point : IBody { float m; property float mass { [Differentiable] get { return m; } [Differentiable] set { m = newValue; } } }
[Differentiable] float grow<B : IBody>(B b, float k) { b.mass = b.mass * k; return b.mass * k; }
[Differentiable] float f(float x, float y) { return grow(Point(y), x); }
CHECK_SECOND_ORDER
}

// expect: 2.366 1.274 0
namespace genericConstructor {
interface IMade : IDifferentiable { [Differentiable] __init(float v); [Differentiable] float get(); }
struct Squared : IMade {
    float v;
    [Differentiable] __init(float a) { v = a * a; } [Differentiable]
    float get() { return v; }
}
[Differentiable] float through<T : IMade>(float v) { T t = T(v); return t.get(); }
[Differentiable] float f(float x, float y) { return through<Squared>(x * y); }
CHECK_SECOND_ORDER
}

// expect: 13.821 7.4784 0
namespace arrayInterface {
[Differentiable]
float squares<A : IArray<float> & IDifferentiable>(A values) {
    float s = 0;
    [MaxIters(4)]
    for (int i = 0; i < values.getCount(); i++) s += values[i] * values[i];
    return s;
}
[Differentiable] float f(float x, float y) { float a[2] = { x, x * y }; return squares(a) * squares(float3(x, y, 1)); }
CHECK_SECOND_ORDER
}

// expect: 1.82 0.49 0
namespace rwArray {
[Differentiable]
float squares<A : IRWArray<float> & IDifferentiable>(A values) { values[0] = values[1] * values[0]; return values[0]; }
[Differentiable] float f(float x, float y) { float a[2] = { x, x * y }; return squares(a); }
CHECK_SECOND_ORDER
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain() {
    associatedTypes::check();
    plainInterfaceWithAssociated::check();
    plainInterface::check();
    derivativeOfDispatchedMethod::check();
    derivativeOfDispatchedStatic::check();
    defaultMethod::check();
    genericInterface::check();
    interfaceInsideGeneric::check();
    interfaceProperty::check();
    fieldBehindProperty::check();
    genericConstructor::check();
    arrayInterface::check();
    rwArray::check();
}
