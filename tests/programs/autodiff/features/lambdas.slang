// Lambdas, what they capture, and other things that can be called.
#include "checks.slangh"

// expect: -0.78311 0.42931 0
namespace functor {
struct Gaussian : IDifferentiableFunc<float, float> {
    no_diff float width;
    [Differentiable]
    float operator()(float t) { return exp(-t * t / width); }
}
[Differentiable]
float integrate(IDifferentiableFunc<float, float> g, float a, float b) {
    float s = 0;
    for (int i = 0; i < 4; i++)
        s += g(lerp(a, b, (i + 0.5) / 4));
    return s * (b - a) / 4;
}
[Differentiable] float f(float x, float y) { return integrate(Gaussian(2.0), x, y); }
CHECK_SECOND_ORDER
}

// expect: 0.54285 0.047723 0
namespace functorWithState {
struct Gaussian : IDifferentiableFunc<float, float>,
    IDifferentiable { float width; [Differentiable] float operator()(float t) { return exp(-t * t / width); } }
[Differentiable] float twice<F : IDifferentiableFunc<float, float> & IDifferentiable>(F g, float a) { return g(g(a)); }
[Differentiable] float f(float x, float y) { return twice(Gaussian(y), x); }
CHECK_SECOND_ORDER
}

// expect: 14.092 18.428 0
namespace mutatingFunctor {
struct Sum : IDifferentiableMutatingFunc<float, float>,
    IDifferentiable {
    float total;
    [Differentiable] [mutating]
    float operator()(float t) { total += t * total; return total; }
}
[Differentiable]
float twice<F : IDifferentiableMutatingFunc<float, float> & IDifferentiable>(inout F g, float a) { return g(g(a)); }
[Differentiable] float f(float x, float y) { Sum s = { y }; return twice(s, x) + s.total; }
CHECK_SECOND_ORDER
}

// expect: 1.2998 0.2526 0
namespace lambda {
[Differentiable] float f(float x, float y) { let square = (float v) => v * v; return square(x) * square(sin(y)); }
CHECK_SECOND_ORDER
}

// expect: 2.8561 6.1516 0
namespace lambdaCaptures {
[Differentiable] float f(float x, float y) { let scale = (float v) => v * y * y; return scale(scale(x)); }
CHECK_SECOND_ORDER
}

// expect: 2.6 1.4 0
namespace capturesOnly {
[Differentiable] float f(float x, float y) { let g = (int i) => y * i; return g(2) * x; }
CHECK_SECOND_ORDER
}

// expect: 0.18321 0.098651 0
namespace lambdaAsArgument {
[Differentiable]
float iterate(IDifferentiableFunc<float, float> g, float v) { for (int i = 0; i < 3; i++) v = g(v); return v; }
[Differentiable] float f(float x, float y) { return iterate((float v) => sin(v) * 1.5, x * y); }
CHECK_SECOND_ORDER
}

// expect: 0.63965 1.7863 0
namespace lambdaCapturesAsArgument {
[Differentiable]
float iterate<F : IDifferentiableFunc<float, float>>(F g, float v) { for (int i = 0; i < 3; i++) v = g(v); return v; }
[Differentiable] float f(float x, float y) { return iterate((float v) => sin(v) * y, x); }
CHECK_SECOND_ORDER
}

// expect: 1.6306 1.7051 0
namespace lambdaCapturesThroughInterface {
[Differentiable]
float iterate(IDifferentiableFunc<float, float> g, float v) { for (int i = 0; i < 3; i++) v = g(v); return v; }
[Differentiable] float forwarded(IDifferentiableFunc<float, float> g, float v) { return iterate(g, v * v); }
[Differentiable] float f(float x, float y) { return forwarded((float v) => sin(v) * y, x); }
CHECK_SECOND_ORDER
}

// expect: 9.3288 16.797 0
namespace lambdaWithLoop {
[Differentiable] float f(float x, float y) {
    let series = (float v, int n) => {
        float s = 0;
        [MaxIters(4)] for (int i = 0; i < n; i++) s = s * v + y;
        return s;
    };
    return series(x, 3) * series(y, 2);
}
CHECK_SECOND_ORDER
}

// expect: 3.38 13.78 0
namespace lambdaInLambda {
[Differentiable] float f(float x, float y) {
    float2 w = float2(x, y);
    int n = 2;
    let outer = (float a) => { let inner = (float b) => b * a * w.y * n; return inner(w.x) + inner(a); };
    return outer(y);
}
CHECK_SECOND_ORDER
}

// expect: 0.286 3.206 0
namespace lambdaInMethod {
struct Spring : IDifferentiable {
    float k;
    [Differentiable]
    float work(float a, float b) { let energy = (float s) => k * s * s; return energy(b) - energy(a); }
}
[Differentiable] float f(float x, float y) { return Spring(x * y).work(x, y); }
CHECK_SECOND_ORDER
}

// expect: 3.99 2.52 0
namespace lambdaInGeneric {
[Differentiable] T poly<T : IFloat>(T a, T b) { let g = (T v) => v * b + a; return g(g(a)); }
[Differentiable] float f(float x, float y) { return poly(x, y); }
CHECK_SECOND_ORDER
}

// expect: -33.919 -11.216 0
namespace lambdaInLoop {
[Differentiable]
float f(float x, float y) {
    for (int i = 0; i < 3; i++) { let g = (float v) => sin(v * x) + i; x = g(y) * g(x); }
    return x;
}
CHECK_SECOND_ORDER
}

// expect: 0.91 0 0
namespace lambdaUnderNoDiff {
float plain(float v) { return v * v; }
[Differentiable] float apply(IFunc<float, float> g, float v) { return no_diff g(v); }
[Differentiable]
float f(float x, float y) {
    let g = (float v) => v * y;
    let h = (float v) => plain(v);
    return x * (no_diff g(x)) + (no_diff h(y)) + apply(g, x);
}
CHECK_MODES
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain() {
    functor::check();
    functorWithState::check();
    mutatingFunctor::check();
    lambda::check();
    lambdaCaptures::check();
    capturesOnly::check();
    lambdaAsArgument::check();
    lambdaCapturesAsArgument::check();
    lambdaCapturesThroughInterface::check();
    lambdaWithLoop::check();
    lambdaInLambda::check();
    lambdaInMethod::check();
    lambdaInGeneric::check();
    lambdaInLoop::check();
    lambdaUnderNoDiff::check();
}
