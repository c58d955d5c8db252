// Gradients of a 3D Gaussian seen by six cameras: its projected covariance, and colour from spherical harmonics.
// sum: 257802.5520
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

struct Gaussian : IDifferentiable
{
    float3 position;
    float4 rotation;
    float3 scale;
    float3 coefficients[16];
}

struct Camera
{
    float3 position;
    float3x3 rotation;
    float focal;
}

struct Projected : IDifferentiable
{
    float2 center;
    float2x2 inverseCovariance;
    float3 color;
}

[Differentiable]
float3 shade(float3 sh[16], float3 direction, int degree)
{
    float x = direction.x, y = direction.y, z = direction.z;
    float3 color = 0.282095 * sh[0];
    if (degree > 0)
    {
        color += 0.488603 * (z * sh[2] - y * sh[1] - x * sh[3]);
        if (degree > 1)
        {
            float xx = x * x, yy = y * y, zz = z * z;
            color += 1.092548 * (x * y * sh[4] - y * z * sh[5] - x * z * sh[7]) +
                     0.315392 * (2.0 * zz - xx - yy) * sh[6] + 0.546274 * (xx - yy) * sh[8];
            if (degree > 2)
            {
                color += -0.590044 * (y * (3.0 * xx - yy) * sh[9] + x * (xx - 3.0 * yy) * sh[15]) +
                         2.890611 * x * y * z * sh[10] - 0.457046 * (4.0 * zz - xx - yy) * (y * sh[11] + x * sh[13]) +
                         0.373176 * z * (2.0 * zz - 3.0 * xx - 3.0 * yy) * sh[12] + 1.445306 * z * (xx - yy) * sh[14];
            }
        }
    }
    return max(color + 0.5, 0.0);
}

[Differentiable]
float3x3 covariance(float4 rotation, float3 scale)
{
    float4 q = normalize(rotation);
    float3x3 r = float3x3(1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y - q.w * q.z), 2 * (q.x * q.z + q.w * q.y),
                          2 * (q.x * q.y + q.w * q.z), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z - q.w * q.x),
                          2 * (q.x * q.z - q.w * q.y), 2 * (q.y * q.z + q.w * q.x), 1 - 2 * (q.x * q.x + q.y * q.y));
    float3x3 m = mul(r, float3x3(scale.x, 0, 0, 0, scale.y, 0, 0, 0, scale.z));
    return mul(m, transpose(m));
}

[Differentiable]
Projected project(Gaussian gaussian, Camera camera, int degree)
{
    float3 t = mul(camera.rotation, gaussian.position - camera.position);
    float3x3 jacobian = float3x3(camera.focal / t.z, 0, -camera.focal * t.x / (t.z * t.z),
                                 0, camera.focal / t.z, -camera.focal * t.y / (t.z * t.z), 0, 0, 0);
    float3x3 toScreen = mul(jacobian, camera.rotation);
    float3x3 c = mul(toScreen, mul(covariance(gaussian.rotation, gaussian.scale), transpose(toScreen)));
    c[0][0] += 0.3;
    c[1][1] += 0.3;
    float determinant = c[0][0] * c[1][1] - c[0][1] * c[1][0];
    Projected projected;
    projected.center = camera.focal * t.xy / t.z;
    projected.inverseCovariance = float2x2(c[1][1], -c[0][1], -c[1][0], c[0][0]) / determinant;
    projected.color = shade(gaussian.coefficients, normalize(gaussian.position - camera.position), degree);
    return projected;
}

float3 load3(uint at)
{
    return float3(inputs[at], inputs[at + 1], inputs[at + 2]);
}

Camera loadCamera(int index)
{
    float angle = inputs[index + 20] - 0.5;
    return { load3(index * 3) - float3(0.5, 0.5, 4.0), float3x3(cos(angle), 0, sin(angle), 0, 1, 0, -sin(angle), 0, cos(angle)), 2.0 };
}

[Differentiable]
float loss(Gaussian gaussian, int degree)
{
    float sum = 0.0;
    [MaxIters(6)]
    for (int view = 0; view < 6; view++)
    {
        let projected = project(gaussian, no_diff loadCamera(view), degree);
        float alpha = exp(-0.5 * dot(projected.center, mul(projected.inverseCovariance, projected.center)));
        float3 error = alpha * projected.color - no_diff load3(100 + view * 3);
        sum += dot(error, error);
    }
    return sum;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    uint at = id.x % 950;
    Gaussian gaussian;
    gaussian.position = load3(at) - 0.5;
    gaussian.rotation = float4(load3(at + 3), 0.5);
    gaussian.scale = load3(at + 6) + 0.1;
    for (int i = 0; i < 16; i++)
        gaussian.coefficients[i] = load3(at + 9 + 3 * i) - 0.4;
    var pair = diffPair(gaussian);
    bwd_diff(loss)(pair, int(inputs[3] * 4.0), 1.0);
    float norm = length(pair.d.position) + length(pair.d.rotation) + length(pair.d.scale);
    for (int i = 0; i < 16; i++)
        norm += dot(abs(pair.d.coefficients[i]), float3(1.0));
    result[id.x] = norm;
}
