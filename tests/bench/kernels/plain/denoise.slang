// A median and a bilateral filter over a window that a struct holds.
// sum: 8181.8728
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

static const float kTaps[5] = { 0.0625, 0.25, 0.375, 0.25, 0.0625 };

struct Window
{
    float texels[5][5];

    __subscript(int2 offset) -> float
    {
        get { return texels[offset.y + 2][offset.x + 2]; }
        set { texels[offset.y + 2][offset.x + 2] = newValue; }
    }
}

Window gather(int2 pixel)
{
    Window window;
    for (int y = -2; y <= 2; y++)
        for (int x = -2; x <= 2; x++)
        {
            int2 at = clamp(pixel + int2(x, y), 0, 127);
            window[int2(x, y)] = inputs[(at.y * 131 + at.x) % 1024];
        }
    return window;
}

float median(Window window)
{
    float sorted[9] = {};
    int count = 0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
        {
            float value = window[int2(x, y)];
            int at = count++;
            while (at > 0 && sorted[at - 1] > value)
            {
                sorted[at] = sorted[at - 1];
                at--;
            }
            sorted[at] = value;
        }
    return sorted[4];
}

float bilateral(Window window, float center, float sigma)
{
    float sum = 0.0;
    float total = 0.0;
    for (int y = -2; y <= 2; y++)
        for (int x = -2; x <= 2; x++)
        {
            float difference = window[int2(x, y)] - center;
            float weight = kTaps[x + 2] * kTaps[y + 2] * exp(-difference * difference / (2.0 * sigma * sigma));
            sum += weight * window[int2(x, y)];
            total += weight;
        }
    return sum / total;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    let window = gather(int2(id.x % 128, id.x / 128));
    result[id.x] = bilateral(window, median(window), 0.3);
}
