// Three small pieces of a fit. The guide "Finding a wrong gradient" breaks each of them, and then finds the fault.

struct Sample : IDifferentiable { float value; float weight; }

// example: shade(0.5, 2.0) ~= 0.5
[Differentiable]
float shade(float albedo, no_diff float light)
{
    float lit = albedo * light;
    Sample s = { lit, 0.5 };
    return s.value * s.weight;
}

// example: squash(1.0, 0.25) ~= 0.8
// gradcheck: knee in 0.1..4
[BackwardDerivative(squashBackward)]
float squash(float x, float knee)
{
    return x / (knee + abs(x));
}

void squashBackward(inout DifferentialPair<float> x, inout DifferentialPair<float> knee, float d)
{
    float sum = knee.p + abs(x.p);
    x = diffPair(x.p, d * knee.p / (sum * sum));
    knee = diffPair(knee.p, -d * x.p / (sum * sum));
}

/// How squarely a direction points up. One that is too short to have a direction gives 0.
// example: facing(float3(0.0, 3.0, 4.0)) ~= 0.8
[Differentiable]
float facing(float3 direction)
{
    float size = length(direction);
    float cosine = direction.z / max(size, 1e-6);
    return size > 1e-6 ? cosine : 0.0;
}
