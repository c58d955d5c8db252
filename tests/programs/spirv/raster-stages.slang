// One entry point for each stage of the rasterizer.
// targets: spirv
struct Vertex {
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
    nointerpolation uint material : MATERIAL;
    float clip[2] : SV_ClipDistance0;
}
struct Factors {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
    float bulge : BULGE;
}
struct Material {
    float4 tint;
    Texture2D maps[2];
    SamplerState filter;
}
ParameterBlock<Material> material;
RasterizerOrderedTexture2D<uint> overdraw;

[shader("vertex")]
Vertex vertexMain(float3 position: POSITION, uint index: SV_VertexID, uniform float4x4 transform) {
    return { mul(transform, float4(position, 1)), position.xy, index, { position.y, position.z } };
}

Factors factorsOf(InputPatch<Vertex, 3> patch) { return { { 2, 2, 2 }, 4, patch[0].uv.x }; }

[shader("hull")] [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("factorsOf")]
Vertex hullMain(InputPatch<Vertex, 3> patch, uint index: SV_OutputControlPointID) { return patch[index]; }

[shader("domain")] [domain("tri")]
Vertex domainMain(Factors factors, float3 weights: SV_DomainLocation, const OutputPatch<Vertex, 3> patch) {
    Vertex blended = patch[0];
    blended.position += patch[1].position * weights.y * factors.bulge;
    return blended;
}

[shader("geometry")] [maxvertexcount(3)]
void geometryMain(triangle Vertex corners[3], inout TriangleStream<Vertex> stream) {
    for (int corner = 0; corner < 3; corner++) stream.Append(corners[corner]);
    stream.RestartStrip();
}

[shader("mesh")] [numthreads(3, 1, 1)] [outputtopology("triangle")]
void meshMain(uint index: SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 faces[1]) {
    SetMeshOutputCounts(3, 1);
    corners[index].position = float4(index, 0, 0, 1);
    corners[index].uv.x = 1;
    faces[0] = uint3(0, 1, 2);
}

[shader("fragment")]
float4 fragmentMain(Vertex vertex, out float depth: SV_Depth) : SV_Target {
    depth = vertex.position.z;
    overdraw[uint2(vertex.position.xy)] += 1;
    if (vertex.uv.x < 0) discard;
    return material.tint * material.maps[NonUniformResourceIndex(vertex.material)].Sample(material.filter, vertex.uv);
}
