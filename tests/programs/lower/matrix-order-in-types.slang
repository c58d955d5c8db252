// A matrix's order goes with its type through generic arguments and associated types, and to no other matrix.
// input: boxes=1,2,3,4,5,6,7,8
// input: holders=1,2,3,4
// input: arrays=1,2,3,4,5,6,7,8
// expect: 2 7 2 2 6 2 2
typedef row_major float2x2 ByRow;

struct Box<T> {
    T chosen;
    float2x2 plain;
    T get() { return chosen; }
}

interface IFormat { associatedtype Matrix; }
struct Rows : IFormat { typealias Matrix = ByRow; }
struct Holder<F : IFormat> { F.Matrix value; }
struct Several<T> { T items[2]; }

StructuredBuffer<Box<ByRow>> boxes;
StructuredBuffer<Holder<Rows>> holders;
StructuredBuffer<Several<ByRow>> arrays;
RWStructuredBuffer<float> result;

T first<T>(Box<T> box) { return box.chosen; }

Box<T> boxed<T>(T value) {
    Box<T> box = {value, float2x2(0)};
    return box;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain() {
    result[0] = boxes[0].chosen[0][1];
    result[1] = boxes[0].plain[0][1];
    result[2] = holders[0].value[0][1];
    result[3] = boxes[0].get()[0][1];
    result[4] = arrays[0].items[1][0][1];
    result[5] = first(boxes[0])[0][1];
    Box<ByRow> again = boxed(boxes[0].chosen);
    result[6] = again.chosen[0][1];
}
