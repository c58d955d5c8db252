// E41022 and E41031 do not ask whether a value really has a derivative.
Texture2D<float> image;
SamplerState filter;
RWStructuredBuffer<float> log;
uniform float gain;
static const float unit = 1;
float plain(float a) { return a; }
float counted(int n) { return n; }
float excused(no_diff float a) { return a; }
[Differentiable] float twice(float a) { return 2 * a; }

[Differentiable] float fromUniform(float x) { return x * plain(gain); } // error E41022
[Differentiable] float fromConstant(float x) { return x * plain(unit); } // error E41022
[Differentiable] float fromDetached(float x) { return x * plain(detach(x)); } // error E41022
[Differentiable] float thenDetached(float x) { return x * detach(plain(x)); } // error E41022
[Differentiable] float sampled(float x) { return x * image.SampleLevel(filter, float2(0.5), 0); } // error E41022
[Differentiable] float rounded(float x) { return x * floor(gain); } // error E41022
[Differentiable] float onlyTested(float x) { return sin(plain(x)) > 0 ? x : 0; } // error E41022
[Differentiable] float accepted(float x, int n) {
    float part = 1.0 / 2;
    return x * plain(-part) * counted(n) * excused(gain) * image.Load(int3(0)) * no_diff plain(gain) * int(plain(x));
}

// slangc loses sight of a value in memory, and gives a zero derivative without a word.
[Differentiable] void toOutput(float x, out float y) { y = plain(x); } // warning L4010
[Differentiable] float toPart(float x) { float2 v = 0; v.x = plain(x); return v.x; } // warning L4010

// A written rule does not excuse a body that also asks for a derivative.
void ruledBack(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, d); }
[BackwardDerivative(ruledBack)] float ruled(float x) { return plain(x); }
[Differentiable] [BackwardDerivative(ruledBack)] float both(float x) { return plain(x); } // error E41022
float tangent() { return fwd_diff(ruled)(diffPair(1.0)).d; } // error E30027

[Differentiable] void storesCall() { log[0] = twice(gain); } // error E41031
[Differentiable] void storesPart() { float2 v = 0; v.x = 1; log[0] = v.y; } // error E41031
[Differentiable] void storesLoad(DiffTensorView t) { log[0] = t[0]; } // error E41031
[Differentiable] void storesMath() { log[0] = sin(gain) + no_diff twice(gain); }
[Differentiable] void passesBuffer(float x) { float c; sincos(x, log[0], c); } // error E41025

[Differentiable] float unfolded(float a[2]) {
    for (int i = 0; i < a.getCount(); i++) a[0] *= a[i]; // error E30510
    for (int i = 0; i < 2u; i++) a[0] *= a[i]; // error E30510
    for (uint i = 0; i < 2; i++) a[0] *= a[i];
    return a[0];
}

struct Tone {
    float exposure;
    int stops;
    [Differentiable] float lit(float x) { return exposure * x * stops; } // warning E31159
    [Differentiable] [NoDiffThis] float fixed(float x) { return exposure * x; }
};
