// More idioms that a model wrote, with loops, structs, helpers, written rules and `half`. The marks are those of
// common.slang.

struct Ray : IDifferentiable { float3 origin; float3 direction; }
struct Blob : IDifferentiable { float2 centre; float radius; float opacity; }

// nan: planeHit(Ray(float3(0.0, 0.0, 1.0), float3(1.0, 0.0, 0.0)), 0.5)
[Differentiable] float planeHit(Ray ray, float height)
{
    let t = (height - ray.origin.z) / ray.direction.z; // here
    if (!(t > 0.0 && t < 1000.0))
        return 1000.0;
    return t;
}

// nan: slabEntry(Ray(float3(-2.0, 0.5, 0.5), float3(1.0, 0.0, 0.0)))
[Differentiable] float slabEntry(Ray ray)
{
    let inverse = 1.0 / ray.direction; // here
    let near = min((0.0 - ray.origin) * inverse, (1.0 - ray.origin) * inverse);
    return max(near.x, max(near.y, near.z));
}

// nan: triangleU(Ray(float3(0.2, 0.2, 1.0), float3(1.0, 0.0, 0.0)), float3(1.0, 0.0, 0.0), float3(0.0, 1.0, 0.0))
[Differentiable] float triangleU(Ray ray, float3 edge1, float3 edge2)
{
    let p = cross(ray.direction, edge2);
    let det = dot(edge1, p);
    let u = dot(ray.origin, p) / det; // here
    return abs(det) < 1e-7 ? -1.0 : u;
}

// nan: slerpWeight(float4(0.0, 0.0, 0.0, 1.0), float4(0.0, 0.0, 0.0, 1.0), 0.5)
[Differentiable] float slerpWeight(float4 a, float4 b, float t)
{
    let cosine = min(abs(dot(a, b)), 1.0);
    let angle = acos(cosine);
    let weight = sin(t * angle) / sin(angle); // here
    return select(cosine > 0.9995, t, weight);
}

// nan: longitude(float3(0.0, 1.0, 0.0))
// gradcheck: unit direction
[Differentiable] float longitude(float3 direction)
{
    return 0.5 + atan2(direction.z, direction.x) / 6.2831853; // here
}

// nan: nearestPull({1.0, 2.0, 3.0}, 2.0)
[Differentiable] float nearestPull(float points[3], float x)
{
    float total = 0.0;
    for (int i = 0; i < 3; i++)
    {
        let gap = points[i] - x;
        let pull = 1.0 / gap; // here
        if (abs(gap) < 0.01)
            continue;
        total += pull;
    }
    return total;
}

// nan: unpremultiplied(float4(0.0, 0.0, 0.0, 0.0))
[Differentiable] float3 unpremultiplied(float4 colour)
{
    return select(colour.a > 0.0, colour.rgb / colour.a, float3(0.0)); // here
}

// nan: saturation(float3(0.0, 0.0, 0.0))
[Differentiable] float saturation(float3 rgb)
{
    let high = max(rgb.r, max(rgb.g, rgb.b));
    let low = min(rgb.r, min(rgb.g, rgb.b));
    float s = (high - low) / high; // here
    if (high <= 0.0)
        s = 0.0;
    return s;
}

// nan: mish(100.0)
[Differentiable] float mish(float x)
{
    return x * tanh(log(1.0 + exp(x))); // here
}

// nan: halfSigmoid(-12.0h)
// gradcheck: x in -16..16
[Differentiable] half halfSigmoid(half x)
{
    return 1.0h / (1.0h + exp(-x)); // here
}

// nan: halfDirection(half2(0.0h, 0.0h))
// gradcheck: v in -4..4
[Differentiable] half2 halfDirection(half2 v)
{
    return v / max(sqrt(v.x * v.x + v.y * v.y), 1e-4h); // here
}

// nan: logCosh(100.0, 0.0)
[Differentiable] float logCosh(float prediction, float target)
{
    return log(cosh(prediction - target)); // here
}

// nan: smoothMinimum(-100.0, 1.0)
[Differentiable] float smoothMinimum(float a, float b)
{
    return -log2(exp2(-8.0 * a) + exp2(-8.0 * b)) / 8.0; // here
}

[Differentiable] float coverage(Blob blob, float2 p)
{
    let scaled = (p - blob.centre) / blob.radius;
    return blob.opacity * exp(-dot(scaled, scaled));
}

// nan: tinyBlob(Blob(float2(0.0, 0.0), 0.0, 0.5), float2(1.0, 1.0))
[Differentiable] float tinyBlob(Blob blob, float2 p)
{
    let scaled = (p - blob.centre) / blob.radius; // here
    return blob.opacity * exp(-dot(scaled, scaled));
}

// nan: rootWithRule(0.0)
[BackwardDerivative(rootBackward)] float rootWithRule(float x) { return sqrt(max(x, 0.0)); }
void rootBackward(inout DifferentialPair<float> x, float d)
{
    x = diffPair(x.p, x.p < 0.0 ? 0.0 : 0.5 * d / sqrt(x.p)); // here
}

// nan: refractedCosine(0.1, 1.5)
[Differentiable] float refractedCosine(float cosine, float eta)
{
    let k = 1.0 - eta * eta * (1.0 - cosine * cosine);
    let bent = eta * sqrt(k); // here
    return k < 0.0 ? 0.0 : bent;
}

// nan: divergence(float3(0.0, 0.5, 0.5), float3(0.2, 0.4, 0.4))
// gradcheck: p, q in 0..1
[Differentiable] float divergence(float3 p, float3 q)
{
    let terms = p * log(p / (q + 1e-6)); // here
    return dot(select(p > 0.0, terms, float3(0.0)), float3(1.0));
}

// nan: decibels(0.5, 0.5)
[Differentiable] float decibels(float a, float b)
{
    let error = (a - b) * (a - b);
    return min(-10.0 * log10(error), 100.0); // here
}

// nan: hyperbolicDistance(float2(0.25, 0.25), float2(0.25, 0.25))
// gradcheck: a, b in -0.5..0.5
[Differentiable] float hyperbolicDistance(float2 a, float2 b)
{
    let gap = dot(a - b, a - b);
    return acosh(1.0 + 2.0 * gap / ((1.0 - dot(a, a)) * (1.0 - dot(b, b)))); // here
}

// nan: meanOfKept({1.0, 2.0, 3.0, 4.0}, 10.0)
[Differentiable] float meanOfKept(float values[4], no_diff float cutoff)
{
    float sum = 0.0;
    float weight = 0.0;
    for (int i = 0; i < 4; i++)
    {
        let keep = saturate(values[i] - cutoff);
        sum += keep * values[i];
        weight += keep;
    }
    let mean = sum / weight; // here
    return weight > 0.0 ? mean : 0.0;
}

// nan: rampInside(0.5, 0.25, 0.25)
[Differentiable] float rampInside(float x, float low, float high)
{
    let t = clamp((x - low) / (high - low), 0.0, 1.0); // here
    return t * t * (3.0 - 2.0 * t);
}

// safe: guardedPlaneHit(Ray(float3(0.0, 0.0, 1.0), float3(1.0, 0.0, 0.0)), 0.5)
[Differentiable] float guardedPlaneHit(Ray ray, float height)
{
    if (abs(ray.direction.z) < 1e-6)
        return 1000.0;
    return clamp((height - ray.origin.z) / ray.direction.z, 0.0, 1000.0);
}

// safe: guardedSlerpWeight(float4(0.0, 0.0, 0.0, 1.0), float4(0.0, 0.0, 0.0, 1.0), 0.5)
[Differentiable] float guardedSlerpWeight(float4 a, float4 b, float t)
{
    let cosine = abs(dot(a, b));
    if (cosine > 0.9995)
        return t;
    let angle = acos(cosine);
    return sin(t * angle) / sin(angle);
}

// safe: guardedLongitude(float2(1.0, 1.0))
[Differentiable] float guardedLongitude(float2 p) { return dot(p, p) < 1e-12 ? 0.0 : atan2(p.y, p.x); }

// safe: softenedPull({1.0, 2.0, 3.0}, 2.0)
[Differentiable] float softenedPull(float points[3], float x)
{
    float total = 0.0;
    for (int i = 0; i < 3; i++)
    {
        let gap = points[i] - x;
        total += gap * pow(gap * gap + 0.01, -1.5);
    }
    return total;
}

// safe: layerNorm(float4(1.0, 2.0, 3.0, 4.0))
[Differentiable] float4 layerNorm(float4 x)
{
    let centred = x - 0.25 * (x.x + x.y + x.z + x.w);
    return centred / sqrt(0.25 * dot(centred, centred) + 1e-5);
}

// safe: shiftedSoftmax(float3(1.0, 2.0, 3.0))
[Differentiable] float3 shiftedSoftmax(float3 logits)
{
    let e = exp(logits - max(logits.x, max(logits.y, logits.z)));
    return e / (e.x + e.y + e.z);
}

// safe: gelu(1.0)
[Differentiable] float gelu(float x) { return 0.5 * x * (1.0 + tanh(0.7978846 * (x + 0.044715 * x * x * x))); }

// safe: lazyElu(1.0)
[Differentiable] float lazyElu(float x) { return x > 0.0 ? x : exp(x) - 1.0; }

// safe: branchedSigmoid(1.0)
[Differentiable] float branchedSigmoid(float x)
{
    if (x >= 0.0)
        return 1.0 / (1.0 + exp(-x));
    let e = exp(x);
    return e / (1.0 + e);
}

// safe: clampedSigmoid(1.0)
[Differentiable] float clampedSigmoid(float x) { return 1.0 / (1.0 + exp(-clamp(x, -30.0, 30.0))); }

// safe: sigmoidWithRule(1.0)
[BackwardDerivative(sigmoidBackward)] float sigmoidWithRule(float x) { return 1.0 / (1.0 + exp(-x)); }
void sigmoidBackward(inout DifferentialPair<float> x, float d)
{
    let s = sigmoidWithRule(x.p);
    x = diffPair(x.p, d * s * (1.0 - s));
}

// safe: logitLoss(1.0, 1.0)
[Differentiable] float logitLoss(float logit, float label)
{
    return max(logit, 0.0) - logit * label + log(1.0 + exp(-abs(logit)));
}

// safe: huber(1.0, 1.0)
[Differentiable] float huber(float error, float knee)
{
    return select(abs(error) < knee, 0.5 * error * error, knee * (abs(error) - 0.5 * knee));
}

// safe: ggx(0.5, 0.5)
// gradcheck: cosine, roughness in 0.05..1
[Differentiable] float ggx(float cosine, float roughness)
{
    let a2 = roughness * roughness;
    let d = cosine * cosine * (a2 - 1.0) + 1.0;
    return a2 / (3.1415927 * d * d);
}

// safe: flooredBlob(Blob(float2(0.0, 0.0), 1.0, 0.5), float2(1.0, 1.0))
[Differentiable] float flooredBlob(Blob blob, float2 p)
{
    return coverage(Blob(blob.centre, max(blob.radius, 1e-3), blob.opacity), p);
}

// safe: composited(float4(0.1, 0.2, 0.3, 0.4), float4(0.1, 0.2, 0.3, 0.4))
[Differentiable] float composited(float4 density, float4 shade)
{
    float light = 1.0;
    float total = 0.0;
    for (int i = 0; i < 4; i++)
    {
        let alpha = 1.0 - exp(-max(density[i], 0.0));
        total += light * alpha * shade[i];
        light *= 1.0 - alpha;
    }
    return total;
}

// safe: cosineSimilarity(float3(1.0, 2.0, 3.0), float3(1.0, 2.0, 3.0))
[Differentiable] float cosineSimilarity(float3 a, float3 b) { return dot(a, b) / max(length(a) * length(b), 1e-8); }

// safe: capsule(float2(1.0, 0.0), float2(0.5, 0.5), float2(0.5, 0.5))
[Differentiable] float capsule(float2 p, float2 a, float2 b)
{
    let along = b - a;
    let t = saturate(dot(p - a, along) / (dot(along, along) + 1e-10));
    return distance(p, a + t * along);
}

// safe: bent(float3(1.0, 2.0, 3.0), float3(1.0, 2.0, 3.0), 1.5)
// gradcheck: incident, normal, eta in -2..2
[Differentiable] float3 bent(float3 incident, float3 normal, float eta) { return refract(incident, normal, eta); }

// safe: halfSoftsign(1.0h)
// gradcheck: x in -100..100
[Differentiable] half halfSoftsign(half x) { return x / (1.0h + abs(x)); }
