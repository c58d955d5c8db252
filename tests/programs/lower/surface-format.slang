// check-targets: cuda
[format("rgba8")] RWTexture2D<float4> narrow;
RWTexture2D<float4> wide;

void clear(RWTexture2D<float4> image) { image[uint2(0)] = 0; }

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain(uniform bool isNarrow) {
    clear(narrow);
    clear(wide);
    let chosen = isNarrow ? narrow : wide;
    chosen[uint2(1)] = 1; // error L7021
}
