// A constructor starts from its base's and its fields' own constructors and initializers.
RWStructuredBuffer<int> result;
struct Part { int value; __init() { value = 7; } }
struct Base { int inherited = 1; __init() { inherited += 2; } }
struct Whole : Base {
    Part part;
    int seen = 4;
    __init() { seen += inherited; }
}
struct Reset { int kept = 5; __init() {} __init(int more) { this = {}; kept += more; } }
struct Pair { int first; int second; }
[__readNone] int doubled(int x) { return 2 * x; }
static const Pair table[] = { { 1, doubled(2) }, { 3, 4 } };

[numthreads(1, 1, 1)]
void computeMain(uint id : SV_DispatchThreadID) {
    Whole whole;
    result[0] = whole.part.value;  // expect: 7
    result[1] = whole.seen;  // expect: 7
    result[2] = Reset(1).kept;  // expect: 6
    result[3] = table[id].second;  // expect: 4
}
