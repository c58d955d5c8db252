// Metal has `__getAddress`, but neither `&` nor an offset for `Load`, nor Vulkan's layouts.
// check-targets: metal
// targets: none
RWStructuredBuffer<float> values;
Texture2D<float> image;
Texture2DMS<float> samples;
groupshared float cache[4];

[shader("compute")] [numthreads(1, 1, 1)] void asked() { values[0] = *__getAddress(cache[1]); }
[shader("compute")] [numthreads(1, 1, 1)] void taken() { float x = 1; values[0] = *&x; } // error E36107
[shader("compute")] [numthreads(1, 1, 1)] void sampled() { values[0] = samples.Load(int2(0), 1); }
[shader("compute")] [numthreads(1, 1, 1)] void moved() { values[0] = image.Load(int3(0), int2(1)); } // error E36107

StructuredBuffer<float, ScalarDataLayout> packed;
StructuredBuffer<float, Std430DataLayout> aligned;
[shader("compute")] [numthreads(1, 1, 1)] void scalar() { values[0] = packed[0]; }
[shader("compute")] [numthreads(1, 1, 1)] void standard() { values[0] = aligned[0]; } // error E36107
