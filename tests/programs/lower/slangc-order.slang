// More valid code that slangc gets wrong.
// check-targets: spirv
interface IShape { float area(); }
struct Square : IShape { float side; float area() { return side * side; } }
RWStructuredBuffer<float> result;
static int count = 0;
static IShape first = Square(2); // warning L6216

int next() { return ++count; }
IShape counted() { return Square(next()); }
IShape plain(float side) { return Square(side); }
float twice(float x) { return 2 * x; }

Tuple<int, float2> pair(int n) {
    let inferred = makeTuple(n, float2(n));
    Tuple<int, float2> exact = makeTuple(n, float2(1.0));
    return makeTuple(n, float2(1)); // warning L6217
}

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    float sum = next() + plain(1).area(); // warning L6215
    sum += count + counted().area(); // warning L6215
    sum += twice(sum) + plain(sum).area() + first.area();
    sum += counted().area() + count + pair(1)._0;
    switch (int(result[0])) {
    case 0: sum += 1;
    case 1: sum += 2; // warning L6218
    case 2: break;
    case 3:
    default: break;
    }
    result[0] = sum;
}
