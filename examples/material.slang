// Fits a material to photographs: each thread differentiates the error of one observation.

interface IMaterial : IDifferentiable
{
    /// The light that leaves towards the eye, for a surface whose normal is +z.
    [Differentiable] float3 shade(no_diff float3 toLight, no_diff float3 toEye);
}

struct Plastic : IMaterial
{
    float3 albedo;
    float shininess;

    // example: Plastic(float3(0.8, 0.4, 0.2), 16).shade(float3(0, 0.6, 0.8), float3(0, 0, 1))
    //     ~= float3(0.2169, 0.115, 0.06409)
    // gradcheck: shininess in 1..1000; unit toLight; unit toEye
    [Differentiable]
    float3 shade(no_diff float3 toLight, no_diff float3 toEye)
    {
        let halfway = normalize(toLight + toEye);
        let highlight = pow(max(halfway.z, 1e-3), shininess) * (shininess + 8.0) / 25.13;
        return (albedo / 3.14159 + 0.04 * highlight) * max(toLight.z, 0.0);
    }
}

struct Observation
{
    float3 toLight;
    float3 toEye;
    float3 color;
}

/// The squared error of the material at one observation.
// example: loss(Plastic(float3(0.8, 0.4, 0.2), 16),
//     Observation(float3(0, 0.6, 0.8), float3(0, 0, 1), float3(0.2))) ~= 0.02598
// gradcheck: material.shininess in 1..1000; unit seen.toLight; unit seen.toEye
[Differentiable]
float loss<M : IMaterial>(M material, Observation seen)
{
    let error = material.shade(seen.toLight, seen.toEye) - seen.color;
    return dot(error, error);
}

StructuredBuffer<Observation> observations;
RWStructuredBuffer<float4> gradients;
uniform Plastic guess;

// example: fit(uint3(0)) where guess = Plastic(float3(0.8, 0.4, 0.2), 16),
//     observations = {Observation(float3(0, 0.6, 0.8), float3(0, 0, 1), float3(0.2))}
[shader("compute")]
[numthreads(64, 1, 1)]
void fit(uint3 thread: SV_DispatchThreadID)
{
    var material = diffPair(guess);
    bwd_diff(loss)(material, observations[thread.x], 1.0);
    gradients[thread.x] = float4(material.d.albedo, material.d.shininess);
}
