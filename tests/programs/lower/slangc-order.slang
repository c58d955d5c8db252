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

struct Tall : Square { float height; } // warning E30816
struct Slot {
    IShape held;
    property IShape shape { get { next(); return held; } set { held = newValue; } }
    property Tall tall { get { return Tall(1, 2); } set {} }
}
float sample(IFunc<float2, float> curve) { return curve(0).x; }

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
    switch (int(result[1])) {
    case 0: if (sum > 1) sum += 1; // warning L6218
    case 1: next();
    case 2: {}
    case 3: break;
    case 4: next();
    case 5: break;
    }
    switch (2) {
    case 1: if (sum > 1) break;
    case 2:
        if (sum > 2) break; // warning L6219
        sum += 1;
    }
    sum += sum > 0 ? counted().area() : 0; // warning L6215
    sum += sum > 0 ? plain(1).area() : 0;
    int index = 0;
    sum += index++ + plain(index).area(); // warning L6215
    Slot slot = { plain(1) };
    sum += slot.shape.area(); // warning L6221
    sum += slot.tall.side; // warning L6222
    sum += sample((float x) => float2(1)); // warning L6217
    sum += sample((float x) => float2(x));
    static int second = makeTuple(1, 2)._1; // warning L6216
    let whole = makeTuple(1, float2(1)); // warning L6217
    Tuple<int, float2> copy = whole;
    defer sum += true ? (sum > 0 ? next() : 0) : 1; // warning L6225
    result[0] = sum;
}
