// A pointer's layout is refused only where it differs from the natural one.
// check-targets: spirv
struct Tight { float a; float b; }
struct Padded { float a; float3 b; }
uniform LayoutPtr<Tight, Std430DataLayout> same;
uniform LayoutPtr<Padded, Std430DataLayout> moved;  // error L0001

[numthreads(1, 1, 1)]
void computeMain() { same.a = moved.a; }
