// Pointers with layouts, compiled.
// targets: spirv glsl
struct Tight { float a; float b; }
struct Loose { float a; float3 b; float2x3 m; float3x3 n; float3 c[2]; Atomic<uint> count; }
struct Plain { float a; float3 b; }
uniform LayoutPtr<Tight, Std430DataLayout> same;
uniform LayoutPtr<Loose, Std430DataLayout> moved;
uniform LayoutPtr<Plain, Std140DataLayout> plain;

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain(uint i : SV_DispatchThreadID)
{
    same.a = moved[i].a + moved.m[i].y + moved.n[i].z;
    moved[1].c[i] = mul(moved.n, moved.b);
    moved.m = float2x3(moved.n);
    moved[i].count.add(1);
    plain[i] = plain[0];
}
