// Vectors of one component, and matrices of one row or column, which only HLSL has.
// targets: none
#include "checks.slangh"

// expect: 10.606 3.654 0
namespace smallShapes {
[Differentiable]
float f(float x, float y) {
    vector<float, 1> v = x;
    matrix<float, 1, 2> r = { x, y };
    matrix<float, 2, 1> c = { y, x * y };
    return mul(r, c)[0][0] * v.x + mul(c, r)[1][0] + length(v) + mul(r, float2(y, x)).x + x.xx.y;
}
CHECK_SECOND_ORDER
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain() { smallShapes::check(); }
