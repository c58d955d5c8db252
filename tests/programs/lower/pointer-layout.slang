// What cannot be done with a pointer whose layout pads its target.
// check-targets: spirv
struct Inner { float a; float3 b; }
struct Outer { Inner inner; Atomic<uint> count; }
uniform LayoutPtr<Outer, Std430DataLayout> outer;

void bump(inout Outer value) { value.count.add(1); }

[shader("compute")]
[numthreads(1, 1, 1)]
void scalarAddress() { *(&outer.inner.a) = 1; }

[shader("compute")]
[numthreads(1, 1, 1)]
void paddedAddress() { Inner* inner = &outer.inner; inner.a = 1; }  // error L0001

[shader("compute")]
[numthreads(1, 1, 1)]
void atomicByCopy() { bump(*outer); }  // error L0001
