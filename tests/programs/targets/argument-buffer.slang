// check-targets: metal
struct Layer { Texture2D map; float4 tint; }
struct Material { ConstantBuffer<Layer> layer; }
ParameterBlock<Material> material; // error E56101
RWStructuredBuffer<float4> colors;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() { colors[0] = material.layer.map[uint2(0)]; }
