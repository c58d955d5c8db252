// Idioms that a model wrote. Above each is a call: `nan` at a point where slangc's gradient is not finite, or `safe` at
// any point. `here` marks the line of the first operation. tests/finder/nans.py holds the labels to slangc's SPIR-V.

// nan: angleBetween(float3(0.0, 0.0, 1.0), float3(0.0, 0.0, 1.0))
[Differentiable] float angleBetween(float3 a, float3 b)
{
    let cosine = clamp(dot(a, b), -1.0, 1.0);
    return acos(cosine); // here
}

// nan: directionOrUp(float3(0.0, 0.0, 0.0))
[Differentiable] float3 directionOrUp(float3 v)
{
    let size = length(v);
    let unit = v / size; // here
    return size > 1e-6 ? unit : float3(0.0, 1.0, 0.0);
}

// nan: entropyTerm(0.0)
[Differentiable] float entropyTerm(float p)
{
    return select(p > 0.0, -p * log(p), 0.0); // here
}

// nan: logSumExp(100.0, 1.0)
[Differentiable] float logSumExp(float a, float b)
{
    return log(exp(a) + exp(b)); // here
}

// nan: softmaxFirst(float3(100.0, 0.0, 0.0))
[Differentiable] float softmaxFirst(float3 logits)
{
    let e = exp(logits); // here
    return e.x / (e.x + e.y + e.z);
}

// nan: swish(-100.0)
[Differentiable] float swish(float x)
{
    return x / (1.0 + exp(-x)); // here
}

// nan: elu(100.0)
[Differentiable] float elu(float x)
{
    return select(x > 0.0, x, exp(x) - 1.0); // here
}

// nan: clampedLog(0.0)
[Differentiable] float clampedLog(float p)
{
    return max(log(p), -20.0); // here
}

// nan: hitDistance(1.0, 0.0, 1.0)
[Differentiable] float hitDistance(float a, float b, float c)
{
    let discriminant = b * b - 4.0 * a * c;
    let t = (-b - sqrt(discriminant)) / (2.0 * max(a, 0.01)); // here
    if (discriminant < 0.0)
        return -1.0;
    return t;
}

// nan: segmentDistance(float2(1.0, 0.0), float2(0.5, 0.5), float2(0.5, 0.5))
[Differentiable] float segmentDistance(float2 p, float2 a, float2 b)
{
    let along = b - a;
    let t = saturate(dot(p - a, along) / dot(along, along)); // here
    return length(p - a - t * along);
}

// nan: hue(float3(0.5, 0.5, 0.5))
[Differentiable] float hue(float3 rgb)
{
    let a = 2.0 * rgb.r - rgb.g - rgb.b;
    let b = 1.7320508 * (rgb.g - rgb.b);
    return atan2(b, a); // here
}

// nan: weightedMean(float2(1.0, 2.0), float2(0.0, 0.0))
[Differentiable] float weightedMean(float2 values, float2 weights)
{
    let total = weights.x + weights.y;
    var mean = dot(values, weights) / total; // here
    if (total == 0.0)
        mean = 0.0;
    return mean;
}

// nan: flooredRatio(1.0, 0.0)
[Differentiable] float flooredRatio(float a, float b)
{
    return min(a / max(b, 1e-30), 10.0); // here
}

// nan: rodriguesFactor(float3(0.0, 0.0, 0.0))
[Differentiable] float rodriguesFactor(float3 axisAngle)
{
    let angle = length(axisAngle);
    let exact = (1.0 - cos(angle)) / (angle * angle); // here
    return lerp(0.5, select(angle < 1e-3, 0.5, exact), 1.0);
}

// nan: crossEntropy(20.0, 0.0)
[Differentiable] float crossEntropy(float logit, float label)
{
    let p = 0.5 + 0.5 * tanh(0.5 * logit);
    return -(label * log(p) + (1.0 - label) * log(1.0 - p)); // here
}

// nan: tangentOrX(float3(0.0, 0.0, 1.0))
[Differentiable] float3 tangentOrX(float3 n)
{
    let tangent = normalize(cross(n, float3(0.0, 0.0, 1.0))); // here
    if (abs(n.x) + abs(n.y) < 1e-4)
        return float3(1.0, 0.0, 0.0);
    return tangent;
}

// nan: scrubbed(0.0, 0.0)
[Differentiable] float scrubbed(float a, float b)
{
    let ratio = a / b; // here
    return isnan(ratio) || isinf(ratio) ? 0.0 : ratio;
}

// nan: inverseSquareLight(float3(1.0, 2.0, 3.0), float3(1.0, 2.0, 3.0))
[Differentiable] float inverseSquareLight(float3 p, float3 light)
{
    let offset = light - p;
    return min(1.0 / dot(offset, offset), 100.0); // here
}

// nan: elevation(1.0)
[Differentiable] float elevation(float z)
{
    return asin(saturate(z)); // here
}

// nan: tanhByHand(100.0)
[Differentiable] float tanhByHand(float x)
{
    let e = exp(2.0 * x); // here
    return 1.0 - 2.0 / (e + 1.0);
}

// safe: smoothDirection(float3(1.0, 2.0, 3.0))
[Differentiable] float3 smoothDirection(float3 v) { return v * rsqrt(dot(v, v) + 1e-8); }

// safe: flooredDirection(float3(1.0, 2.0, 3.0))
[Differentiable] float3 flooredDirection(float3 v) { return v / max(length(v), 1e-6); }

// safe: branchedDirection(float3(1.0, 2.0, 3.0))
[Differentiable] float3 branchedDirection(float3 v)
{
    if (dot(v, v) < 1e-12)
        return float3(0.0, 1.0, 0.0);
    return normalize(v);
}

// safe: lazySinc(1.0)
[Differentiable] float lazySinc(float x) { return abs(x) < 1e-4 ? 1.0 : sin(x) / x; }

// safe: twiceSelectedSinc(1.0)
[Differentiable] float twiceSelectedSinc(float x)
{
    let isZero = abs(x) < 1e-4;
    return select(isZero, 1.0, sin(x) / select(isZero, 1.0, x));
}

// safe: stableSoftplus(1.0)
[Differentiable] float stableSoftplus(float x) { return max(x, 0.0) + log(1.0 + exp(-abs(x))); }

// safe: stableSigmoid(1.0)
[Differentiable] float stableSigmoid(float x) { return 0.5 + 0.5 * tanh(0.5 * x); }

// safe: shiftedLogSumExp(1.0, 2.0)
[Differentiable] float shiftedLogSumExp(float a, float b)
{
    let top = detach(max(a, b));
    return top + log(exp(a - top) + exp(b - top));
}

// safe: marginAngle(float3(1.0, 2.0, 3.0), float3(1.0, 2.0, 3.0))
[Differentiable] float marginAngle(float3 a, float3 b) { return acos(clamp(dot(a, b), -0.9999, 0.9999)); }

// safe: sphereDistance(float3(1.0, 2.0, 3.0), 1.0)
[Differentiable] float sphereDistance(float3 p, float radius) { return length(p) - radius; }

// safe: boxDistance(float3(1.0, 2.0, 3.0), float3(1.0, 2.0, 3.0))
[Differentiable] float boxDistance(float3 p, float3 size)
{
    let q = abs(p) - size;
    return length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0);
}

// safe: selectedRoot(1.0)
[Differentiable] float selectedRoot(float x) { return select(x > 0.0, sqrt(x), 0.0); }

// safe: toSrgb(0.5)
[Differentiable] float toSrgb(float c) { return select(c <= 0.0031308, 12.92 * c, 1.055 * pow(c, 1.0 / 2.4) - 0.055); }

// safe: softsign(1.0)
[Differentiable] float softsign(float x) { return x / (1.0 + abs(x)); }

// safe: flooredLog(1.0)
[Differentiable] float flooredLog(float p) { return -log(max(p, 1e-7)); }

// safe: charbonnier(1.0, 2.0)
[Differentiable] float charbonnier(float a, float b) { return sqrt((a - b) * (a - b) + 1e-6); }

// safe: schlick(0.5, 0.5)
[Differentiable] float schlick(float f0, float cosine) { return f0 + (1.0 - f0) * pow(saturate(1.0 - cosine), 5.0); }

// safe: gaussian(1.0, 1.0)
[Differentiable] float gaussian(float x, float width)
{
    let variance = width * width + 1e-3;
    return exp(-0.5 * x * x / variance);
}

// safe: selectedReciprocal(1.0)
[Differentiable] float selectedReciprocal(float x) { return select(x == 0.0, 0.0, rcp(x)); }

// safe: plainRatio(1.0, 2.0)
[Differentiable] float plainRatio(float a, float b) { return a / b; }
