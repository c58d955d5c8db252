// Assigning through swizzles, properties, subscripts and bit fields, and passing them as `inout`.
RWStructuredBuffer<int> result;
static int count = 0;
void put(int value) { result[count++] = value; }

struct Box {
    int3 stored;
    property int3 doubled { get { return stored * 2; } set { stored = newValue / 2; } }
    __subscript(int index) -> int { get { return stored[index]; } set { stored[index] = newValue; } }
}
struct Flags { uint low : 3; int middle : 4; uint high : 25; }

void swap(inout int a, inout int b) { int kept = a; a = b; b = kept; }
void bump(inout int2 v) { v += int2(1, 2); }
static int global = 1;
void overwrite(inout int x) { x = 5; put(global); }

[numthreads(1, 1, 1)]
void computeMain() {
    Box box = { int3(1, 2, 3) };
    box.doubled.zx = int2(10, 20);
    put(box.stored.x); put(box.stored.y); put(box.stored.z);  // expect: 10 2 5
    box[1] += 4;
    swap(box[0], box[1]);
    put(box[0]++); put(box[0]); put(box[1]);  // expect: 6 7 10

    int4 v = int4(1, 2, 3, 4);
    bump(v.wx);
    put(v.x); put(v.w);  // expect: 3 5
    int2x2 m = int2x2(1, 2, 3, 4);
    m._m01_m10 = m._m10_m01;
    put(m[0][1]); put(m[1].x);  // expect: 3 2

    Flags flags = {};
    flags.low = 9; flags.middle = -3; flags.high = 77;
    put(flags.low); put(flags.middle); put(flags.high); put(sizeof(Flags));  // expect: 1 -3 77 4

    overwrite(global);
    put(global);  // expect: 5 5
}
