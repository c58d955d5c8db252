// Members that satisfy a requirement without matching it exactly.
interface IShape {
    static const int sides;
    property float size { get; set; }
    __subscript(int index) -> int { get; }
    [mutating] float grow(int amount);
    T pick<T : IArithmetic>(T first, T second);
    int describe() { return sides * 10; }
    __init(int size);
}

struct Square : IShape {
    static const int sides = 4;
    float size;
    __subscript(uint index) -> int { get { return int(index) + 100; } }
    float grow(float amount, float factor = 2) { return size + amount * factor; }
    U pick<U : IComparable>(U first, U second) { return second; }
    __init(float start) { size = start; }
}

struct Wedge : IShape {
    static const int sides = 3;
    float half;
    property float size { get { return half * 2; } set(value) { half = value / 2; } }
    __subscript(int index) -> int { get { return index; } }
    [mutating] float grow(int amount) { half += amount; return half; }
    T pick<T : IArithmetic>(T first, T second) { return first; }
    override int describe() { return -1; }
    __init(int size) { half = size; }
}

RWStructuredBuffer<float> result;

void probe<S : IShape>(int at) {
    S shape = S(5);
    shape.size = shape.size + 2;
    result[at] = shape.size;
    result[at + 1] = shape[7];
    result[at + 2] = shape.grow(3);
    result[at + 3] = shape.pick(1, 2);
    result[at + 4] = shape.describe();
}

[numthreads(1, 1, 1)]
void computeMain() {
    probe<Square>(0);
    probe<Wedge>(5);
}
// expect: 7 107 13 2 40
// expect: 12 7 9 1 -1
