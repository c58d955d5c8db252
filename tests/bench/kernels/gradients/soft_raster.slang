// Vertex gradients of a soft rasterizer, which a written rule adds up as each triangle is loaded.
// sum: 53145.9913
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

struct Triangle : IDifferentiable
{
    float2 vertices[3];
    float3 color;
}

static float gradientNorm = 0.0;

[BackwardDerivative(loadTriangleBackward)]
Triangle loadTriangle(int index)
{
    Triangle triangle;
    for (int i = 0; i < 3; i++)
        triangle.vertices[i] = float2(inputs[index * 11 + i * 2], inputs[(index * 37 + i * 5) % 1024]);
    triangle.color = float3(inputs[index * 11 + 6], inputs[index * 11 + 7], inputs[index * 11 + 8]);
    return triangle;
}

void loadTriangleBackward(int index, Triangle.Differential gradient)
{
    for (int i = 0; i < 3; i++)
        gradientNorm += abs(gradient.vertices[i].x) + abs(gradient.vertices[i].y);
    gradientNorm += dot(abs(gradient.color), float3(1.0));
}

[Differentiable]
float segmentDistance(float2 a, float2 b, float2 p)
{
    float2 edge = b - a;
    float t = clamp(dot(p - a, edge) / dot(edge, edge), 0.0, 1.0);
    float2 offset = p - a - t * edge;
    return sqrt(dot(offset, offset) + 1e-5);
}

[Differentiable]
float signedDistance(Triangle triangle, float2 p)
{
    float nearest = 1e9;
    int turns = 0;
    [MaxIters(3)]
    for (int i = 0; i < 3; i++)
    {
        float2 a = triangle.vertices[i];
        float2 b = triangle.vertices[(i + 1) % 3];
        nearest = min(nearest, segmentDistance(a, b, p));
        turns += (b.x - a.x) * (p.y - a.y) > (b.y - a.y) * (p.x - a.x) ? 1 : -1;
    }
    return abs(turns) == 3 ? nearest : -nearest;
}

[Differentiable]
float loss(no_diff float2 pixel, float sharpness, int count)
{
    float3 color = float3(0.2);
    [MaxIters(32)]
    for (int i = 0; i < count; i++)
    {
        Triangle triangle = loadTriangle(i);
        float coverage = 1.0 / (1.0 + exp(-sharpness * signedDistance(triangle, pixel)));
        color = lerp(color, triangle.color, float3(0.6 * coverage));
    }
    float3 error = color - float3(pixel, 0.5);
    return dot(error, error);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    var sharpness = diffPair(20.0);
    bwd_diff(loss)((float2(id.x % 128, id.x / 128) + 0.5) / 128.0, sharpness, int(inputs[1] * 32.0), 1.0);
    result[id.x] = gradientNorm + abs(sharpness.d);
}
