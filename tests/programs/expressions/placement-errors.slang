// Attributes, modifiers and labels where they mean nothing, and results that must be used.
[NoDiscard] bool attempt() { return true; }
struct Run { int count; float items[]; }
struct Port { in int value; } // error E31201
void blend(linear centroid float weight) {} // error E31202

static int counter = 0;
static int table[3];
static const int tableLength = table.getCount();
static const int first = counter; // error E31226
static const int pair[2] = {counter, 1}; // error E31226

void statements(int mode, bool ready) {
    [unroll] for (int i = 0; i < 2; i++) {}
    [unroll] if (ready) {} // error E31002
    [branch] while (ready) {} // error E31002
    switch (mode) {
    case 0: {
        case 1: break; // error E39999
    }
    }
    ready && attempt(); // error E30059
    ready ? attempt() : false; // error E30059
    attempt() && ready;
}

void locals() {
    static groupshared int kept;
    groupshared int shared; // error E31201
    uniform int given; // error E31201
    Run run; // error E30071
    int rows[2][] = {{1}, {2}}; // error E30028
    let tiny = 1.0hF; // error E39999
    let large = 1lL; // error E39999
}

struct Corner { DifferentialPair<float> weight : WEIGHT; }
[shader("geometry")] [maxvertexcount(1)]
void spread(point float4 centers[1] : CENTER, inout PointStream<Corner> corners) {} // error E38050

[PreferRecompute] struct Cached {} // error E31002
[SpecializationConstant] void tuned() {} // error E31002
struct Grid { [ForceInline] property int size { get { return 1; } } } // error E31002
static struct Lone {}; // error E31201
inline int folded; // error E31201
static const struct Limits { int most; } limits = {4};
static struct { int hits; } tally;
typedef const int Fixed; // error E20018
