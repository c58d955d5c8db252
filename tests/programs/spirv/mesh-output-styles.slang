// An `out vertices` array whose length is a `uint` is an `OutputVertices`, so each can be passed as the other.
// targets: spirv hlsl glsl
struct Corner { float4 position : SV_Position; }

void place(uint index, OutputVertices<Corner, 3> corners) { corners[index] = {float4(index, 0, 0, 1)}; }
void connect(out indices uint3 faces[1u]) { faces[0] = uint3(0, 1, 2); }

[shader("mesh")] [outputtopology("triangle")] [numthreads(3, 1, 1)]
void build(uint index : SV_GroupIndex, out vertices Corner corners[3u], OutputIndices<uint3, 1> faces) {
    SetMeshOutputCounts(3, 1);
    place(index, corners);
    connect(faces);
}
