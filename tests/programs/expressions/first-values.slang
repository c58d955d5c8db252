// What lists, casts and declarations with no initializer give. Each value is slangc's.
RWStructuredBuffer<int> result;

struct Unit { int scale; __init() { scale = 3; } }
struct Arm { Unit unit; }
struct Robot { Arm arm; int id; }
struct Tint { int level = 5; }
struct Slab { int2 size; int depth; }
struct Cell { int value; __init(int twice) { value = twice / 2; } }
struct Row { Cell first; int count; }
struct Wrapper<T> { T held; }
struct Flags { int before; uint low : 2; uint high : 6; uint8_t after; }
struct Counted : IDefaultInitializable { int count = 8; }
struct Owner { static Unit shared; }
static Unit lone;

int which(float x) { return 1; }
int which(int8_t x) { return 2; }
T blank<T>() { return {}; }

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    int zero = result[0];
    Robot robot = {};
    Robot robots[2] = {};
    result[0] = robot.arm.unit.scale + robots[1].arm.unit.scale; // expect: 6
    result[1] = lone.scale + Owner.shared.scale; // expect: 6

    // A list that fits the constructor goes to it, so a scalar fills the whole vector.
    Slab byField = { zero + 1, 2 };
    Slab byScalar = { zero + 1, 2, 3 };
    result[2] = byField.size.y * 10 + byField.depth; // expect: 12
    result[3] = byScalar.size.y * 10 + byScalar.depth; // expect: 23
    result[4] = ((Slab)(zero + 7)).size.y; // expect: 7
    result[5] = Tint(0).level + ((Tint)0).level * 10; // expect: 50

    // Without their own braces, the elements of an array are filled field by field.
    Cell cells[2] = { zero + 8, { 8 } };
    result[6] = cells[0].value * 10 + cells[1].value; // expect: 84
    result[7] = ((Row)(zero + 8)).first.value; // expect: 4

    // Generic code knows nothing of the initializers in its arguments.
    Wrapper<Tint> wrapper = {};
    Wrapper<Tint> wrappers[1] = {};
    result[8] = blank<Tint>().level + wrapper.held.level; // expect: 0
    result[9] = wrappers[0].held.level; // expect: 5

    Flags words = { 1, zero + 0x0E, 9 };
    Flags fields = { 1, 9 };
    result[10] = words.low * 100 + words.high * 10 + words.after; // expect: 239
    result[11] = fields.low + fields.after; // expect: 9

    int2x2 rows = { zero + 1, 2 };
    uint3 spread = uint3(uint(zero + 4), 6);
    Counted counted;
    result[12] = rows[0][1] * 10 + rows[1][0]; // expect: 12
    result[13] = spread.y; // expect: 4
    result[14] = counted.count; // expect: 8

    // A cast of a literal is no literal, so it does not narrow for free.
    result[15] = which(int16_t(5)) * 100 + which((int64_t)5) * 10 + which(5); // expect: 112
}
