// A matrix's order goes with its type through generic arguments and associated types, and to no other matrix.
// input: words=1,2,3,4,5,6,7,8
// expect: 2 7 2 2 6 2 2
typedef row_major int2x2 ByRow;

struct Box<T> {
    T chosen;
    int2x2 plain;
    T get() { return chosen; }
}

interface IFormat { associatedtype Matrix; }
struct Rows : IFormat { typealias Matrix = ByRow; }
struct Holder<F : IFormat> { F.Matrix value; }
struct Several<T> { T items[2]; }

ByteAddressBuffer words;
RWStructuredBuffer<int> result;

T first<T>(Box<T> box) { return box.chosen; }

Box<T> boxed<T>(T value) {
    Box<T> box = {value, int2x2(0)};
    return box;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain() {
    let box = words.Load<Box<ByRow>>(0);
    result[0] = box.chosen[0][1];
    result[1] = box.plain[0][1];
    result[2] = words.Load<Holder<Rows>>(0).value[0][1];
    result[3] = box.get()[0][1];
    result[4] = words.Load<Several<ByRow>>(0).items[1][0][1];
    result[5] = first(box)[0][1];
    Box<ByRow> again = boxed(box.chosen);
    result[6] = again.chosen[0][1];
}
