// Conversions and choices that look as if they should work, but that slangc refuses.
int square(int value) { return value * value; }
int generic<F : IFunc<int, int>>(F function) { return function(2); }
int erased(IFunc<int, int> function) { return function(2); }

void named() {
    generic(square); // error E38029
    erased(square); // error E30019
    erased((int value) => square(value));
    let stopped = (float x) => no_diff sin(x); // error E38033
}

// The clause limits callers, and gives the body nothing.
To implicitly<To, From>(From value) where To(From) implicit { return value; } // error E30019
To explicitly<To, From>(From value) where To(From) { return To(value); } // error E30019

interface ICoarse {}
interface IFine : ICoarse {}
struct Grain : IFine {}
struct Box<T> {}
extension<T : ICoarse> Box<T> { int level() { return 1; } int depth() { return 1; } }
extension<T : IFine> Box<T> { int level() { return 2; } }
extension Box<Grain> { int depth() { return 2; } }
int depthOf(Box<Grain> box) { return box.depth(); }
int levelOf(Box<Grain> box) { return box.level(); } // error E39999

typealias Slope = float3.Differential;
int byAlias() { return sizeof(Slope); }
int byMember() { return sizeof(float3.Differential); } // error E30099

void unused(uint3 cells, int index) {
    cells.yz[index]; // error E40012
}
