// Right rules, in which `planted_faults.py` plants faults: activations and losses.

[BackwardDerivative(mishBackward)]
float mish(float x) { return x * tanh(log(1.0 + exp(x))); }

void mishBackward(inout DifferentialPair<float> x, float d)
{
    let t = tanh(log(1.0 + exp(x.p)));
    let gate = 1.0 / (1.0 + exp(-x.p));
    x = diffPair(x.p, d * (t + x.p * gate * (1.0 - t * t)));
}

[BackwardDerivative(hardSwishBackward)]
float hardSwish(float x) { return x * clamp(x + 3.0, 0.0, 6.0) / 6.0; }

void hardSwishBackward(inout DifferentialPair<float> x, float d)
{
    float slope = 0.0;
    if (x.p > 3.0)
        slope = 1.0;
    else if (x.p > -3.0)
        slope = x.p / 3.0 + 0.5;
    x = diffPair(x.p, slope * d);
}

[ForwardDerivative(celuForward)]
float celu(float x, float alpha) { return x > 0.0 ? x : alpha * (exp(x / alpha) - 1.0); }

DifferentialPair<float> celuForward(DifferentialPair<float> x, DifferentialPair<float> alpha)
{
    if (x.p > 0.0) return x;
    let ratio = x.p / alpha.p;
    let e = exp(ratio);
    return diffPair(celu(x.p, alpha.p), e * x.d + (e - 1.0 - ratio * e) * alpha.d);
}

[BackwardDerivative(huberBackward)]
float huber(float guess, no_diff float truth, float knee)
{
    let gap = abs(guess - truth);
    return gap < knee ? 0.5 * gap * gap : knee * (gap - 0.5 * knee);
}

void huberBackward(inout DifferentialPair<float> guess, float truth, inout DifferentialPair<float> knee, float d)
{
    let gap = guess.p - truth;
    if (abs(gap) < knee.p)
    {
        guess = diffPair(guess.p, gap * d);
        knee = diffPair(knee.p, 0.0);
    }
    else
    {
        guess = diffPair(guess.p, knee.p * float(sign(gap)) * d);
        knee = diffPair(knee.p, (abs(gap) - knee.p) * d);
    }
}

// gradcheck: chance in 0.05..0.95
[BackwardDerivative(focalBackward)]
float focal(float chance, no_diff bool isHit)
{
    let p = isHit ? chance : 1.0 - chance;
    return -(1.0 - p) * (1.0 - p) * log(p);
}

void focalBackward(inout DifferentialPair<float> chance, bool isHit, float d)
{
    let p = isHit ? chance.p : 1.0 - chance.p;
    let miss = 1.0 - p;
    let slope = 2.0 * miss * log(p) - miss * miss / p;
    chance = diffPair(chance.p, (isHit ? slope : -slope) * d);
}

[BackwardDerivative(rootMeanNormBackward)]
float[5] rootMeanNorm(float values[5], float gain)
{
    float squares = 0.001;
    for (int i = 0; i < 5; i++) squares += values[i] * values[i] / 5.0;
    float scaled[5];
    for (int i = 0; i < 5; i++) scaled[i] = gain * values[i] * rsqrt(squares);
    return scaled;
}

void rootMeanNormBackward(inout DifferentialPair<float[5]> values, inout DifferentialPair<float> gain, float d[5])
{
    float squares = 0.001;
    float along = 0.0;
    for (int i = 0; i < 5; i++)
    {
        let value = values.p[i];
        squares += value * value / 5.0;
        along += value * d[i];
    }
    let inverse = rsqrt(squares);
    float slopes[5];
    for (int i = 0; i < 5; i++)
    {
        let value = values.p[i];
        let adjoint = d[i];
        slopes[i] = gain.p * inverse * (adjoint - value * along / (5.0 * squares));
    }
    values = diffPair(values.p, slopes);
    gain = diffPair(gain.p, along * inverse);
}

[BackwardDerivative(smoothMinimumBackward)]
float smoothMinimum(float a, float b, no_diff float width)
{
    let h = saturate(0.5 + 0.5 * (b - a) / width);
    return lerp(b, a, h) - width * h * (1.0 - h);
}

void smoothMinimumBackward(inout DifferentialPair<float> a, inout DifferentialPair<float> b, float width, float d)
{
    let h = saturate(0.5 + 0.5 * (b.p - a.p) / width);
    a = diffPair(a.p, h * d);
    b = diffPair(b.p, d - h * d);
}

[BackwardDerivative(toDisplayBackward)]
float toDisplay(float linearValue)
{
    if (linearValue <= 0.0031308) return 12.92 * linearValue;
    return 1.055 * pow(linearValue, 1.0 / 2.4) - 0.055;
}

void toDisplayBackward(inout DifferentialPair<float> linearValue, float d)
{
    let v = linearValue.p;
    linearValue = diffPair(v, v <= 0.0031308 ? 12.92 * d : 1.055 / 2.4 * pow(v, 1.0 / 2.4 - 1.0) * d);
}

[BackwardDerivative(wingBackward)]
float wing(float gap) { return abs(gap) < 40.0 ? 40.0 * log(1.0 + abs(gap) / 2.0) : abs(gap) * 1.5 + 61.78; }

void wingBackward(inout DifferentialPair<float> gap, float d)
{
    let side = float(sign(gap.p));
    if (abs(gap.p) < 40.0)
        gap = diffPair(gap.p, d * side * 40.0 / (2.0 + abs(gap.p)));
    else
        gap = diffPair(gap.p, d * side * 1.5);
}
