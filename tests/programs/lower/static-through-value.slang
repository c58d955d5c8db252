// A static requirement that is called through an interface value uses the type that the value holds now.
// expect: 6 27 9 27
RWStructuredBuffer<float> result;

interface IPower { [Differentiable] static float raise(float x); }
struct Square : IPower { [Differentiable] static float raise(float x) { return x * x; } }
struct Cube : IPower { [Differentiable] static float raise(float x) { return x * x * x; } }

[numthreads(1, 1, 1)]
void computeMain() {
    IPower power = Square();
    for (int i = 0; i < 2; i++) {
        result[i] = power.raise.fwd_diff(diffPair(3.0, 1.0)).d;
        result[i + 2] = power.raise(3.0);
        power = Cube();
    }
}
