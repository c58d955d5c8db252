// Valid code that slangc crashes on or miscompiles.
struct Limits { const int most = 4; static const int least = 1; }
struct Sized<let N : int> { int size = N; }
struct Slot { Optional<int> owner; }
void check(int x) throws int { if (x < 0) throw x; }
int checked(int x) throws int { if (x < 0) throw x; return x; }

int faults(Limits limits, inout int3 v) throws int {
    try checked(v.x);
    try check(v.x); // warning L6232
    v.x = v.zy.x + limits.least;
    v.zy.x = 1; // warning L6233
    Sized<2> all[2] = {}; // warning L6236
    Sized<2> each[2] = { {}, {} };
    v.zy.yx = 1; // warning L6233
    Optional<int> some[2] = { none, none };
    Optional<int> few[2] = { none }; // warning L6234
    Optional<Slot> slot = none; // warning L6235
    return limits.most; // warning L6230
}

interface IShape { int sides(); }
int moreFaults(IShape shape, inout int steps) {
    let tagged = makeTuple(shape, 1); // warning L6238
    let count = () => shape.sides(); // warning L6239
    do {
        defer steps++; // warning L6237
        return try checked(steps);
    } catch {
        return steps;
    }
}
