// The host's interface values hold only the types that are exported or named on the command line.
// check-targets: spirv
interface ILight { float power(); }
struct Lamp : ILight { float watts; float power() { return watts; } }

StructuredBuffer<ILight> lights;
RWStructuredBuffer<float> powers;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() { powers[0] = lights[0].power(); } // error E50100
