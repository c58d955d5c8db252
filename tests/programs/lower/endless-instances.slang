// Instances that never end are refused.
// check-targets: spirv
RWStructuredBuffer<int> result;
struct Wrap<T> { T inner; }
interface IDeep { int depth<T>(T value); }
struct Deep : IDeep {
    int depth<T>(T value) { return descend(this, Wrap<T>(value)); }  // error L0002
}
int descend<D : IDeep, T>(D deep, T value) { return deep.depth(value); }

[numthreads(1, 1, 1)]
void computeMain() { result[0] = descend(Deep(), 1); }
