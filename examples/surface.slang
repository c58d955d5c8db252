// Lights a height field, with normals from forward derivatives and not from finite differences.

// example: height(float2(0.3, 0.4), 1) ~= 0.0287
[Differentiable]
float height(float2 at, no_diff float time)
{
    return 0.1 * sin(6.0 * at.x + time) * cos(4.0 * at.y) + 0.03 * sin(20.0 * length(at) - 2.0 * time);
}

// example: normalAt(float2(0.3, 0.4), 1) ~= float3(0.03513, 0.1996, 0.9793)
float3 normalAt(float2 at, float time)
{
    let alongX = fwd_diff(height)(diffPair(at, float2(1.0, 0.0)), time).d;
    let alongY = fwd_diff(height)(diffPair(at, float2(0.0, 1.0)), time).d;
    return normalize(float3(-alongX, -alongY, 1.0));
}

struct Frame
{
    float4x4 viewProjection;
    float3 toLight;
    float time;
}

ConstantBuffer<Frame> frame;
Texture2D<float4> albedo;
SamplerState bilinear;

struct Vertex
{
    float4 position : SV_Position;
    float2 at : TEXCOORD0;
}

// example: displace(float2(0.3, 0.4)).position ~= float4(0.3, 0.4, -0.01916, 1)
//     where frame.viewProjection = float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
[shader("vertex")]
Vertex displace(float2 at: POSITION)
{
    return { mul(frame.viewProjection, float4(at, height(at, frame.time), 1.0)), at };
}

// example: light(Vertex(float4(0), float2(0.3, 0.4))) ~= float4(0.6106, 0.3053, 0.1527, 0.7633)
//     where albedo = float4(0.8, 0.4, 0.2, 1), frame.toLight = float3(0, 0, 1)
[shader("fragment")]
float4 light(Vertex vertex) : SV_Target
{
    return albedo.Sample(bilinear, vertex.at) * saturate(dot(normalAt(vertex.at, frame.time), frame.toLight));
}
