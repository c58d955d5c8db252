// Interface values: dispatch, mutation, associated types, upcasts and downcasts.
RWStructuredBuffer<int> result;
static int count = 0;
void put(int value) { result[count++] = value; }

interface INamed { static int id(); }
interface IShape : INamed {
    associatedtype Size;
    Size size();
    int measure(Size size);
    [mutating] void grow();
    int twice() { return 2 * measure(size()); }
}
struct Square : IShape {
    typealias Size = int;
    int side;
    static int id() { return 1; }
    int size() { return side; }
    int measure(int size) { return size * size; }
    [mutating] void grow() { side++; }
}
struct Rectangle : IShape {
    typealias Size = int2;
    int2 sides;
    static int id() { return 2; }
    int2 size() { return sides; }
    int measure(int2 size) { return size.x * size.y; }
    [mutating] void grow() { sides *= 2; }
}

IShape make(int which) {
    if (which == 0) return Square(3);
    return Rectangle(int2(2, 5));
}
int idOf<T : INamed>(T value) { return T.id(); }

[numthreads(1, 1, 1)]
void computeMain() {
    for (int which = 0; which < 2; which++) {
        IShape changing = make(which);
        changing.grow();
        let shape = changing;
        let size = shape.size();
        put(shape.measure(size));
        put(shape.twice());
        INamed named = shape;
        put(idOf(named));
        put(shape is Square ? 1 : 0);
        if (let rectangle = shape as Rectangle) put(rectangle.sides.y);
    }
    // expect: 16 32 1 1
    // expect: 40 80 2 0 10
}
