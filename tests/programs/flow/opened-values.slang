// slangc opens an interface value wherever it is an operand, and remembers the type that it finds in a variable.
interface IShape { int area(); This scaled(); }
struct Square : IShape { int side; int area() { return side * side; } This scaled() { return Square(2 * side); } }
struct Sized { IShape shape; int count; }
IShape make(int side) { return Square(side); }
int measure(IShape shape) { return shape.area(); }
int both<T : IShape>(T first, T second) { return first.area() + second.area(); }
void replace(inout IShape shape) { shape = make(3); }

int afterOutput() {
    IShape shape = make(1);
    measure(shape);
    replace(shape);
    return measure(shape) + shape.area(); // warning L6220
}

int inLoop(int count) {
    IShape early = make(1);
    IShape late = make(1);
    int sum = early.area();
    for (int i = 0; i < count; i++) {
        sum += early.area(); // warning L6220
        sum += late.area();
        early = late = make(i);
    }
    return sum + early.area();
}

int firstInBranch(bool skips) {
    IShape shape = make(1);
    IShape unchanged = make(1);
    replace(shape);
    if (skips) return shape.area() + unchanged.area();
    return unchanged.area() +
           shape.area(); // warning L6220
}

int firstInDefer() {
    IShape shape = make(1);
    defer measure(shape);
    return shape.area(); // warning L6220
}

int inLambda(IShape given) {
    let direct = (int side) => measure(make(side)); // warning L6239
    let copied = (int side) => { let own = make(side); return own.area(); };
    return direct(1) + copied(2);
}

int2 lists(IShape given) {
    let kept = given;
    int fine[2] = { kept.area(), measure(kept) };
    Sized passed = { given, 1 };
    int direct[1] = { given.area() }; // error E30019
    return { 1, measure(make(2)) }; // error E30019
}

int assigned(bool flag) {
    IShape shape;
    shape = make(1);
    return both(shape, shape); // error E30442
}

bool tested(bool flag) {
    let shape = make(1);
    IShape erased = flag ? (flag ? shape : shape) : shape;
    let last = (flag, shape);
    return erased is Square ||
           shape.scaled() is Square || // error E30304
           last is Square; // error E30304
}
