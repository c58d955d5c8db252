// `Differential`, `dzero` and `dadd` for structs that write none of them.
struct Point : IDifferentiable { float2 at; }
struct Tagged<T : IDifferentiable, U> : IDifferentiable { T value; U other; int tag; no_diff float weight; }
struct Late { float x; uint id; }
extension Late : IDifferentiable {} // warning L6224

struct Slope : IDifferentiable { float rise; }
struct Height : IDifferentiable {
    typealias Differential = Slope;
    [DerivativeMember(Slope.rise)] float meters;
}

[Differentiable]
float energy(Tagged<Point, float> body, Late late, Height height) {
    return body.weight * dot(body.value.at, body.value.at) + late.x * height.meters;
}

RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void computeMain() {
    var body = diffPair(Tagged<Point, float>(Point(float2(1, 2)), 5, 6, 3));
    var late = diffPair(Late(4, 1));
    var height = diffPair(Height(7));
    bwd_diff(energy)(body, late, height, 1);
    let doubled = Tagged<Point, float>.dadd(body.d, body.d);
    result[0] = doubled.value.at.y;
    result[1] = late.d.x;
    result[2] = Height.dadd(height.d, Height.dzero()).rise;
    result[3] = sizeof(doubled);
}
// expect: 24 7 4 8
