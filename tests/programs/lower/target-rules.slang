// What slangc refuses only as it generates code. Each entry point is compiled on its own.
// check-targets: spirv
RWStructuredBuffer<int> result;
Texture2D day;
Texture2D night;
struct Material { Texture2D albedo; }
StructuredBuffer<Material> materials;

interface IShape { int sides(); }
struct Square : IShape { int sides() { return 4; } }
struct Triangle : IShape { int sides() { return 3; } }
interface ISource { int next(); }
struct Counter : ISource { int next() { return 1; } }
struct Stream : ISource { RWStructuredBuffer<int> data; int next() { return data[0]; } } // error E41014

IShape anyShape() { if (result[0] > 0) return Square(); return Triangle(); }
int sidesOf<T : IShape>(T shape) { return shape.sides(); }
void ignore<T>(T value) {}
int signOf(int x) { if (x > 0) return 1; if (x <= 0) return -1; } // error E41009
void repeat(int times) {
    [ForceUnroll] for (int i = 0; i < times; i++) result[i] = 1; // error E40020
}

#define ENTRY [shader("compute")] [numthreads(1, 1, 1)] void

ENTRY unrolled() { repeat(2); }
ENTRY outside() {
    int values[2] = { 1, 2 };
    [ForceUnroll] for (int i = 0; i <= 2; i++) result[i] = values[i]; // error E30029
}
ENTRY inside() {
    int values[2] = { 1, 2 };
    [ForceUnroll] for (int i = 0; i <= 2; i++) if (i < 2) result[i] = values[i];
}
ENTRY noValue() { result[0] = signOf(result[1]); }
ENTRY atomic() {
    int mine = 0;
    InterlockedMax(mine, 1); // error E41403
}
ENTRY nothing() {
    Optional<int> maybe = none;
    result[0] = maybe.value; // error E41027
}
ENTRY unset() {
    IShape shape;
    if (result[0] > 0) shape = Square();
    result[0] = shape.sides(); // error E50101
}
ENTRY setOnEveryPath() {
    IShape shape;
    switch (result[0]) {
    case 0: shape = Square(); break;
    default: shape = Triangle();
    }
    result[0] = sidesOf(shape);
    ignore<IShape>(shape);
}
ENTRY interfaceArgument() { result[0] = sidesOf<IShape>(Square()); } // error E33180
ENTRY dynamicArgument() { ignore(anyShape()); } // error E33180
ENTRY packedResource() {
    ISource source = Counter();
    if (result[0] > 0) source = Stream(result);
    result[0] = source.next();
}
ENTRY chosenTexture() {
    Texture2D sky = day;
    if (result[0] > 0) sky = night; // error E56004
    result[0] = int(sky.Load(int3(0)).x);
}
ENTRY oddGroup() { result[0] = int(ddx(float(result[1]))); } // error E31210
[shader("compute")] void noGroup() { result[0] = int(ddx(float(result[1]))); } // error E31210
ENTRY longVector() {
    vector<float, 6> six = 1; // error E38206
}
ENTRY oneRow() {
    float1x3 row = result[0]; // error E39999
    result[0] = int(row[0][result[1]] + mul(row, float3(result[2])).x);
}
ENTRY resourceInBuffer() { result[0] = int(materials[0].albedo.Load(int3(0)).x); } // error E38204
ENTRY generic<T>() {} // error E38014

[shader("vertex")] float4 flags(bool2 given : FLAGS) : SV_Position { return given.x; } // error E38051

struct Corner { float4 position : SV_Position; }
[shader("mesh")] [numthreads(1, 1, 1)]
[outputtopology("quad")] // error E50060
void quads(out vertices Corner corners[3], out indices uint3 faces[1]) {}
