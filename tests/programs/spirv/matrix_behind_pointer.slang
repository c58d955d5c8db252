// A matrix field keeps its own order behind a pointer.
// targets: spirv
struct L { float a; row_major float2x4 m; column_major float2x4 n; }
uniform L* p;
[shader("compute")][numthreads(1,1,1)] void computeMain(uint i : SV_DispatchThreadID) { p.a = p.m[i].y + p.n[i].x; }
