// Named constants and enums, which a view keeps, in each place where a pass needs their values.
static const float PI = 3.14159265;
static const float TAU = 2 * PI;
static const float CUBE = 3;
static const int COUNT = 4;
static const int FIRST = 0;
static const float WEIGHTS[COUNT] = {0.5, 0.25, PI, 0.125};
static const float3 UP = float3(0, 1, 0);
static const float2x2 TURN = float2x2(0, -1, 1, 0);
struct Medium { float density; float3 tint; static const float LIMIT = 0.75; }
static const Medium FOG = {0.3, float3(0.5, 0.6, 0.7)};
enum Shape { Line, Wave = 3, Bump }
enum Small : uint8_t { Line = 7 }
namespace other { static const float PI = 4; }

[Differentiable]
float profile(float x, no_diff int kind) {
    const float PI = 3;
    switch (Shape(kind & 7)) {
    case Shape.Line: return x * PI + other::PI * x * x;
    case Shape.Wave: return sin(x * TAU / 2);
    case Shape.Bump: return pow(x, CUBE + 1);
    default: return kind == int(Small.Line) ? x : pow(x, CUBE) / (4 * ::PI);
    }
}

[Differentiable]
float blend(float values[COUNT], no_diff int skipped) {
    float sum = 0;
    values[FIRST] *= 2;
    [ForceUnroll] for (int i = COUNT - 1; i >= FIRST; i--) sum += values[i] * values[0] * WEIGHTS[i];
    [MaxIters(COUNT)] for (int i = 0; i < COUNT; i++) sum = sin(sum) * WEIGHTS[(i + skipped) & 3] / COUNT;
    return sum;
}

[Differentiable]
float3 shade(float3 normal, float2 uv) {
    const float floorOfLight = 0.05;
    float2 turned = mul(TURN, uv);
    float light = max(dot(normalize(normal), UP), floorOfLight);
    float chain = select(turned.x > 0, sqrt(turned.x), turned.y);
    return FOG.tint * exp(-FOG.density * light) + min(chain, Medium.LIMIT) * UP.y;
}
