// Namespaces, `using`, unscoped enums, prototypes and names that hide others.
namespace outer {
    static const int base = 1;
    namespace inner { int value() { return base + 10; } }
}
namespace outer.inner { int again() { return value() + 100; } }

struct Light { int power; }
namespace scene {
    typedef Light Light;
    struct Room { Light Light; }
}

[UnscopedEnum] enum Side { Left = 4, Right }
[Flags] enum Access : uint8_t { Read, Write, Run, All = Read | Write | Run }

int later(int x = 2);
int early() { return later(); }
int later(int x) { return x * 21; }

RWStructuredBuffer<int> result;

[numthreads(1, 1, 1)]
void computeMain() {
    using namespace outer::inner;
    scene.Room room = {{9}};
    result[0] = again();
    result[1] = room.Light.power;
    result[2] = int(Right);
    result[3] = int(Access.Run) * 10 + int(Access.All);
    result[4] = early();
}
// expect: 111 9 5 47 42
