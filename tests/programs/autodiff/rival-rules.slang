// Of two rules of one kind for a function, neither counts.
typealias Pair = DifferentialPair<float>;
Pair same(Pair x) { return x; }
Pair doubled(Pair x) { return diffPair(x.p, 2 * x.d); }
void back(inout Pair x, float d) {}
void backAgain(inout Pair x, float d) {}

[ForwardDerivative(same)] [ForwardDerivative(doubled)] float twoForward(float x) { return x; }
[ForwardDerivative(same)] [BackwardDerivative(back)] [BackwardDerivative(backAgain)] float twoBackward(float x) { return x; }
float plain(float x) { return x; }
[ForwardDerivativeOf(plain)] Pair first(Pair x) { return x; }
[ForwardDerivativeOf(plain)] Pair second(Pair x) { return x; }
float2 plain(float2 x) { return x; }
[ForwardDerivativeOf(plain)] DifferentialPair<float2> first(DifferentialPair<float2> x) { return x; }

void use(Pair x, DifferentialPair<float2> v) {
    fwd_diff(twoForward)(x); // error E39999
    fwd_diff(twoBackward)(x);
    bwd_diff(twoBackward)(x, 1); // error E39999
    fwd_diff(plain)(x); // error E39999
    fwd_diff(plain)(v);
}
