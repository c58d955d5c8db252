// Right rules, in which `planted_faults.py` plants faults: losses, encodings and layers.

[BackwardDerivative(crossEntropyBackward)]
float crossEntropy(float4 logits, no_diff float4 truth)
{
    let top = max(max(logits.x, logits.y), max(logits.z, logits.w));
    return dot(truth, top + log(dot(exp(logits - top), 1.0)) - logits);
}

void crossEntropyBackward(inout DifferentialPair<float4> logits, float4 truth, float d)
{
    let odds = exp(logits.p);
    logits = diffPair(logits.p, d * (dot(truth, 1.0) * odds / dot(odds, 1.0) - truth));
}

[BackwardDerivative(similarityBackward)]
float similarity(float3 a, float3 b) { return dot(a, b) * rsqrt(dot(a, a) * dot(b, b)); }

void similarityBackward(inout DifferentialPair<float3> a, inout DifferentialPair<float3> b, float d)
{
    let aa = dot(a.p, a.p);
    let bb = dot(b.p, b.p);
    let ab = dot(a.p, b.p);
    let scale = d * rsqrt(aa * bb);
    a = diffPair(a.p, scale * (b.p - a.p * ab / aa));
    b = diffPair(b.p, scale * (a.p - b.p * ab / bb));
}

[ForwardDerivative(bandsForward)]
float[2 * N] bands<let N : int>(float x)
{
    float waves[2 * N];
    for (int i = 0; i < N; i++) sincos(x * float(1 << i), waves[2 * i], waves[2 * i + 1]);
    return waves;
}

DifferentialPair<float[2 * N]> bandsForward<let N : int>(DifferentialPair<float> x)
{
    float slopes[2 * N];
    for (int i = 0; i < N; i++)
    {
        let rate = float(1 << i);
        slopes[2 * i] = rate * cos(rate * x.p) * x.d;
        slopes[2 * i + 1] = -rate * sin(rate * x.p) * x.d;
    }
    return diffPair(bands<N>(x.p), slopes);
}

[BackwardDerivative(shrinkBackward)]
float3 shrink(float3 x, float margin) { return select(abs(x) > margin, x - margin * float3(sign(x)), 0.01 * x); }

void shrinkBackward(inout DifferentialPair<float3> x, inout DifferentialPair<float> margin, float3 d)
{
    let isOutside = abs(x.p) > margin.p;
    margin = diffPair(margin.p, -dot(select(isOutside, d, 0.0), float3(sign(x.p))));
    x = diffPair(x.p, select(isOutside, d, 0.01 * d));
}

[BackwardDerivative(tukeyBackward)]
float tukey(float error, float reach)
{
    let u = min(error * error / (reach * reach), 1.0);
    return 1.0 - (1.0 - u) * (1.0 - u) * (1.0 - u);
}

void tukeyBackward(inout DifferentialPair<float> error, inout DifferentialPair<float> reach, float d)
{
    let u = error.p * error.p / (reach.p * reach.p);
    float du = 0.0;
    if (u < 1.0) du = 3.0 * (1.0 - u) * (1.0 - u) * d;
    error = diffPair(error.p, du * 2.0 * error.p / (reach.p * reach.p));
    reach = diffPair(reach.p, -du * 2.0 * u / reach.p);
}

StructuredBuffer<float> grid;
RWStructuredBuffer<Atomic<float>> gridGrads;

// gradcheck: at in 0..3
[BackwardDerivative(bilinearBackward)]
float bilinear(float2 at)
{
    let first = int(at.y) * 5 + int(at.x);
    let t = frac(at);
    return lerp(lerp(grid[first], grid[first + 1], t.x), lerp(grid[first + 5], grid[first + 6], t.x), t.y);
}

void bilinearBackward(inout DifferentialPair<float2> at, float d)
{
    let first = int(at.p.y) * 5 + int(at.p.x);
    let t = frac(at.p);
    let s = 1.0 - t;
    let v = float4(grid[first], grid[first + 1], grid[first + 5], grid[first + 6]);
    gridGrads[first].add(s.x * s.y * d);
    gridGrads[first + 1].add(t.x * s.y * d);
    gridGrads[first + 5].add(s.x * t.y * d);
    gridGrads[first + 6].add(t.x * t.y * d);
    at = diffPair(at.p, d * float2(lerp(v.y - v.x, v.w - v.z, t.y), lerp(v.z - v.x, v.w - v.y, t.x)));
}

struct Dense
{
    float* weights;
    float* weightGrads;

    [BackwardDerivative(applyBackward)]
    float2 apply(float3 x)
    {
        float2 y;
        for (int row = 0; row < 2; row++)
        {
            float sum = weights[4 * row + 3];
            for (int i = 0; i < 3; i++) sum += weights[4 * row + i] * x[i];
            y[row] = tanh(sum);
        }
        return y;
    }

    void applyBackward(inout DifferentialPair<float3> x, float2 d)
    {
        let y = apply(x.p);
        let inner = d * (1.0 - y * y);
        float3 back = 0.0;
        for (int row = 0; row < 2; row++)
        {
            weightGrads[4 * row + 3] += inner[row];
            for (int i = 0; i < 3; i++)
            {
                weightGrads[4 * row + i] += inner[row] * x.p[i];
                back[i] += inner[row] * weights[4 * row + i];
            }
        }
        x = diffPair(x.p, back);
    }
}

RWStructuredBuffer<float> image;
RWStructuredBuffer<float> imageGrads;

[BackwardDerivative(roughnessBackward)]
float roughness(uint pixel)
{
    let bend = image[pixel] - 2.0 * image[pixel + 1] + image[pixel + 2];
    return sqrt(bend * bend + 0.01);
}

void roughnessBackward(uint pixel, float d)
{
    let first = image[pixel];
    let middle = image[pixel + 1];
    let last = image[pixel + 2];
    let bend = first - 2.0 * middle + last;
    let dBend = d * bend / sqrt(bend * bend + 0.01);
    imageGrads[pixel] += dBend;
    imageGrads[pixel + 1] += -2.0 * dBend;
    imageGrads[pixel + 2] += dBend;
}

[BackwardDerivative(settleBackward)]
void settle(inout float2 state, float stiffness, no_diff float time)
{
    state.y -= time * stiffness * sin(state.x);
    state.x += time * state.y;
}

void settleBackward(inout DifferentialPair<float2> state, inout DifferentialPair<float> stiffness, float time)
{
    let later = state.d;
    let dSpeed = later.y + time * later.x;
    let pull = time * dSpeed;
    stiffness = diffPair(stiffness.p, -pull * sin(state.p.x));
    state = diffPair(state.p, float2(later.x - pull * stiffness.p * cos(state.p.x), dSpeed));
}
