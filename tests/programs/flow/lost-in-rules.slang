// Written derivatives that leave a derivative out or never run, and loops that outrun their bound.
RWStructuredBuffer<float> values;
RWStructuredBuffer<float> gradients;

float product(float a, float b) { return a * b; }

[ForwardDerivativeOf(product)]
DifferentialPair<float> productForward(DifferentialPair<float> a, DifferentialPair<float> b) // warning L4011
{
    return diffPair(a.p * b.p, a.d * b.p);
}

float square(float x) { return x * x; }

[BackwardDerivativeOf(square)]
void squareBackward(inout DifferentialPair<float> x, float dResult) // warning L4011
{
    x = diffPair(x.p, 2.0 * x.p);
}

[BackwardDerivative(storeBackward)] void store(int i, float x) { values[i] = x; }
void storeBackward(int i, inout DifferentialPair<float> x) { x = diffPair(x.p, gradients[i]); }
void storeTwice(float x) { store(0, x); store(1, x); }
float firstOf(DiffTensorView tensor) { return tensor[0]; }
void setFirst(DiffTensorView tensor, float x) { tensor.store(0, x); }

[Differentiable]
void throughHelpers(DiffTensorView input, DiffTensorView output, float x)
{
    storeTwice(x * x); // warning L4007
    output[1] = firstOf(input); // warning L4007
    setFirst(output, x); // warning L4007
}

[Differentiable]
float outrun(float x)
{
    int i = 0;
    [MaxIters(4)] while (i < 8) // warning L4001
    {
        x = sin(x);
        i++;
    }
    [MaxIters(4)] for (int j = 0; j != 8; j = j + 1) // warning L4001
        x = sin(x);
    [MaxIters(4)] for (uint size = 1; size < 256; size *= 2) // warning L4001
        x = sin(x);
    int k = 8;
    [MaxIters(4)] do // warning L4001
    {
        x = sin(x);
        --k;
    } while (k > 0);
    int count = 8;
    [MaxIters(4)] for (int j = 0; j < count; j++) // warning L4001
        x = sin(x);
    [MaxIters(2)] for (float t = 0.0; t < 1.0; t += 0.25) // warning L4001
        x = sin(x);
    return x;
}

// The look-alikes.
float ignoring(float a, float b) { return a * a; }

[ForwardDerivativeOf(ignoring)]
DifferentialPair<float> ignoringForward(DifferentialPair<float> p, DifferentialPair<float> q)
{
    return diffPair(p.p * p.p, 2.0 * p.p * p.getDifferential());
}

[BackwardDerivativeOf(ignoring)]
void ignoringBackward(inout DifferentialPair<float> p, inout DifferentialPair<float> q, float d)
{
    p = diffPair(p.p, 2.0 * p.p * d);
}

float masked(float x, float limit) { return x > limit ? x : 0.0; }

[BackwardDerivativeOf(masked)]
void maskedBackward(inout DifferentialPair<float> x, inout DifferentialPair<float> limit, float d)
{
    if (x.p > limit.p)
        x = diffPair(x.p, d);
}

float frozen(float x) { return x; }
[ForwardDerivativeOf(frozen)] DifferentialPair<float> frozenForward(DifferentialPair<float> x) { return diffPair(x.p, 0.0); }
[BackwardDerivativeOf(frozen)] void frozenBackward(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, 0.0); }

float nudged(float x, float by) { return x + 1e-5 * by; }

[ForwardDerivativeOf(nudged)]
DifferentialPair<float> straightThrough(DifferentialPair<float> x, DifferentialPair<float> by)
{
    return diffPair(nudged(x.p, by.p), x.d);
}

[TreatAsDifferentiable] void plainStore(float x) { values[0] = x; }
[Differentiable] void plainSetter(float x) { plainStore(x); }

void record(float x) { values[7] = x; }
uint rowsOf(DiffTensorView tensor) { return tensor.size(0); }

[Differentiable]
float quiet(DiffTensorView input, float x, int n)
{
    record(x);
    storeTwice(detach(x));
    x *= no_diff firstOf(input) * rowsOf(input);
    int i = 0;
    [MaxIters(4)] while (i < 8)
    {
        x = sin(x);
        i += 2;
    }
    int j = 0;
    [MaxIters(4)] while (j < 8)
    {
        if (x > 0.0)
            j += n;
        j++;
    }
    int count = 8;
    count = min(count, n);
    [MaxIters(4)] for (int k = 0; k < count; k++)
        x = sin(x);
    [MaxIters(8)] for (uint size = 1; size < 256; size *= 2)
        x = sin(x);
    return x;
}
