// Reads and writes each thread's own element of a buffer many times, with almost no arithmetic between.
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    result[id.x] = 0;
    for (uint i = 0; i < 256; i++)
    {
        if (inputs[(id.x + i) % 1024] > 0.1)
            result[id.x] += inputs[i];
    }
}
