// Calls for which slangc finds no overload, or several.
interface IBase { }
interface IDerived : IBase { }
interface IOther { }
struct Thing : IDerived, IOther { }
struct Parent { int a; }
struct Child : Parent { int b; }

void real(float x) { }
void real(double x) { }
void take(IBase x) { }
void take(IDerived x) { }
void bounds<T : IDerived>(T x) { }
void bounds<T : IDerived>(T x) where T : IOther { }
void same<T>(T a, T b) { }
void maybe<T>(Optional<T> x) { }

void calls(Thing thing, Parent parent, Child child, IBase one, IBase other, float3x3 grid, bool3 mask) {
    real(1); // error E39999
    take(thing); // error E39999
    bounds(thing); // error E39999
    same(1, float3(2));
    same(parent, child); // error E30442
    same(one, other); // error E30442
    same(grid, 1.0); // error E30442
    maybe(1); // error E30439
    mul(float3, grid); // error E30019
    let picked = thing ? 1 : 2; // error E39999
    saturate(mask); // error E39999
    fabs(grid); // error E39999
    asuint(1.0l); // error E39999
}
