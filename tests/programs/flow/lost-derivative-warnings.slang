// Derivatives that end where slangc says nothing, and their look-alikes.
RWStructuredBuffer<float> gradients;

struct Hit { float distance; }
[Differentiable] float blur(float x, no_diff float width) { return x / width; }
[Differentiable] float square(float x) { return x * x; }
void split(float x, out float half) { half = x / 2; }

float fetch(int i) { return 1; }
[BackwardDerivativeOf(fetch)] void fetchBackward(int i, float d) { gradients[i] += d; }
float inner(int i) { return fetch(i); }
float outer(int i) { return inner(i); }

[Differentiable]
float losses(float x, float width) {
    Hit hit = Hit(x); // warning L4003
    float half;
    split(x, half); // warning L4005
    float sum = blur(x, width); // warning L4002
    sum += asfloat(asint(x) + 1); // warning L4004
    sum += outer(0); // warning L4007
    sum += no_diff square(x); // warning L4008
    [MaxIters(3)] for (int i = 10; i >= 0; i -= 3) sum *= x; // warning L4001
    return sum + hit.distance + half;
}

[Differentiable]
float lookAlikes(float x, float width) {
    Hit onlyTested = { x };
    float noise = float(asuint(x) % 7);
    float sum = blur(x, width) * width + no_diff outer(0);
    [MaxIters(4)] for (int i = 10; i >= 0; i -= 3) sum *= x;
    [MaxIters(2)] for (int i = 0; i < 100; i++) { if (i == 1) break; }
    return onlyTested.distance > 0 ? sum : noise;
}

float mix3(float a, float b, float unused) { return a + b; }
[BackwardDerivativeOf(mix3)]
void mix3Backward(inout DifferentialPair<float> a,
                  inout DifferentialPair<float> b, // warning L4006
                  inout DifferentialPair<float> unused, float d) {
    a = diffPair(a.p, d);
}

[Differentiable] float mixed(float x) { return mix3(x, x, x); }

float tangent() {
    return fwd_diff(mixed)(diffPair(1.0, 1.0)).d; // warning L4009
}
