// Right rules, in which `planted_faults.py` plants faults: forces, fields and colours.

[BackwardDerivative(contactBackward)]
float2 contact(float2 velocity, float depth, float friction)
{
    if (depth <= 0.0) return 0.0;
    let push = depth * max(1.0 - velocity.y, 0.0);
    return float2(-clamp(4.0 * velocity.x, -1.0, 1.0) * friction * push, push);
}

void contactBackward(inout DifferentialPair<float2> velocity, inout DifferentialPair<float> depth,
                     inout DifferentialPair<float> friction, float2 d)
{
    let v = velocity.p;
    let slip = clamp(4.0 * v.x, -1.0, 1.0);
    float2 dv = 0.0;
    float dDepth = 0.0, dFriction = 0.0;
    if (depth.p > 0.0 && v.y < 1.0)
    {
        let push = depth.p * (1.0 - v.y);
        let dPush = d.y - slip * friction.p * d.x;
        dv = float2(abs(v.x) < 0.25 ? -4.0 * friction.p * push * d.x : 0.0, -depth.p * dPush);
        dDepth = (1.0 - v.y) * dPush;
        dFriction = -slip * push * d.x;
    }
    velocity = diffPair(v, dv);
    depth = diffPair(depth.p, dDepth);
    friction = diffPair(friction.p, dFriction);
}

// gradcheck: reach in 0.2..3
[ForwardDerivative(kernelForward)]
float kernel(float3 offset, float reach)
{
    let q = length(offset) / reach;
    if (q < 1.0) return 1.0 - 1.5 * q * q + 0.75 * q * q * q;
    return q < 2.0 ? 0.25 * pow(2.0 - q, 3.0) : 0.0;
}

DifferentialPair<float> kernelForward(DifferentialPair<float3> offset, DifferentialPair<float> reach)
{
    let q = length(offset.p) / reach.p;
    let dq = (dot(normalize(offset.p), offset.d) - q * reach.d) / reach.p;
    float slope = -0.75 * max(2.0 - q, 0.0) * (2.0 - q);
    if (q < 1.0) slope = 2.25 * q * q - 3.0 * q;
    return diffPair(kernel(offset.p, reach.p), slope * dq);
}

[BackwardDerivative(capsuleBackward)]
float capsule(float2 at, float2 end)
{
    let t = saturate(dot(at, end) / dot(end, end));
    return length(at - t * end);
}

void capsuleBackward(inout DifferentialPair<float2> at, inout DifferentialPair<float2> end, float d)
{
    let t = saturate(dot(at.p, end.p) / dot(end.p, end.p));
    let away = d * normalize(at.p - t * end.p);
    at = diffPair(at.p, away);
    end = diffPair(end.p, -t * away);
}

[BackwardDerivative(saturationBackward)]
float saturation(float3 c) { return max(c.r, max(c.g, c.b)) - 0.5 * min(c.r, min(c.g, c.b)); }

void saturationBackward(inout DifferentialPair<float3> c, float d)
{
    let p = c.p;
    float3 high = p.g > p.b ? float3(0.0, d, 0.0) : float3(0.0, 0.0, d);
    if (p.r > max(p.g, p.b)) high = float3(d, 0.0, 0.0);
    float3 low = p.g < p.b ? float3(0.0, d, 0.0) : float3(0.0, 0.0, d);
    if (p.r < min(p.g, p.b)) low = float3(d, 0.0, 0.0);
    c = diffPair(p, high - 0.5 * low);
}

[ForwardDerivative(filmicForward)]
float3 filmic(float3 x) { return saturate(x * (2.5 * x + 0.03) / (x * (2.4 * x + 0.6) + 0.14)); }

DifferentialPair<float3> filmicForward(DifferentialPair<float3> x)
{
    let below = x.p * (2.4 * x.p + 0.6) + 0.14;
    let y = x.p * (2.5 * x.p + 0.03) / below;
    let slope = (5.0 * x.p + 0.03 - y * (4.8 * x.p + 0.6)) / below;
    return diffPair(saturate(y), select(y == saturate(y), slope * x.d, 0.0));
}

[BackwardDerivative(volumeBackward)]
float volume(float3 corners[4]) { return dot(corners[1] - corners[0], cross(corners[2] - corners[0], corners[3] - corners[0])); }

void volumeBackward(inout DifferentialPair<float3[4]> corners, float d)
{
    let a = corners.p[1] - corners.p[0];
    let b = corners.p[2] - corners.p[0];
    let c = corners.p[3] - corners.p[0];
    float3 found[4];
    found[1] = d * cross(b, c);
    found[2] = d * cross(c, a);
    found[3] = d * cross(a, b);
    found[0] = -(found[1] + found[2] + found[3]);
    corners = diffPair(corners.p, found);
}

// gradcheck: target in 0.1..8; weight in 0.1..2
[BackwardDerivative(rootBackward)]
float root(float target, float weight)
{
    float x = 1.0;
    for (int i = 0; i < 20; i++) x -= (weight * x * x * x + x - target) / (3.0 * weight * x * x + 1.0);
    return x;
}

void rootBackward(inout DifferentialPair<float> target, inout DifferentialPair<float> weight, float d)
{
    let x = root(target.p, weight.p);
    let along = d / (3.0 * weight.p * x * x + 1.0);
    target = diffPair(target.p, along);
    weight = diffPair(weight.p, -along * x * x * x);
}

StructuredBuffer<float2> places;
StructuredBuffer<uint2> edges;
RWStructuredBuffer<float2> placeGrads;

[BackwardDerivative(stretchBackward)]
float stretch(uint edge, float rest)
{
    let gap = places[edges[edge].x] - places[edges[edge].y];
    let strain = dot(gap, gap) - rest;
    return 0.5 * strain * strain;
}

void stretchBackward(uint edge, inout DifferentialPair<float> rest, float d)
{
    let ends = edges[edge];
    let gap = places[ends.x] - places[ends.y];
    let dStrain = (dot(gap, gap) - rest.p) * d;
    placeGrads[ends.x] += 2.0 * dStrain * gap;
    placeGrads[ends.y] += -2.0 * dStrain * gap;
    rest = diffPair(rest.p, -dStrain);
}

[BackwardDerivative(poolBackward)]
float pool(TensorView<float> cells, TensorView<float> cellGrads, uint row, float gain)
{
    return gain * max(cells[uint2(row, 0)], cells[uint2(row, 1)]);
}

void poolBackward(TensorView<float> cells, TensorView<float> cellGrads, uint row, inout DifferentialPair<float> gain, float d)
{
    let best = uint2(row, cells[uint2(row, 0)] > cells[uint2(row, 1)] ? 0 : 1);
    cellGrads[best] += gain.p * d;
    gain = diffPair(gain.p, cells[best] * d);
}
