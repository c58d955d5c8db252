// slangc cannot keep the context of a callee that writes through a setter.
struct Gain : IDifferentiable {
    float stored;
    property float value { [Differentiable] get { return stored; } [Differentiable] set { stored = newValue * newValue; } }
}
[Differentiable] float inner(float x) { Gain gain = { x }; gain.value = x; return gain.value; }
[Differentiable] float outer(float x) { return x * inner(x); }

void train(inout DifferentialPair<float> x) {
    bwd_diff(inner)(x, 1);
    bwd_diff(outer)(x, 1); // warning L6223
}
