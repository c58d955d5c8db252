// What may be an index, and what a built-in function may write to.
enum Slot : uint { First }
interface ICounted { __init(int count); }
RWStructuredBuffer<float> values;
Texture2D picture;
groupshared float total;

void indices<I : __BuiltinIntegerType>(float f, I i, float3 v, float* p) {
    f = values[f] + values[i] + v[Slot.First] + p[i];
    values[i] = f;
    values[f] = 1; // error E30011
    f = v[i]; // error E30019
    f = v[v]; // error E30019
    f = p[f]; // error E38029
}

void outputs(uint u, int n, float f, half h) {
    picture.GetDimensions(u, n);
    picture.GetDimensions(f, f);
    picture.GetDimensions(f, h); // error E30047
}

T copy<T : ICounted>(T x) {
    return T(x); // error E30019
}

typealias Rows = row_major float2x2;
struct Frames { Rows byRow; column_major float2x2 byColumn; float2x2 plain; }
void turn(inout float2x2 m) { }
void turnRows(inout row_major float2x2 m) { }

void orders(Frames frames) {
    turn(frames.plain);
    turnRows(frames.byRow);
    turn(frames.byRow); // error E30047
    turn(frames.byColumn); // error E30047
    turnRows(frames.plain); // error E30047
}
