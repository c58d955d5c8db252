// A derivative that goes into a call and does not come out, where slangc says nothing.
struct Sample { float value; float weight; }
struct Lobe : IDifferentiable
{
    float sharpness;
    no_diff float gain;
    [Differentiable] [NoDiffThis] float frozen(float angle) { return sharpness * angle; }
}

Sample plainSample(float x) { return { x * x, 1.0 }; }
[Differentiable] Sample markedSample(float x) { return { detach(x * x), 1.0 }; }
[Differentiable] Sample forgetfulSample(float x) { return { x * x, 1.0 }; }
[Differentiable] no_diff float noResult(float x) { return x * x; } // warning L6250
[Differentiable] void noOutput(float x, no_diff out float y) { y = detach(x); }
[TreatAsDifferentiable] float pretended(float x) { return x * x; }
[Differentiable] T first<T>(T a, T b) { return a; }
[Differentiable] float above(float x, no_diff float threshold) { return x > threshold ? x : 0.0; }
[Differentiable] float scaled(float x, no_diff float scale) { return x * scale; }
uint pack(float x) { return f32tof16(x); }
float unpack(uint bits) { return f16tof32(bits); }
uint cellOf(float x) { return uint(x * 8.0); }
float noise(uint bits) { return float(bits * 747796405u >> 8) / 16777216.0; }
Sample cellSample(float x) { return { floor(x), 1.0 }; }

[Differentiable]
float fromPlainHelper(float x)
{
    return plainSample(x).value; // warning L4003
}

[Differentiable]
float fromMarkedHelper(float x)
{
    Sample s = forgetfulSample(x); // warning L4003
    return s.value * s.weight;
}

[Differentiable]
float fromArray(float x)
{
    Sample samples[2] = { { x, 1.0 }, { 2.0, 1.0 } }; // warning L4003
    return samples[0].value;
}

[Differentiable]
float throughNoDiffResult(float x)
{
    return 2.0 * noResult(x); // warning L4010
}

[Differentiable]
float throughPretence(float x)
{
    return pretended(x) + 1.0; // warning L4010
}

[Differentiable]
float throughNoDiffThis(Lobe lobe, float angle)
{
    return lobe.frozen(angle); // warning L4010
}

[Differentiable]
float throughUnconstrainedGeneric(float x)
{
    return first(x, 1.0) * x; // warning L4010
}

[Differentiable]
float throughNoDiffField(float x, float y)
{
    Lobe lobe = { x, y }; // warning L4010
    return lobe.sharpness * lobe.gain;
}

[Differentiable]
float throughPackingHelpers(float x)
{
    return unpack(pack(x)); // warning L4004
}

// The look-alikes.
[Differentiable] float onlyTested(float x, float limit) { return above(x, limit); }
[Differentiable] float alsoDirect(float x) { return x * noResult(x) + pretended(x); }
[Differentiable] float detachedInside(float x) { return markedSample(x).value; }
[Differentiable] float detachedOutput(float x) { float y; noOutput(x, y); return y; }
[Differentiable] float detachedArgument(float x) { return plainSample(detach(x)).value + (no_diff plainSample(x)).value; }
[Differentiable] float ofCell(float x) { return x * unpack(cellOf(x)) * cellSample(x).value; }
[Differentiable] float ofHash(float x) { return x * noise(pack(x)); }
[Differentiable] float ofSteps(float x, float y) { Sample s = { floor(x), sign(x) }; return scaled(s.value, round(y)); }
[Differentiable] float onlyCompared(float x) { return plainSample(x).value > 1.0 ? x : 0.0; }
