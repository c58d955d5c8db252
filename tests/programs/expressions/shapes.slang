// Operations on the shapes of tensors, which are packs of integers.
// expect: 283 342 213 432 33
#language slang 2026
RWStructuredBuffer<int> result;

struct Tile<let each D : int> {
    Tile<__shapePermute(D, Order)> permuted<let each Order : int>() { return {}; }
    Tile<__shapeReduce(D, Axis)> reduced<let Axis : int>() { return {}; }
    Tile<__shapeSwap(D, 0, Axis)> swapped<let Axis : int>() { return {}; }
    int digits() {
        int number = 0;
        expand number = 10 * number + each D;
        return number;
    }
}

Tile<__shapeConcat(A, B, Axis)> joined<let Axis : int, let each A : int, let each B : int>(Tile<A> a, Tile<B> b) {
    return {};
}

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    Tile<2, 3, 4> tile = {};
    Tile<2, 8, 3> wide = joined<1>(Tile<2, 3, 3>(), Tile<2, 5, 3>());
    result[0] = wide.digits();
    result[1] = tile.permuted<1, 2, 0>().digits();
    result[2] = wide.reduced<1>().digits();
    result[3] = tile.swapped<2>().digits();
    result[4] = Tile<__shapeConcat((1, 3), (2, 3), 0)>().digits();
}
