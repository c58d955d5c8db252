[ForwardDerivative(plain)] // error E30019
float first(float x) { return x; }
float plain(int x) { return 0; }

[BackwardDerivative(missingSeed)] // error E31150
float second(float x) { return x; }
void missingSeed(inout DifferentialPair<float> x) {}

float third(float x) { return x; }
[BackwardDerivativeOf(third)] // error E31149
void notInout(DifferentialPair<float> x, float seed) {}

struct Layer {
    [ForwardDerivative(needsThis)] // error E31156
    static float apply(float x) { return x; }
    DifferentialPair<float> needsThis(DifferentialPair<float> x) { return x; }
}

interface ILayer {
    [ForwardDerivative(plain)] // error E31152
    float apply(float x);
}

struct Slope : IDifferentiable { float rise; }
struct Height : IDifferentiable {
    typealias Differential = Slope;
    float meters; // error E30121
}
