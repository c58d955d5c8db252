// A function whose result is a `Ref<T>` names a place.
// expect: 5 2 9 3
// targets: spirv hlsl glsl
static int table[4];
Ref<int> slot(int index) { return table[index]; }

struct Pair {
    int first;
    int second;
    [mutating] Ref<int> last() { return second; }
}
Ref<int> firstOf(inout Pair pair) { return pair.first; }

RWStructuredBuffer<float> result;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    slot(1) = 4;
    var copy = slot(1);
    copy = 2;
    slot(1)++;
    Pair pair = { 1, 2 };
    firstOf(pair) = 9;
    pair.last() += 1;
    result[0] = table[1];
    result[1] = copy;
    result[2] = pair.first;
    result[3] = pair.second;
}
