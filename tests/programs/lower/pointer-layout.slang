// Addresses inside a padded target keep its layout. Atomics in it cannot be passed by a converted copy.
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
void paddedAddress() { (&outer.inner).b.y = 1; __getAddress(outer.inner).b.z = 2; }

[shader("compute")]
[numthreads(1, 1, 1)]
void atomicByCopy() { bump(*outer); }  // error L0001
