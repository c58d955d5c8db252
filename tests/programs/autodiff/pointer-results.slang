// A call that gives a pointer type takes the differential from its forward rule, also in reverse mode.
// Cells 0 to 3 hold 2, 3, 5 and 7. Each further row of four is the gradient of one function.
// expect: 2 3 5 7
// expect: 0 6 0 0
// expect: 0 0 10 0
// expect: 15 10 6 0
// expect: 0 5 3 0
// expect: 3 2 0 0
// expect: 0 0 0 14
// expect: 0 7 0 3
// expect: 3 2 0 0
// expect: 0 0 7 5
// expect: 15 10 6 0
// expect: 3 2 0 0
// expect: 0 4 0 0
// expect: 3 1
RWStructuredBuffer<float> result;

interface ICursor : IDifferentiablePtrType
{
    [Differentiable] This moved(int by);
    [Differentiable] float value();
}

struct Cursor : ICursor
{
    typealias Differential = Cursor;
    int at;

    [Differentiable] [ForwardDerivative(movedPair)]
    Cursor moved(int by) { return Cursor(at + by); }
    static DifferentialPtrPair<Cursor> movedPair(DifferentialPtrPair<Cursor> c, int by)
    {
        return DifferentialPtrPair<Cursor>(c.p.moved(by), c.d.moved(by));
    }

    [Differentiable] [BackwardDerivative(valueBack)]
    float value() { return result[at]; }
    static void valueBack(DifferentialPtrPair<Cursor> c, float d) { result[c.d.at] += d; }
}

struct Two : IDifferentiablePtrType
{
    typealias Differential = Two;
    Cursor first;
    Cursor second;
}

[ForwardDerivative(stepPair)]
void step(inout Cursor c) { c.at++; }
void stepPair(inout DifferentialPtrPair<Cursor> c)
{
    c = DifferentialPtrPair<Cursor>(Cursor(c.p.at + 1), Cursor(c.d.at + 1));
}

static int calls = 0;
[Differentiable] [ForwardDerivative(countedPair)]
Cursor counted(Cursor c) { calls++; return c.moved(1); }
DifferentialPtrPair<Cursor> countedPair(DifferentialPtrPair<Cursor> c)
{
    return DifferentialPtrPair<Cursor>(counted(c.p), c.d.moved(1));
}

[Differentiable] float squared(Cursor c) { let v = c.value(); return v * v; }
[Differentiable] [noinline] Cursor twice(Cursor c) { return c.moved(1).moved(1); }
[Differentiable] void both(Cursor c, out Cursor near, out Cursor far) { near = c.moved(1); far = twice(c); }
[Differentiable] float take(inout Cursor c) { let v = c.value(); c = c.moved(1); return v; }
[Differentiable] float last<C : ICursor>(C c) { let v = c.moved(3).value(); return v * v; }

[Differentiable] float direct(Cursor c) { return squared(c.moved(1)); }
[Differentiable] float branching(Cursor c)
{
    Cursor chosen = c;
    if (result[0] > 1)
        chosen = twice(c);
    return squared(chosen);
}
[Differentiable] float walking(Cursor c)
{
    float product = 1;
    for (int i = 0; i < 3; i++)
    {
        product *= c.value();
        c = c.moved(1); // warning L6201
    }
    return product;
}
[Differentiable] float throughOut(Cursor c)
{
    Cursor near, far;
    both(c, near, far); // warning L6201
    return near.value() * far.value();
}
[Differentiable] float throughInOut(Cursor c) { let a = take(c); return a * take(c); }
[Differentiable] float generic(Cursor c) { return last(c); }
[Differentiable] float inFields(Cursor c)
{
    Two two;
    two.first = c.moved(1);
    two.second = twice(two.first);
    return two.first.value() * two.second.value();
}
[Differentiable] float ruleWritesIt(Cursor c) { let a = c.value(); step(c); return a * c.value(); }
[Differentiable] float inArray(Cursor c)
{
    Cursor all[2] = { twice(c), c.moved(3) };
    return all[int(result[0]) - 2].value() * all[1].value();
}
[Differentiable] float takenInLoop(Cursor c)
{
    float product = 1;
    for (int i = 0; i < 3; i++)
        product *= take(c);
    return product;
}
[Differentiable] float ownInOut(inout Cursor c) { let a = take(c); return a * c.value(); }
[Differentiable] float withEffect(Cursor c, float x) { return x * counted(c).value(); }
[Differentiable] float madeHere(float x) { return x * Cursor(1).value(); } // warning L6258

DifferentialPtrPair<Cursor> row(int n) { return DifferentialPtrPair<Cursor>(Cursor(0), Cursor(4 * n)); }

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain()
{
    result[0] = 2; result[1] = 3; result[2] = 5; result[3] = 7;
    bwd_diff(direct)(row(1), 1);
    bwd_diff(branching)(row(2), 1);
    bwd_diff(walking)(row(3), 1);
    bwd_diff(throughOut)(row(4), 1);
    bwd_diff(throughInOut)(row(5), 1);
    bwd_diff(generic)(row(6), 1);
    bwd_diff(inFields)(row(7), 1);
    bwd_diff(ruleWritesIt)(row(8), 1);
    bwd_diff(inArray)(row(9), 1);
    bwd_diff(takenInLoop)(row(10), 1);
    var pair = row(11);
    bwd_diff(ownInOut)(pair, 1);
    var x = diffPair(4.0);
    bwd_diff(withEffect)(row(12), x, 1);
    result[52] = x.d;
    result[53] = calls;
}
