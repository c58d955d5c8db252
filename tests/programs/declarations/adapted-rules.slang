// Rules that do without `this`, convert an argument, or return what nobody asked for.
struct Gain {
    float amount;

    [BackwardDerivative(applyBackward)]
    float apply(float x) { return x * amount; }
    static void applyBackward(inout DifferentialPair<float> x, float seed) { x = diffPair(x.p, 100 * seed); }
}

float repeat(float x, int times) { return x * times; }

[BackwardDerivativeOf(repeat)]
bool repeatBackward(inout DifferentialPair<float> x, uint times, float seed) {
    x = diffPair(x.p, (times + 0.5) * seed);
    return true;
}

[Differentiable]
float both(Gain gain, float x) { return gain.apply(x) + repeat(x, 3); }

RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void computeMain() {
    var x = diffPair(1.0);
    bwd_diff(both)(Gain(2), x, 2);
    result[0] = x.d;
}
// expect: 207
