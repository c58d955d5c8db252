// The blocks that engines map their own syntax to, and derivatives that are written as extensions of a function.
// expect: 7 30 40
__ignored_block { technique { pass 0 ; } }

struct Material { __transparent_block { int layers() { return 7; } } }

__file_decl { int unit() { return 1; } int pair() { return 2 * unit(); } }
__file_decl { float unit() { return 3; } }

float cube(float x) { return x * x * x; }
__func_extension fwd_diff(cube)(DifferentialPair<float> x) -> DifferentialPair<float> {
    return diffPair(cube(x.p), 30 * x.d);
}
__func_extension bwd_diff(cube)(inout DifferentialPair<float> x, float d) -> void { x = diffPair(x.p, 40 * d); }

RWStructuredBuffer<float> result;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    Material material;
    var x = diffPair(2.0, 1.0);
    result[0] = material.layers();
    result[1] = fwd_diff(cube)(x).d;
    bwd_diff(cube)(x, 1.0);
    result[2] = x.d;
}
