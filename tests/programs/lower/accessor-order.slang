// When getters run, and when a subscript reads its object, as in slangc.
// expect: 1 2  2 3  2 3 2  2 3 4  3 2 4  6  6  1 2  2 3 3
RWStructuredBuffer<int> result;
static int at = 0;
int see(int mark) { result[at++] = mark; return 0; }

struct Counter {
    int count;
    __subscript(int i) -> int { get { return count; } }
}
struct Probe {
    __subscript(int i) -> int { get { return see(4); } }
    int method(int i) { return see(4); }
}
struct Parts {
    int2 rows[2];
    Probe probe;
}
struct Holder {
    Parts parts;
    property Parts got { get { see(1); return parts; } }
    property Parts both { get { see(3); return parts; } set { parts = newValue; } }
}
interface IPair { property int2 pair { get; } }
struct Pair : IPair {
    property int2 pair { get { return see(1); } set {} }
}
int first<T : IPair>(T value) { return value.pair[see(2)]; }

static Counter global = { 5 };
int bump() { return 0 * global.count++; }

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    Holder holder = {};
    let early = holder.got.rows[see(2)];
    let late = holder.both.rows[see(2)];
    let between = holder.both.rows[see(2)][see(2)];
    let subscripted = holder.both.probe[see(2)];
    let called = holder.both.probe.method(see(2));
    Counter counter = { 5 };
    see(counter[counter.count++]);
    see(global[bump()]);
    Pair pair;
    first(pair);
    holder.both.rows[see(2)];
    holder.both.rows[0].x;
}
