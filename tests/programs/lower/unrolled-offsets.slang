// WGSL takes only a constant offset, so this compiles only if the loops are really unrolled.
// targets: wgsl spirv glsl
Texture2D heights;
SamplerState nearest;
static const int2 reach = int2(1, 2);

[shader("fragment")]
float4 blur(float2 at : POSITION) : SV_Target {
    float4 sum = 0;
    [ForceUnroll] for (int row = 0; row < reach.y; row++)
        [ForceUnroll] for (int column = -reach.x; column <= reach.x; column++)
            sum += heights.SampleLevel(nearest, at, 0, int2(column, row));
    return sum;
}
