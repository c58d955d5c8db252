// check-targets: spirv
// expect: 1 1 2
RWStructuredBuffer<int> result;

interface IShape { int sides(); }
struct Line : IShape { int sides() { return 1; } }

struct Counted
{
    int2 held;
    property int2 value { get { result[0] += 1; return held; } set { held = newValue; } }
}

int next() { result[1] += 1; return 0; }
void replace(out IShape shape) { shape = Line(); }
IShape make(int sides) throws int { if (sides > 1) throw sides; return Line(); }

void deferred(bool isFirst)
{
    IShape shape = Line();
    defer
    {
        if (isFirst) result[2] += shape.sides();
        result[2] += shape.sides(); // warning L6220
    }
}

[numthreads(1, 1, 1)]
void computeMain()
{
    Counted counted = {};
    int part = counted.value.xy[1];
    IShape shapes[1] = { Line() };
    replace(shapes[next()]); // warning L6215
    do { shapes[0] = try make(1); } catch (error: int) {} // warning L6262
    deferred(true);
}
