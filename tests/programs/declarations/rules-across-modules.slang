// An importer's rule serves the importer's calls, and not those inside the imported module.
// expect: 5 1 2
// check-targets: spirv
module importer;
import _hidden_rules;

RWStructuredBuffer<float> result;

[BackwardDerivativeOf(plain)]
void steeper(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, 5 * d); } // warning L6261

[Differentiable] float direct(float x) { return plain(x); }
[Differentiable] float indirect(float x) { return throughPlain(x); }
[Differentiable] float hidden(float x) { return kept(x); }

[numthreads(1, 1, 1)]
void computeMain()
{
    var x = diffPair(1.0);
    bwd_diff(direct)(x, 1);
    result[0] = x.d;
    bwd_diff(indirect)(x, 1);
    result[1] = x.d;
    bwd_diff(hidden)(x, 1);
    result[2] = x.d;
}
