// Right rules, in which `planted_faults.py` plants faults: shading, cameras and volumes.

// gradcheck: cosine in 0..1; roughness in 0.05..1
[BackwardDerivative(distributionBackward)]
float distribution(float cosine, float roughness)
{
    let a2 = roughness * roughness;
    let k = cosine * cosine * (a2 - 1.0) + 1.0;
    return a2 / (3.14159265 * k * k);
}

void distributionBackward(inout DifferentialPair<float> cosine, inout DifferentialPair<float> roughness, float d)
{
    let a2 = roughness.p * roughness.p;
    let c2 = cosine.p * cosine.p;
    let k = c2 * (a2 - 1.0) + 1.0;
    let dk = -2.0 * a2 * d / (3.14159265 * k * k * k);
    let da2 = d / (3.14159265 * k * k) + dk * c2;
    cosine = diffPair(cosine.p, dk * 2.0 * cosine.p * (a2 - 1.0));
    roughness = diffPair(roughness.p, 2.0 * roughness.p * da2);
}

[ForwardDerivative(fresnelForward)]
float3 fresnel(float3 base, float cosine) { return base + (1.0 - base) * pow(1.0 - saturate(cosine), 5.0); }

DifferentialPair<float3> fresnelForward(DifferentialPair<float3> base, DifferentialPair<float> cosine)
{
    let m = 1.0 - saturate(cosine.p);
    let m4 = m * m * m * m;
    float3 slope = base.d * (1.0 - m4 * m);
    if (cosine.p > 0.0) slope = slope - (1.0 - base.p) * 5.0 * m4 * cosine.d;
    return diffPair(fresnel(base.p, cosine.p), slope);
}

struct Camera : IDifferentiable
{
    float2 focal;
    float distortion;
}

// gradcheck: at.z in 0.5..8
[BackwardDerivative(projectBackward)]
float2 project(Camera camera, float3 at)
{
    let plane = at.xy / at.z;
    return camera.focal * plane * (1.0 + camera.distortion * dot(plane, plane));
}

void projectBackward(inout DifferentialPair<Camera> camera, inout DifferentialPair<float3> at, float2 d)
{
    let plane = at.p.xy / at.p.z;
    let r2 = dot(plane, plane);
    let gain = 1.0 + camera.p.distortion * r2;
    let dGain = dot(d, camera.p.focal * plane);
    let dPlane = d * camera.p.focal * gain + 2.0 * dGain * camera.p.distortion * plane;
    Camera.Differential found;
    found.focal = d * plane * gain;
    found.distortion = dGain * r2;
    camera = diffPair(camera.p, found);
    at = diffPair(at.p, float3(dPlane, -dot(dPlane, plane)) / at.p.z);
}

[BackwardDerivative(opacityBackward)]
float opacity(float2 offset, float3 conic, float strength)
{
    let power = -0.5 * (conic.x * offset.x * offset.x + conic.z * offset.y * offset.y) - conic.y * offset.x * offset.y;
    if (power > 0.0) return 0.0;
    return min(0.99, strength * exp(power));
}

void opacityBackward(inout DifferentialPair<float2> offset, inout DifferentialPair<float3> conic,
                     inout DifferentialPair<float> strength, float d)
{
    let o = offset.p;
    let c = conic.p;
    let power = -0.5 * (c.x * o.x * o.x + c.z * o.y * o.y) - c.y * o.x * o.y;
    let falloff = exp(min(power, 0.0));
    let live = power > 0.0 || strength.p * falloff > 0.99 ? 0.0 : d;
    let dPower = live * strength.p * falloff;
    offset = diffPair(o, -dPower * float2(c.x * o.x + c.y * o.y, c.z * o.y + c.y * o.x));
    conic = diffPair(c, -dPower * float3(0.5 * o.x * o.x, o.x * o.y, 0.5 * o.y * o.y));
    strength = diffPair(strength.p, live * falloff);
}

// gradcheck: density in 0..3
[BackwardDerivative(marchBackward)]
float march(float density[6], float glow[6])
{
    float light = 0.0, through = 1.0;
    for (int i = 0; i < 6; i++)
    {
        let kept = exp(-density[i]);
        light += through * (1.0 - kept) * glow[i];
        through *= kept;
    }
    return light;
}

void marchBackward(inout DifferentialPair<float[6]> density, inout DifferentialPair<float[6]> glow, float d)
{
    float rest = march(density.p, glow.p), through = 1.0;
    float dDensity[6], dGlow[6];
    for (int i = 0; i < 6; i++)
    {
        let kept = exp(-density.p[i]);
        let weight = through * (1.0 - kept);
        rest = rest - weight * glow.p[i];
        through = through * kept;
        dGlow[i] = weight * d;
        dDensity[i] = (through * glow.p[i] - rest) * d;
    }
    density = diffPair(density.p, dDensity);
    glow = diffPair(glow.p, dGlow);
}

[BackwardDerivative(boxBackward)]
float box(float2 at, float2 size)
{
    let q = abs(at) - size;
    return length(max(q, 0.0)) + min(max(q.x, q.y), 0.0);
}

void boxBackward(inout DifferentialPair<float2> at, inout DifferentialPair<float2> size, float d)
{
    let q = abs(at.p) - size.p;
    float2 dq = q.x > q.y ? float2(d, 0.0) : float2(0.0, d);
    if (max(q.x, q.y) > 0.0) dq = d * normalize(max(q, 0.0));
    at = diffPair(at.p, dq * float2(sign(at.p)));
    size = diffPair(size.p, -dq);
}

[ForwardDerivative(mirrorForward)]
void mirror(float3 ray, float3 normal, out float3 bounced, out float depth)
{
    depth = dot(ray, normal);
    bounced = ray - 2.0 * depth * normal;
}

void mirrorForward(DifferentialPair<float3> ray, DifferentialPair<float3> normal, out DifferentialPair<float3> bounced,
                   out DifferentialPair<float> depth)
{
    let along = dot(ray.p, normal.p);
    let change = dot(ray.d, normal.p) + dot(ray.p, normal.d);
    depth = diffPair(along, change);
    bounced = diffPair(ray.p - 2.0 * along * normal.p, ray.d - 2.0 * (change * normal.p + along * normal.d));
}

[BackwardDerivative(spreadBackward)]
float3x3 spread(float3x3 frame, float3x3 inner) { return mul(mul(frame, inner), transpose(frame)); }

void spreadBackward(inout DifferentialPair<float3x3> frame, inout DifferentialPair<float3x3> inner, float3x3 d)
{
    let f = frame.p;
    let left = mul(d, f);
    let right = mul(transpose(d), f);
    frame = diffPair(f, mul(left, transpose(inner.p)) + mul(right, inner.p));
    inner = diffPair(inner.p, mul(transpose(f), left));
}
