// Derivatives that slangc gets wrong: ours follow calculus, and the line has a warning.
// expect: 6  2  0.5  4  3  4  2  5
RWStructuredBuffer<float> result;

[Differentiable] float product(float a[2], int i, int j) { return a[i] * a[j]; } // warning L6251
[Differentiable] float neighbours(float a[3], int i) { return a[i] * a[i + 1] * a[(i + 2) % 3] * a[i]; }
[Differentiable] float inLoop(float a[2], int j) { float s = 0; for (int i = 0; i < 2; i++) s += a[i] * a[j]; return s; }
[Differentiable] float spread(float a[2], int j) { for (int i = 0; i < 2; i++) a[i] += a[j]; return a[1]; } // warning L6251
[Differentiable] float stencil(float a[4]) {
    float s = 0;
    for (int i = 0; i < 4; i++) s += a[max(i - 1, 0)] * a[i]; // warning L6251
    for (int i = 0; i < 4; i++) for (int j = 0; j < 4; j++) s += a[i] * a[j];
    [ForceUnroll] for (int i = 0; i < 4; i++) s += a[i / 2] * a[i];
    [ForceUnroll] for (int i = 0; i < 4; i++) s += a[max(i - 1, 0)]; // warning L6251
    return s;
}

void reset(out float a) { a = 2; }
[Differentiable] float overwritten(float x) { float t = x; reset(t); return t * x; } // warning L6252

[Differentiable] void scale<T : IFloat>(inout float s, T by) { s *= by.toFloat(); }
[Differentiable] float scaled<each T : IFloat>(float s, expand each T by) { expand scale(s, each by); return s; } // warning L6253

[Differentiable] void addSquare(inout float sum, float x) { sum += x * x; }
[Differentiable] float squares(float x) { float sum = 0; addSquare(sum, x); return sum; }

void tripleBack(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, x.d + 3 * d); } // warning L6255
[BackwardDerivative(tripleBack)] float triple(float x) { return 3 * x; }
[Differentiable] float tripled(float x) { return triple(x); }

interface IShape : IDifferentiable { [Differentiable] float area(); };
struct Square : IShape { float side; [Differentiable] float area() { return side * side; } };
[Differentiable] IShape atLeastOne(float side) { if (side < 1) return Square(1); return Square(side); } // warning L6201

struct Oblong : IShape { float2 sides; [Differentiable] float area() { return sides.x * sides.y; } };
[Differentiable] float either(float x) { IShape shape = Square(x); if (x > 9) shape = Oblong(x); return shape.area(); }

[Differentiable] float withSquare(float x) { float sum = x; addSquare(sum, x); return sum; }
[Differentiable] float slope(float x) { return fwd_diff(withSquare)(diffPair(x, 1.0)).d; }

struct Slopes : IDifferentiable { float second; float first; };
struct Values : IDifferentiable {
    typealias Differential = Slopes;
    [DerivativeMember(Slopes.first)] float first;
    [DerivativeMember(Slopes.second)] float second;
};
[Differentiable] float listed(float x) { Values values = { 5 * x, x }; return values.first; } // warning L6259

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain()
{
    var a = DifferentialPair<float[2]>({ 2, 3 }, { 0, 0 });
    bwd_diff(product)(a, 1, 1, 1);
    result[0] = a.d[1];
    var x = diffPair(2.0, 1.0);
    result[1] = fwd_diff(overwritten)(x).d;
    result[2] = fwd_diff(scaled<float>)(x, diffPair(0.5)).d;
    result[3] = fwd_diff(squares)(x).d; // warning L6254
    bwd_diff(tripled)(x, 1);
    result[4] = x.d;
    result[5] = fwd_diff(either)(diffPair(2.0, 1.0)).d; // warning L6257
    result[6] = fwd_diff(slope)(diffPair(2.0, 1.0)).d; // warning L6256
    result[7] = fwd_diff(listed)(diffPair(2.0, 1.0)).d;
}
