// When places are read, around the operands that change them. Each value is slangc's.
RWStructuredBuffer<int> result;

struct Gauge {
    int raw;
    property int level { get { return raw; } set { raw = min(newValue, 50); } }
}
struct Packed { uint small : 2; int signed3 : 3; int plain; }
static int total;
groupshared uint hits;
struct Watched {
    Packed stored;
    int2x2 cells;
    property int2x2 grid { get { total++; return cells; } }
    property Packed packed { get { total++; return stored; } set { stored = newValue; } }
}

void addTo(inout int sum, int more) { sum += more; }
int peekAfter(inout int value) { value = 9; return total; }
void hit(inout uint counter) { InterlockedAdd(counter, 2); }
void hitTwice(inout uint counter) { hit(counter); hit(counter); }

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    int two = result[0] + 2;
    Gauge gauge = { two };
    gauge.level *= ++gauge.raw;
    result[0] = gauge.raw; // expect: 6
    addTo(gauge.level, gauge.raw = 20);
    result[1] = gauge.raw; // expect: 26
    result[2] = gauge.level = two * 100; // expect: 50

    int2 pair = two;
    pair.yx += pair.y++;
    int plain = two;
    plain += plain++;
    result[3] = pair.y * 10 + plain; // expect: 45

    Packed packed = {};
    result[4] = packed.small = two + 5; // expect: 3
    result[5] = packed.signed3 = two + 4; // expect: -2

    total = 0;
    result[6] = peekAfter(total); // expect: 9
    hits = 1;
    hitTwice(hits);
    result[7] = hits; // expect: 5

    // A getter runs when its value is taken, and once for a write to a bit field in it.
    Watched watched = {};
    total = 0;
    watched.packed;
    result[8] = total; // expect: 0
    (void)watched.packed;
    watched.packed.small = 1;
    result[9] = total; // expect: 2

    // The whole on the left is got before a variable on the right is read.
    total = 0;
    watched.packed.plain = total;
    result[10] = watched.stored.plain; // expect: 1
    total = 0;
    int2 diagonal = watched.grid._m00_m11;
    result[11] = total + diagonal.y; // expect: 1
    int counter = two;
    result[12] = makeTuple(counter, counter++)._0; // expect: 2
}
