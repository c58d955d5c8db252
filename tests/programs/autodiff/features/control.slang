// Control flow, and arguments that are written.
#include "checks.slangh"

// expect: 2.0247 1.5312 0
namespace switchFallsThrough {
[Differentiable] float f(float x, float y) {
    for (int i = 0; i < 4; i++) {
        switch (i) {
        case 0: x *= y;
        case 1: y = sin(x * y);
            if (y > 5.0) break;
        case 2: x += y * y;
            continue;
        default:
            x = cos(x);
        }
        y *= x;
    }
    return x + y;
}
CHECK_SECOND_ORDER
}

// expect: 0.51 -0.69 0
namespace enumSwitch {
enum Mode { Add, Multiply, Mix }
[Differentiable]
float blend(Mode m, float a, float b) {
    switch (m)
    { case Mode.Add: return a + b; case Mode.Multiply: return a * b; default: return lerp(a, b, a); }
}
[Differentiable] float f(float x, float y) { return blend(Mode.Mix, blend(Mode.Add, x, y), blend(Mode(int(y)), x, y)); }
CHECK_SECOND_ORDER
}

// expect: -1.6085 -2.5585 0
namespace deferred {
[Differentiable] void scale(inout float v, float k) { defer v *= k; if (v > 1.0) return; v = sin(v); }
[Differentiable]
float f(float x, float y) {
    for (int i = 0; i < 3; i++)
    { defer y = cos(y * x); scale(x, y); if (i == 1) continue; x += 0.5; } return x * y;
}
CHECK_SECOND_ORDER
}

// expect: 0.8858 1.4309 0
namespace throwing {
enum Fault { Negative }
[Differentiable] float root(float v) throws Fault { if (v < 0.0) throw Fault.Negative; return sqrt(v); }
[Differentiable]
float f(float x, float y) { do { x = try root(x * y); x *= try root(-y); } catch (e: Fault) { x *= y; } return x; }
CHECK_SECOND_ORDER
}

// expect: 4.2366 1.5829 0
namespace throwingThroughCalls {
enum Fault { Negative }
[Differentiable] void root(inout float v) throws Fault { v *= 2.0; if (v < 0.0) throw Fault.Negative; v = sqrt(v); }
[Differentiable] float2 both(float a, float b) throws Fault { try root(a); try root(b); return float2(a, b); }
[Differentiable]
float f(float x, float y) {
    float s = 0;
    for (int i = 0; i < 3; i++) do { let r = try both(x, y - i); s += r.x * r.y; }
    catch { s *= x; } return s;
}
CHECK_SECOND_ORDER
}

// expect: 14.954 36.749 0
namespace endlessLoop {
[Differentiable] float f(float x, float y) { [MaxIters(10)] for (;;) { x = x * y + 0.1; if (x > 2.0) return x * x; } }
CHECK_SECOND_ORDER
}

// expect: 2.4348 3.5908 0
namespace floatCounter {
[Differentiable]
float f(float x, float y) {
    float s = 0;
    [MaxIters(8)] for (float t = x; t < 2.9; t += 0.4 * y) s += sin(t);
    float u = x++;
    --y;
    return s * u * x * y;
}
CHECK_SECOND_ORDER
}

// expect: 0.59305 -0.12697 0
namespace compileTimeLoop {
[Differentiable] float f(float x, float y) { $for (i in Range(3)) { x = sin(x * y + i); } return x; }
CHECK_SECOND_ORDER
}

// expect: 36.022 20.087 0
namespace sideEffectsInExpressions {
[Differentiable]
float f(float x, float y) {
    float a, b;
    a = b = x * y;
    float c = (a *= x, a + b);
    float v[3] = { a, b, c };
    int i = 0;
    v[i++] *= y;
    v[++i] += v[0] * x;
    return (x < y ? (a += y) : (b -= x)) * v[2] * a;
}
CHECK_SECOND_ORDER
}

// expect: 0.38821 0.20903 0
namespace outputs {
[Differentiable]
void split(float v, out float s, out float c, out int whole, no_diff out float copy) {
    sincos(v, s, c);
    whole = int(v);
    copy = detach(v);
}
[Differentiable]
float f(float x, float y) {
    float2 sc;
    int n;
    float copy;
    split(x * y, sc.y, sc.x, n, copy);
    float a[2];
    split(sc.x, a[n], a[n + 1], n, copy);
    return a[0] * sc.y + a[1];
}
CHECK_SECOND_ORDER
}

// expect: 110.98 64.364 0
namespace sameArgumentTwice {
[Differentiable] void mix(inout float a, inout float b) { a = a * b; b = sin(b) + a; }
[Differentiable]
float f(float x, float y) {
    float v[3] = { x, y, x * y };
    for (int i = 0; i < 3; i++) mix(v[i], v[(i + 1) % 3]);
    float2 w = float2(v[0], v[1]);
    mix(w.y, w.x);
    return w.x + w.y * v[2];
}
CHECK_SECOND_ORDER
}

// expect: -3.3374 3.8839 0
namespace earlyOutInOutFunction {
[Differentiable]
bool intersect(float a, float b, out float t, inout float best) {
    t = 0;
    if (a > b) return false;
    t = sqrt(b - a);
    if (t > best) return false;
    best = t;
    return true;
}
[Differentiable]
float f(float x, float y) {
    float best = 100, t, sum = 0;
    for (int i = 0; i < 4; i++)
        if (intersect(x * i * 0.7, y, t, best) && t > 0.0) sum += t * best;
    return sum + best;
}
CHECK_SECOND_ORDER
}

// expect: 4.0124 1.1681 0
namespace randomState {
struct Rng {
    uint state;
    [mutating]
    float next() { state = state * 1664525u + 1013904223u; return float(state >> 8) / 16777216.0; }
}
[Differentiable] float bounce(inout Rng rng, float albedo) { return albedo * (0.5 + no_diff rng.next()); }
[Differentiable]
float f(float x, float y) {
    Rng rng = { 7 };
    float through = 1, sum = 0;
    [MaxIters(6)] for (int i = 0; i < 6; i++)
    { through *= bounce(rng, x); sum += through * y; if (no_diff rng.next() < 0.1) break; } return sum;
}
CHECK_SECOND_ORDER
}

// expect: -1.6801 0.30933 0
namespace staticState {
static float gain = 2.0;
static const float table[3] = { 0.5, 1.5, 2.5 };
groupshared float tile[4];
[Differentiable]
float f(float x, float y) {
    gain = 2.0;
    tile[0] = detach(y);
    for (int i = 0; i < 3; i++)
    { x = sin(x * gain * table[i]) * tile[0]; gain += 0.25; tile[0] *= 0.5; } return x * y;
}
CHECK_MODES
}

// expect: 1.3715 0.7385 0
namespace noDiffLocalAndTypes {
[Differentiable] no_diff float frozen(float v, out float w) { w = v * v; return v * v; }
[Differentiable]
float f(float x, float y) { no_diff float k = detach(x); float w; let r = frozen(x * y, w); return k * r * w; }
CHECK_MODES
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain() {
    switchFallsThrough::check();
    enumSwitch::check();
    deferred::check();
    throwing::check();
    throwingThroughCalls::check();
    endlessLoop::check();
    floatCounter::check();
    compileTimeLoop::check();
    sideEffectsInExpressions::check();
    outputs::check();
    sameArgumentTwice::check();
    earlyOutInOutFunction::check();
    randomState::check();
    staticState::check();
    noDiffLocalAndTypes::check();
}
