// Right rules, in which `planted_faults.py` plants faults: geometry and shading.

[BackwardDerivative(complexQuotientBackward)]
float2 complexQuotient(float2 a, float2 b) { return float2(dot(a, b), a.y * b.x - a.x * b.y) / dot(b, b); }

void complexQuotientBackward(inout DifferentialPair<float2> a, inout DifferentialPair<float2> b, float2 d)
{
    let q = complexQuotient(a.p, b.p);
    let g = float2(d.x * b.p.x - d.y * b.p.y, d.x * b.p.y + d.y * b.p.x) / dot(b.p, b.p);
    a = diffPair(a.p, g);
    b = diffPair(b.p, -float2(dot(g, q), g.y * q.x - g.x * q.y));
}

[BackwardDerivative(triangleAreaBackward)]
float triangleArea(float3 a, float3 b, float3 c) { return 0.5 * length(cross(b - a, c - a)); }

void triangleAreaBackward(inout DifferentialPair<float3> a, inout DifferentialPair<float3> b,
                          inout DifferentialPair<float3> c, float d)
{
    let n = normalize(cross(b.p - a.p, c.p - a.p)) * 0.5 * d;
    a = diffPair(a.p, cross(n, c.p - b.p));
    b = diffPair(b.p, cross(n, a.p - c.p));
    c = diffPair(c.p, cross(n, b.p - a.p));
}

[ForwardDerivative(rotateForward)]
float3 rotate(float4 q, float3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

DifferentialPair<float3> rotateForward(DifferentialPair<float4> q, DifferentialPair<float3> v)
{
    let inner = cross(q.p.xyz, v.p) + q.p.w * v.p;
    let innerSlope = cross(q.d.xyz, v.p) + cross(q.p.xyz, v.d) + q.d.w * v.p + q.p.w * v.d;
    return diffPair(rotate(q.p, v.p), v.d + 2.0 * (cross(q.d.xyz, inner) + cross(q.p.xyz, innerSlope)));
}

[BackwardDerivative(inverseBackward)]
float2x2 inverse(float2x2 m) { return float2x2(m._22, -m._12, -m._21, m._11) / determinant(m); }

void inverseBackward(inout DifferentialPair<float2x2> m, float2x2 d)
{
    let flipped = transpose(inverse(m.p));
    let half = mul(flipped, d);
    m = diffPair(m.p, -mul(half, flipped));
}

struct Capsule : IDifferentiable
{
    float3 from;
    float3 to;
    float radius;

    [BackwardDerivative(distanceBackward)]
    float distanceTo(no_diff float3 point)
    {
        let axis = to - from;
        return length(point - from - axis * saturate(dot(point - from, axis) / dot(axis, axis))) - radius;
    }

    static void distanceBackward(inout DifferentialPair<Capsule> self, float3 point, float d)
    {
        let axis = self.p.to - self.p.from;
        let t = saturate(dot(point - self.p.from, axis) / dot(axis, axis));
        let pull = -normalize(point - self.p.from - axis * t) * d;
        Capsule.Differential slope;
        slope.from = pull * (1.0 - t);
        slope.to = pull * t;
        slope.radius = -d;
        self = diffPair(self.p, slope);
    }
}

// gradcheck: asymmetry, cosine in -0.9..0.9
[BackwardDerivative(phaseBackward)]
float phase(float asymmetry, float cosine)
{
    return (1.0 - asymmetry * asymmetry) * pow(1.0 + asymmetry * asymmetry - 2.0 * asymmetry * cosine, -1.5);
}

void phaseBackward(inout DifferentialPair<float> asymmetry, inout DifferentialPair<float> cosine, float d)
{
    let g = asymmetry.p;
    let base = 1.0 + g * g - 2.0 * g * cosine.p;
    let outer = -1.5 * phase(g, cosine.p) / base * d;
    asymmetry = diffPair(g, outer * 2.0 * (g - cosine.p) - 2.0 * g * pow(base, -1.5) * d);
    cosine = diffPair(cosine.p, -2.0 * g * outer);
}

[BackwardDerivative(contractBackward)]
float3 contract(float3 p)
{
    let r = length(p);
    return r <= 1.0 ? p : (2.0 - 1.0 / r) * p / r;
}

void contractBackward(inout DifferentialPair<float3> p, float3 d)
{
    let r = length(p.p);
    if (r <= 1.0)
    {
        p = diffPair(p.p, d);
        return;
    }
    let scale = (2.0 * r - 1.0) / (r * r);
    let change = 2.0 * (1.0 - r) / (r * r * r * r);
    p = diffPair(p.p, scale * d + change * dot(p.p, d) * p.p);
}

// The root of Kepler's equation, differentiated implicitly.
// gradcheck: eccentricity in 0..0.6
[BackwardDerivative(anomalyBackward)]
float anomaly(float mean, float eccentricity)
{
    float angle = mean;
    for (int i = 0; i < 12; i++)
        angle -= (angle - eccentricity * sin(angle) - mean) / (1.0 - eccentricity * cos(angle));
    return angle;
}

void anomalyBackward(inout DifferentialPair<float> mean, inout DifferentialPair<float> eccentricity, float d)
{
    let angle = anomaly(mean.p, eccentricity.p);
    let share = d / (1.0 - eccentricity.p * cos(angle));
    mean = diffPair(mean.p, share);
    eccentricity = diffPair(eccentricity.p, share * sin(angle));
}

[BackwardDerivative(compositeBackward)]
void composite(float4 layer, inout float3 colour, inout float clearness)
{
    colour += clearness * layer.a * layer.rgb;
    clearness *= 1.0 - layer.a;
}

void compositeBackward(inout DifferentialPair<float4> layer, inout DifferentialPair<float3> colour,
                       inout DifferentialPair<float> clearness)
{
    let seen = dot(layer.p.rgb, colour.d);
    layer = diffPair(layer.p, clearness.p * float4(layer.p.a * colour.d, seen - clearness.d));
    clearness = diffPair(clearness.p, layer.p.a * seen + (1.0 - layer.p.a) * clearness.d);
}

enum Falloff { Linear, Square, Exponential = 7 }

[BackwardDerivative(attenuateBackward)]
float attenuate(Falloff kind, float range)
{
    switch (kind)
    {
    case Falloff.Linear: return 1.0 - 0.25 * range;
    case Falloff.Square: return 1.0 / (1.0 + range * range);
    default: return exp(-0.5 * range);
    }
}

void attenuateBackward(Falloff kind, inout DifferentialPair<float> range, float d)
{
    let value = attenuate(kind, range.p);
    switch (kind)
    {
    case Falloff.Linear: range = diffPair(range.p, -0.25 * d); break;
    case Falloff.Square: range = diffPair(range.p, -2.0 * range.p * value * value * d); break;
    default: range = diffPair(range.p, -0.5 * value * d); break;
    }
}
