// Declarations, modifiers and attributes where the language does not allow them.
interface IShape { float area(); }
enum Side { Left, Right }

struct Packed {
    bool flag : 1; // error E31301
    Side side : 1; // error E31301
    static int shared_ : 2; // error E31201
    int payload_ : read(caller); // error E31201
    property void nothing { get {} } // error E30009
    [nonmutating] void reset() {} // error E31002
    using namespace Tools; // error E30102
}

void locals() {
    enum Mode { On } // error E30102
    interface ILocal {} // error E31400
    static const int limit; // error E31225
    int position : SV_Position; // error E31201
}

namespace Tools { static int count; void reset() {} }
namespace Tools {
static int count; // error E30200
void reset() {} // error E30201
}

enum Named { First = "one" } // error E30019
enum Derived : Side { Middle } // error E30812
class Base {}
class Child : Base {} // error E30832
[COM("01234567-0123-0123-0123-0123456789ab")] interface IHost {}
struct Host : IHost {} // error E31124

struct Tail { int count; float values[]; }
StructuredBuffer<Tail> tails; // error E30031
groupshared float tile[]; // error E30071
cbuffer Frame {
    float time : packoffset(t0); // error E39007
    float step : packoffset(c1.q); // error E39011
}
[format("rgb")] RWTexture2D<float4> image; // error E31101
[ForceInline(1)] void inlined() {} // error E39999

interface IBox<T> {}
void early<Box : IBox<Item>, Item>() {} // error E30117
void late<Box, Item>() where Box : IBox<Item> {}
void typed<T, let N : T>() {} // error E30624
void kinds<let N : int = float>() {} // error E30019
extension<T> T {} // error E30850
void packs<each T>(inout T values) { // error E30107
    T copies; // error E30106
}

[shader("vertex")] float[2] corners() { return {}; } // error E38012
struct Corner { bool culled : SV_CullPrimitive; } // error E30703
[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("point")]
void points(out vertices Corner corners[1], out indices uint order[1]) {}
