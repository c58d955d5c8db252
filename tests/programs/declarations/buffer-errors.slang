// What buffers cannot hold, and members that stand outside a type.
struct Tail { int count; float values[]; } // error E31215
struct Material { float roughness; }
struct Scene { ParameterBlock<Material> material; }

ConstantBuffer<Tail> tail;
StructuredBuffer<Scene> scenes; // error E30031
ConstantBuffer<Scene> frames[2]; // error E30028
Ptr<const int> numbers; // error E20018
void takesBlocks(ParameterBlock<Material> materials[2]) {}

__subscript(int index) -> int { get { return index; } } // error E31400
override void draw() {} // error E31201
struct Holder { type_param T; } // error E30305

interface ILeft { int size(); }
interface IRight { int size(); }
int sizeOf<T : ILeft & IRight>(T value) { return value.size(); } // error E39999

interface ICounter { void step(__ref int count); }
struct Counter : ICounter { void step(inout int count) {} } // error E38108
