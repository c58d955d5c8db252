// `fwd_diff` and `bwd_diff` need a function that has that derivative.
float plain(float x) { return x * x; }
[ForwardDifferentiable] float forwardOnly(float x) { return x * x; }
float ruled(float x) { return x; }
[ForwardDerivativeOf(ruled)] DifferentialPair<float> rule(DifferentialPair<float> x) { return x; }

void use(inout DifferentialPair<float> x) {
    fwd_diff(plain)(x); // error E30027
    fwd_diff(forwardOnly)(x);
    bwd_diff(forwardOnly)(x, 1.0); // error E30027
    fwd_diff(ruled)(x);
}
