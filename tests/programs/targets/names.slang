// Names that a target, its headers or our own helpers have already.
RWStructuredBuffer<float> result;
struct GlobalParams { float a; }
struct Shape { float2 Shape; float width; }
struct Holder { ::Shape other; ::Shape Shape; }
struct texture_2d { float vec4h; float INT8_MAX; float FP_NAN; float workgroupcoherent; float usampler2DRect; }
groupshared uint counter;

[noinline] float to_float3(float x) { return x + 1; }
[noinline] float take(Shape shape) { return shape.width + shape.Shape.y; }
[noinline] float AtomicAdd(float x) { return x; }
[noinline] float inverseSqrt(float x) { return x; }

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain(uint i: SV_GroupIndex)
{
    float Shape = i + 2.0;
    result[0] = take({}) + Shape * Shape; // expect: 4
    GlobalParams given = { Shape };
    Holder holder = {};
    holder.Shape.width = given.a;
    if (i == 0) holder.other = holder.Shape;
    result[1] = take(holder.other); // expect: 2
    float3 spread = to_float3(i);
    result[2] = dot(spread, spread + float3(int3(i))); // expect: 3
    texture_2d limits = { 1, Shape, 3 };
    if (i == 5) limits.INT8_MAX = limits.FP_NAN;
    float UINT16_MAX = limits.INT8_MAX * 2;
    float M_PIf = UINT16_MAX + i;
    result[3] = M_PIf * M_PIf + UINT16_MAX; // expect: 20
    counter = 0;
    InterlockedAdd(counter, 2);
    result[4] = AtomicAdd(counter) + inverseSqrt(rsqrt(Shape + 2)); // expect: 2.5
}
