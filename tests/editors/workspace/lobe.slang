// A specular lobe whose roughness is fitted to measurements.
__exported import shaping;

RWStructuredBuffer<float> gradients;

/// The GGX distribution of microfacet normals.
[Differentiable]
float ggx(float roughness, no_diff float cosTheta)
{
    float alpha = softplus(roughness);
    float a2 = alpha * alpha;
    float d = cosTheta * cosTheta * (a2 - 1.0) + 1.0;
    return a2 / (3.14159 * d * d);
}

[BackwardDerivativeOf(softplus)]
void softplusBackward(inout DifferentialPair<float> x, float dResult)
{
    x = diffPair(x.p, dResult / (1.0 + exp(-x.p)));
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID)
{
    var roughness = diffPair(0.3);
    bwd_diff(ggx)(roughness, float(id.x) / 64.0, 1.0);
    gradients[id.x] = roughness.d;
}
