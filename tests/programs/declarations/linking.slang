// Another module's `extern` declarations get this one's exports, or their defaults.
import _linked;

struct Cube : IFilter {
    typealias Value = uint;
    static uint apply(int x) { return x * x * x; }
}

export struct Filter : IFilter = Cube;
export static const int repeats = 4;

RWStructuredBuffer<int> result;

[numthreads(1, 1, 1)]
void computeMain() { result[0] = total(); }
// expect: 32
