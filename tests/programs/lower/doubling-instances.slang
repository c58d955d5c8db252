// A type that doubles with each instance is refused long before its depth is.
// check-targets: spirv
RWStructuredBuffer<int> result;
struct Both<A, B> {}
interface IDeep { int depth<T>(); }
struct Deep : IDeep {
    int depth<T>() { return descend<Deep, Both<T, T>>(this); }  // error L0002
}
int descend<D : IDeep, T>(D deep) { return deep.depth<T>(); }

[numthreads(1, 1, 1)]
void computeMain() { result[0] = descend<Deep, int>(Deep()); }
