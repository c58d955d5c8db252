// The host fills a 4 by 4 texture with `x + 10 * y + 100 * channel`, and samples it with no filtering.
Texture2D<float4> picture;
SamplerState nearest;
RWTexture2D<float2> canvas;
[format("rgba8")] RWTexture2D<float4> colors;
RWStructuredBuffer<float> result;

void put(int at, float4 value)
{
    for (int i = 0; i < 4; i++)
        result[at + i] = value[i];
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain(uniform float2 center)
{
    result[0] = picture.SampleLevel(nearest, center, 0).y;
    result[1] = picture.SampleLevel(nearest, center, 0, int2(2, -1)).x;
    result[2] = picture.SampleGrad(nearest, center, float2(0.01, 0), float2(0, 0.01), int2(1, 1)).x;
    result[3] = picture.Load(int3(3, 2, 0)).z;
    result[4] = picture.Load(int3(3, 2, 0), int2(-1, 1)).x;
    put(5, picture.GatherGreen(nearest, float2(0.5), int2(1, 0)));
    put(9, picture.GatherRed(nearest, float2(0.5), int2(0, 0), int2(1, 0), int2(0, 1), int2(-1, -1)));
    uint width, height;
    picture.GetDimensions(width, height);
    result[13] = width * 10 + height;
    canvas[uint2(1, 2)] = float2(7, 8);
    canvas[uint2(9, 9)] = float2(5, 5);
    result[14] = canvas[uint2(3, 0)].y + canvas[uint2(9, 8)].x;
    colors[uint2(2, 1)] = colors[uint2(0, 0)].wzyx;
}
