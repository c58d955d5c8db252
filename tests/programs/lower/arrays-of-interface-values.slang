// In an array, the types of an interface value share their storage on every target. Each must still see its own data.
// input: picks=2,0,1
// expect: 15 3 9 26 4 12 1 0 7 15 5
// targets: spirv hlsl glsl wgsl metal cuda cpp
StructuredBuffer<int> picks;
RWStructuredBuffer<float> result;

interface ICounter
{
    float total();
    [mutating] void bump(int at);
}

struct Single : ICounter
{
    float value;
    float total() { return value; }
    [mutating] void bump(int at) { value += 1.0; }
}

void raise(inout float first, inout int second)
{
    first += 1.0;
    second += 2;
}

struct Mixed : ICounter
{
    int whole;
    float2 parts;
    bool isDoubled;
    float total() { return (isDoubled ? 2 : 1) * whole + parts.x - parts.y; }
    [mutating, ForceInline] void bump(int at) { raise(parts.y, whole); }
}

struct Several : ICounter
{
    float values[3];
    float total() { return values[0] + 2.0 * values[1] + 3.0 * values[2] + 1.0; }
    [mutating] void bump(int at) { values[at] += 11.0; }
}

struct Named
{
    int key;
    ICounter counter;
}

ICounter make(int kind)
{
    ICounter made = Single(3.0);
    if (kind == 1)
        made = Mixed(4, float2(2.0, 1.0), true);
    if (kind == 2)
        made = Several({ 1.0, 2.0, 3.0 });
    return made;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    Named named[3];
    for (int i = 0; i < 3; i++)
        named[i] = { i, make(picks[i]) };
    for (int i = 0; i < 3; i++)
    {
        result[i] = named[i].counter.total();
        named[i].counter.bump(picks[1]);
        result[3 + i] = named[i].counter.total();
    }
    result[6] = named[picks[0]].counter is Mixed ? 1 : 0;
    result[7] = (named[picks[1]].counter as Single).hasValue ? 1 : 0;

    ICounter fixed[3] = { Single(5.0), Several({ 1.0, 2.0, 3.0 }), Mixed(6, float2(3.0, 2.0), false) };
    for (int i = 0; i < 3; i++)
        result[8 + i] = fixed[(picks[0] * (i + 1)) % 3].total();
}
