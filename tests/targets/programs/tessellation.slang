// GLSL's domain shader states what the source states on the hull shader.
// targets: glsl
struct Corner { float4 at : SV_Position; }
struct Levels { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; }
Levels levels() { return { { 2, 2, 2 }, 2 }; }

[shader("hull")] [domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("levels")]
Corner passing(InputPatch<Corner, 3> corners, uint index: SV_OutputControlPointID) { return corners[index]; }

// has glsl placing: fractional_odd_spacing
// has glsl placing:  cw
[shader("domain")] [domain("tri")]
Corner placing(Levels patch, float3 weights: SV_DomainLocation, const OutputPatch<Corner, 3> corners) {
    return { corners[0].at * weights.x };
}
