// Metal takes each element of a mesh output whole.
// check-targets: metal
// targets: none
struct Corner { float4 position : SV_Position; float3 tint : COLOR; };

[shader("mesh")] [outputtopology("triangle")] [numthreads(3, 1, 1)]
void build(uint lane : SV_GroupIndex, OutputVertices<Corner, 3> corners, OutputIndices<uint3, 1> faces) {
    SetMeshOutputCounts(3, 1);
    corners[lane] = { float4(1), float3(0) };
    corners[lane].tint = 1; // error E56104
    faces[0] = uint3(0, 1, 2);
}
