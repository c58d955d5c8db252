// How a required `__init()` is met by a struct whose constructor has parameters.
// expect: 3 2
// check-targets: spirv
interface IMade { __init(); }
struct Gain : IMade { float level; __init(float start = 3) { level = start; } }
struct Bias : IDefaultInitializable { float level = 2; __init(float start = 3) { level = start; } }

T made<T : IMade>() { return T(); } // warning L6287
T initial<T : IDefaultInitializable>() { return T(); }

RWStructuredBuffer<float> result;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    result[0] = made<Gain>().level;
    result[1] = initial<Bias>().level;
}
