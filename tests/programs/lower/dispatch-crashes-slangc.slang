// slangc cannot choose a constant at run time, or a generic method inside a generic function.
// check-targets: spirv
// targets: none
RWStructuredBuffer<float> values;
interface IShape { static const int sides; float scaled<let N : int>(); };
struct Tri : IShape { static const int sides = 3; float scaled<let N : int>() { return 3 * N; } };
struct Quad : IShape { static const int sides = 4; float scaled<let N : int>() { return 4 * N; } };

float twice<S : IShape>(S shape) { return shape.scaled<2>(); }
float twiceAny(IShape shape) { return shape.scaled<2>(); }
int sidesOf<S : IShape>(S shape) { return S.sides; }
IShape pick(uint index) { if (index == 0) return Tri(); return Quad(); }

[shader("compute")] [numthreads(2, 1, 1)] void main(uint index : SV_GroupIndex) {
    let shape = pick(index);
    IShape known = Tri();
    values[0] = twiceAny(shape) + twice(Quad()) + twice(known) + known.sides;
    values[1] = twice(shape); // warning L6241
    values[2] = shape.sides; // warning L6240
    values[3] = sidesOf(shape); // warning L6240
}
