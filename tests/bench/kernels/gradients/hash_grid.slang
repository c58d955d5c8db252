// Position gradient of a multiresolution hash grid, decoded by one linear layer.
// sum: 170773.6522
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

static const int kLevels = 8;
static const int kFeatures = 2;

uint hashCell(uint3 cell)
{
    return (cell.x ^ (cell.y * 2654435761u) ^ (cell.z * 805459861u)) % 512u;
}

struct HashGrid
{
    float baseResolution;
    float growth;

    float2 entry(uint3 cell, int level)
    {
        uint at = (hashCell(cell) + uint(level) * 37u) % 512u * 2u;
        return float2(inputs[at], inputs[at + 1]);
    }

    [Differentiable, NoDiffThis]
    float2 sampleLevel(float3 position, int level, no_diff float resolution)
    {
        float3 scaled = position * resolution + 0.5;
        float3 corner = no_diff floor(scaled);
        float3 t = scaled - corner;
        t = t * t * (3.0 - 2.0 * t);
        float2 sum = float2(0.0);
        [MaxIters(8)]
        for (uint i = 0; i < 8; i++)
        {
            float weight = 1.0;
            uint3 cell = uint3(corner);
            [ForceUnroll]
            for (uint axis = 0; axis < 3; axis++)
            {
                if ((i & (1u << axis)) != 0)
                {
                    weight *= t[axis];
                    cell[axis] += 1;
                }
                else
                    weight *= 1.0 - t[axis];
            }
            sum += weight * no_diff entry(cell, level);
        }
        return sum;
    }

    [Differentiable, NoDiffThis]
    float[kLevels * kFeatures] encode(float3 position)
    {
        float features[kLevels * kFeatures];
        no_diff float resolution = baseResolution;
        [MaxIters(kLevels)]
        for (int level = 0; level < kLevels; level++)
        {
            float2 value = sampleLevel(position, level, resolution);
            features[level * kFeatures] = value.x;
            features[level * kFeatures + 1] = value.y;
            resolution *= growth;
        }
        return features;
    }
}

[Differentiable]
float loss(HashGrid grid, float3 position, no_diff float target)
{
    let features = grid.encode(position);
    float density = 0.0;
    [MaxIters(kLevels * kFeatures)]
    for (int i = 0; i < kLevels * kFeatures; i++)
        density += features[i] * (no_diff inputs[700 + i] - 0.4);
    float error = log(1.0 + exp(density)) - target;
    return error * error;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    HashGrid grid = { 2.0 + inputs[1], 1.38 };
    var position = diffPair(float3(id.x % 32, (id.x / 32) % 32, id.x / 1024) / 33.0);
    bwd_diff(loss)(grid, position, inputs[id.x % 1024], 1.0);
    result[id.x] = length(position.d);
}
