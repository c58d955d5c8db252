module refused;
import _hidden_rules;

[BackwardDerivativeOf(plain)] // error E31162
public void plainBack(inout DifferentialPair<float> x, float d) {}

[ForwardDerivativeOf(plain)] // warning L6260
DifferentialPair<float> plainForth(DifferentialPair<float> x) { return x; }

[BackwardDerivativeOf(common)]
void mine(inout DifferentialPair<float> x, float d) {}

[PrimalSubstitute(substitute)] // error E31162
public float replaced(float x) { return x; }
[Differentiable]
float substitute(float x) { return x; }

void use(inout DifferentialPair<float> x)
{
    bwd_diff(kept)(x, 1); // error E30600
    bwd_diff(common)(x, 1); // error E39999

    Sample.Differential slope = { 1 };
    slope.value = slope.weight; // error E30600
    Sample.Differential both = { 1, 2 }; // error E39999

    Counter counter = {};
    float size = abs(x.p); // error E39999
    size = max(x.p, size);
}
