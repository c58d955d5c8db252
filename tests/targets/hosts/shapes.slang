// Textures of every shape. Each side is 4 long, there are 3 layers, and a texel holds `x + 10 * y + 100 * z`, where
// z is the depth, the layer or the face. The second level of `pyramid` adds 1000. Nothing is filtered.
Texture1D<float> row;
Texture1DArray<float> rows;
Texture2DArray<float> layers;
Texture3D<float> volume;
TextureCube<float> cube;
TextureCubeArray<float> cubes;
Texture2D<float> pyramid;
Buffer<float> list;
RWTexture1D<float> openRow;
RWTexture2DArray<float> openLayers;
RWTexture3D<float> openVolume;
SamplerState nearest;
// Each has the line that it came from, a value, and the right value.
AppendStructuredBuffer<float3> checks;

#define EXPECT(value, wanted) checks.Append(float3(__LINE__, value, wanted))

void sample()
{
    EXPECT(row.SampleLevel(nearest, 0.6, 0), 2);
    EXPECT(row.SampleLevel(nearest, 0.6, 0, -1), 1);
    EXPECT(rows.SampleLevel(nearest, float2(0.6, 1.8), 0), 202);
    EXPECT(rows.SampleLevel(nearest, float2(0.6, 1), 0, 1), 103);
    EXPECT(layers.SampleLevel(nearest, float3(0.3, 0.6, 2), 0), 221);
    EXPECT(layers.SampleLevel(nearest, float3(0.3, 0.6, 1), 0, int2(1, -1)), 112);
    EXPECT(volume.SampleLevel(nearest, float3(0.3, 0.6, 0.9), 0), 321);
    EXPECT(volume.SampleLevel(nearest, float3(0.3, 0.6, 0.9), 0, int3(1, 1, -2)), 132);
    EXPECT(volume.SampleGrad(nearest, float3(0.3, 0.6, 0.9), float3(0.01, 0, 0), float3(0, 0.01, 0)), 321);
    EXPECT(cube.SampleLevel(nearest, float3(0.2, -0.7, 1), 0), 432);
    EXPECT(cube.SampleGrad(nearest, float3(0.2, -0.7, 1), float3(0.01, 0, 0), float3(0, 0.01, 0)), 432);
    EXPECT(cubes.SampleLevel(nearest, float4(0.2, -0.7, 1, 1), 0), 1032);
    EXPECT(pyramid.SampleLevel(nearest, float2(0.3, 0.6), 1), 1010);
    EXPECT(pyramid.SampleGrad(nearest, float2(0.3, 0.6), float2(0.5, 0), float2(0, 0.5)), 1010);
}

void load()
{
    EXPECT(row[3], 3);
    EXPECT(rows[uint2(3, 1)], 103);
    EXPECT(layers[uint3(3, 1, 2)], 213);
    EXPECT(volume[uint3(3, 1, 2)], 213);
    EXPECT(pyramid.Load(int3(1, 0, 1)), 1001);
    EXPECT(pyramid.Load(int3(4, 0, 0)), 0);
    EXPECT(list[2], 2);
}

void write()
{
    openRow[1] = openRow[3] + 5;
    openLayers[uint3(1, 2, 0)] = openLayers[uint3(3, 1, 2)] + 5;
    openVolume[uint3(1, 2, 0)] = openVolume[uint3(2, 1, 3)] + 5;
    AllMemoryBarrier();
    EXPECT(openRow[1], 8);
    EXPECT(openLayers[uint3(1, 2, 0)], 218);
    EXPECT(openVolume[uint3(1, 2, 0)], 317);
}

void measure()
{
    uint width, height, depth, levels;
    row.GetDimensions(width);
    EXPECT(width, 4);
    rows.GetDimensions(width, depth);
    EXPECT(width * 10 + depth, 43);
    layers.GetDimensions(width, height, depth);
    EXPECT(width * 100 + height * 10 + depth, 443);
    volume.GetDimensions(width, height, depth);
    EXPECT(width * 100 + height * 10 + depth, 444);
    cube.GetDimensions(width, height);
    EXPECT(width * 10 + height, 44);
    cubes.GetDimensions(width, height, depth);
    EXPECT(width * 100 + height * 10 + depth, 443);
    pyramid.GetDimensions(1, width, height, levels);
    EXPECT(width * 100 + height * 10 + levels, 222);
    list.GetDimensions(width);
    EXPECT(width, 4);
    openLayers.GetDimensions(width, height, depth);
    EXPECT(width * 100 + height * 10 + depth, 443);
    openVolume.GetDimensions(width, height, depth);
    EXPECT(width * 100 + height * 10 + depth, 444);
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    sample();
    load();
    write();
    measure();
}
