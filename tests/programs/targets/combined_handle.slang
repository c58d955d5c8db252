// A handle to a combined texture holds its sampler's index too.
// targets: hlsl spirv
uniform DescriptorHandle<Sampler2D> picture;
RWStructuredBuffer<float4> colors;

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain() { colors[0] = picture.SampleLevel(float2(0.5), 0); }
