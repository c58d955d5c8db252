// Exits, steps and names that each printer has to rewrite.
// expect: 12 7 21 -1 5
// targets: spirv hlsl glsl metal wgsl cuda cpp
RWStructuredBuffer<float> result;

int firstProductOver(int limit)
{
    for (int i = 1; i < 5; i++)
        for (int j = 1; j < 5; j++)
            if (i * j > limit)
                return i * j;
    return 0;
}

// Each parameter's name is a keyword of some target.
int keywords(int loop, int filter, int device) { return loop + filter * device; }

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID)
{
    int one = int(id.x) + 1;
    result[0] = firstProductOver(9 * one);
    result[1] = keywords(one, 2, 3);
    int total = 0;
    for (int i = 0; i < 6 * one; i += i > 2 ? 2 : 1)
    {
        switch (i)
        {
        case 1: continue;
        case 2: total += 10;
        case 3: total += 5; break;
        default: total += i / 5;
        }
    }
    result[2] = total;
    result[3] = (-7 * one) % 3;
    int a = one, b = 2;
    do { int before = a; a = b; b += before; } while (b < 5);
    result[4] = b;
}
