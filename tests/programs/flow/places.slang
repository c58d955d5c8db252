// Places that cannot be read or written so, and arguments that are not constant.
struct Corner { float4 position : SV_Position; }
struct Panel {
    int2 stored;
    property Tuple<int, int> sides { get { return makeTuple(stored.x, stored.y); } set {} }
    property int2 size { get { return stored; } set { stored = newValue; } }
}
StructuredBuffer<int> counts;
Texture2D image;
static int2 drift = 1;

void place(out Corner corner) { corner.position = 0; }
void nudge(inout int value) { value++; }
int2 fixedOffset() { return 1; }

void writeMesh(OutputVertices<Corner, 3> corners, OutputIndices<uint3, 1> faces) {
    place(corners[0]);
    faces[0].xy = 1;
    corners[1] = corners[0]; // error E54005
    corners[1].position.x += 1; // error E54005
    uint first = faces[0].x; // error E54005
    faces[0].z = first;
}

void writeParts(inout Panel panel) {
    panel.size.x = 1;
    panel.size[0] = 1; // error E40017
    panel.sides._0 = 1; // error E40008
    nudge(panel.size[1]); // error E40017
    InterlockedOr(counts[0], 1); // error E30047
}

float4 offsets(int2 given, constexpr int2 known) {
    float4 sum = image.Load(int3(0), known);
    sum += image.Load(int3(0), given); // error E40013
    sum += image.Load(int3(0), int2(counts[0])); // error E40012
    sum += image.Load(int3(0), drift); // error E40013
    return sum + image.Load(int3(0), fixedOffset()); // error E40013
}

void later() {
    defer { let next = (int x) => x + 1; } // error E30110
}

struct Origin { int start; }
struct Span : Origin { int length; }
void inherited(inout Tuple<Span, int> pair) {
    pair._0.length = 1;
    pair._0.start = 1; // error E40017
}

struct Wall {
    property Panel[2] panels { get { return {}; } set {} }
}
void resize(out int2 size) { size = 1; }
void throughTwoSetters(inout Wall wall) {
    resize(wall.panels[0].size); // error E40017
}
