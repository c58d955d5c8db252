// A subscript requirement passes a derivative only when it is marked, or what satisfies it is inlined.
// expect: 0 6 6
interface IPlain : IDifferentiable { __subscript(int index) -> float { get; } }
interface ISmooth : IDifferentiable { __subscript(uint index) -> float { [Differentiable] get; } }

struct Cell : IPlain, ISmooth {
    float value;
    __subscript(int index) -> float { [Differentiable] get { return value; } }
    __subscript(uint index) -> float { [Differentiable] get { return value; } }
}

struct Inlined : IPlain {
    float value;
    __subscript(int index) -> float { [ForceInline] [Differentiable] get { return value; } }
}

[Differentiable] float plain<T : IPlain>(T cell) { return cell[0] * cell[0]; }
[Differentiable] float smooth<T : ISmooth>(T cell) { return cell[0u] * cell[0u]; }

RWStructuredBuffer<float> result;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    let cell = diffPair(Cell(3), Cell(1));
    result[0] = fwd_diff(plain<Cell>)(cell).d;
    result[1] = fwd_diff(smooth<Cell>)(cell).d;
    result[2] = fwd_diff(plain<Inlined>)(diffPair(Inlined(3), Inlined(1))).d;
}
