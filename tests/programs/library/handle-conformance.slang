// What a module of neural networks relies on: atomic additions through a handle that conforms to an interface,
// a struct's own shared memory, and a matrix that changes its place in the product.
// targets: spirv
interface ICells {
    __subscript(int index) -> float { get; set; }
    void accumulate(int index, float value);
}
extension RWStructuredBuffer<float>.Handle : ICells {
    void accumulate(int index, float value) { __atomic_reduce_add(this[index], value); }
}
void addTo<T : ICells>(T cells, int index, float value) { cells.accumulate(index, value); }
struct Pool { static groupshared uint turn; }

typealias Tile<T : ICoopElement, let use : linalg.CoopMatMatrixUse> = linalg.CoopMat<T, MemoryScope.Subgroup, 16, 16, use>;
uniform RWStructuredBuffer<float>.Handle cells;

[shader("compute")] [numthreads(32, 1, 1)]
void computeMain() {
    let sum = Tile<float, linalg.CoopMatMatrixUse.MatrixAccumulator>(1.0);
    let factor = Tile<half, linalg.CoopMatMatrixUse.MatrixA>(sum);
    addTo(cells, int(__atomic_compare_exchange(Pool.turn, 0u, 1u)), factor[0]);
}
