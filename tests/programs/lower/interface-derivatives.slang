// Derivatives through interface values in results, fields, arrays and pairs.
RWStructuredBuffer<float> result;
static int count = 0;
void put(float value) { result[count++] = value; }

interface ICurve : IDifferentiable { [Differentiable] float at(float x); }
struct Square : ICurve { float k; [Differentiable] float at(float x) { return k * x * x; } }
struct Line : ICurve { float2 k; [Differentiable] float at(float x) { return k.x * x + k.y * k.y; } }
struct Holder : IDifferentiable { ICurve curve; float x; }

[Differentiable] ICurve make(no_diff int which, float p) {
    if (which == 0) return Square(p);
    return Line(float2(p, 2 * p));
}
[Differentiable] float held(no_diff int which, float p) {
    Holder holder = { make(which, p), p };
    ICurve curves[2] = { holder.curve, make(1, p) };
    return curves[0].at(holder.x) + curves[1].at(1.0);
}
[Differentiable] float evaluate(ICurve curve, float x) { return curve.at(x); }

[numthreads(1, 1, 1)]
void computeMain() {
    for (int which = 0; which < 2; which++) {
        var p = diffPair(1.5);
        bwd_diff(held)(which, p, 1.0);
        put(p.d);

        let curve = make(which, 3);
        var pair = DifferentialPair<ICurve>(curve, curve.dzero());
        var x = diffPair(2.0);
        bwd_diff(evaluate)(pair, x, 1.0);
        put(x.d);
        if (let square = pair.d as Square.Differential) put(square.k);
        if (let line = pair.d as Line.Differential) put(line.k.y);
    }
    // expect: 19.75 12 4
    // expect: 28 3 12
}
