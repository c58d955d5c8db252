// A variable that is never assigned to holds one type, so its associated types agree from one use to the next.
// expect: 42 3 5
RWStructuredBuffer<int> result;

interface IBox {
    associatedtype Item;
    Item take();
    [mutating] void put(Item item);
    int whole();
}
struct Whole : IBox {
    int value;
    typealias Item = int;
    int take() { return value; }
    [mutating] void put(int item) { value = item; }
    int whole() { return value; }
};
struct Real : IBox {
    float value;
    typealias Item = float;
    float take() { return value; }
    [mutating] void put(float item) { value = item; }
    int whole() { return int(value); }
};

IBox makeBox(int kind) {
    if (kind == 0) return Whole(42);
    return Real(3.5);
}

[numthreads(1, 1, 1)]
void computeMain() {
    var kept = makeBox(0);
    kept.put(kept.take());
    result[0] = kept.whole();

    var changed = makeBox(1);
    result[1] = changed.whole();
    changed = Whole(5);
    result[2] = changed.whole();
}
