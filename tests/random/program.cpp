#include "tests/random/program.h"

#include <cctype>

namespace slanglens::random {

namespace {

constexpr std::string_view preludeText = R"(static int effects;

float draw()
{
    effects = effects + 1;
    return 0.25 + 0.125 * (effects % 5);
}

struct Pack : IDifferentiable
{
    float a;
    float2 b;
    int tag;
    float c[2];

    [Differentiable] __init(float s, float t, int n) { a = sin(s); b = float2(cos(t), a); tag = n % 5; c = { b.x, 0.5 }; }
    property float doubled { [Differentiable] get { return 2.0 * a; } [Differentiable] set { a = 0.5 * newValue; } }
    __subscript(int i) -> float { [Differentiable] get { return c[i] + b[i]; } [Differentiable] set { c[i] = newValue - b[i]; } }
    [Differentiable] float total() { return a * b.x + b.y * c[tag & 1]; }
    [Differentiable] [mutating] void stir(float t) { a = sin(a + t); c[tag & 1] *= cos(t); tag++; }
}

struct SpotSlope : IDifferentiable { float2 along; float up; }

struct Spot : IDifferentiable
{
    typealias Differential = SpotSlope;
    [DerivativeMember(SpotSlope.up)] float height;
    bool isSeen;
    [DerivativeMember(SpotSlope.along)] float2 at;

    [Differentiable] static SpotSlope dzero() { return { float2(0.0), 0.0 }; }
    [Differentiable] static SpotSlope dadd(SpotSlope p, SpotSlope q) { return { p.along + q.along, p.up + q.up }; }
}

// What these make is bounded, since a loop may feed it back to them.
[Differentiable] float[4] row(float s, float t) { s = sin(s); t = cos(t); return { s, t, s - t, 0.25 }; }
[Differentiable] Spot spot(float s, float t) { return { sin(s), true, float2(cos(t), 0.5) }; }
[Differentiable] Tuple<float, float2> split(float s, float t) { return makeTuple(cos(s), float2(0.75, sin(t))); }
[Differentiable] Optional<float> when(bool has, float s) { if (has) return sin(s); return none; }

[Differentiable] float orElse(Optional<float> maybe, float s) { if (let held = maybe) return held; return s; }
[Differentiable] T quadratic<T : IFloat>(T s, T t) { return (s - t) * s; }
[Differentiable] void mingle(inout float s, inout float t, float u) { s = sin(s * t + u); t = cos(t - s * u); }
[Differentiable] T choose<T : IDifferentiable>(bool first, T a, T b) { if (first) return a; return b; }

interface IShape : IDifferentiable
{
    [Differentiable] float size(float t);
}

struct Disc : IShape
{
    float radius;
    [Differentiable] float size(float t) { return radius * sin(t); }
}

struct Spiral : IShape
{
    float2 turn;
    [Differentiable] float size(float t)
    {
        [MaxIters(2)] for (int i = 0; i < 2; i++) t = cos(t * turn[i]);
        return t;
    }
}

[Differentiable] IShape shape(bool round, float s) { if (round) return Disc(sin(s)); else return Spiral(float2(cos(s), 0.75)); }
[Differentiable] IShape turned(IShape last, float s) { return shape(last is Spiral, last.size(s)); }
[Differentiable] float chain<each S : IShape>(float t, expand each S shapes) { expand t = (each shapes).size(t); return t; }
[Differentiable] float measure<S : IShape>(S s, float t) { return s.size(t) * t; }

)";

void print(const std::vector<Statement>& statements, size_t depth, std::string& text) {
    const std::string indent(4 * depth, ' ');
    for (const Statement& statement : statements) {
        if (!statement.text.empty()) text += indent + statement.text + "\n";
        if (!statement.hasBody) continue;
        text += indent + "{\n";
        print(statement.body, depth + 1, text);
        text += indent + "}\n";
    }
}

}  // namespace

std::string_view prelude() { return preludeText; }

std::string toSource(const Program& program) {
    std::string text;
    print(program.declarations, 0, text);
    return text;
}

std::string inDoublePrecision(std::string_view source) {
    const auto isDigitAt = [&](size_t at) { return at < source.size() && std::isdigit(source[at]) != 0; };
    std::string text;
    bool isInFraction = false;
    for (size_t at = 0; at < source.size(); ++at) {
        text += source[at];
        if (text.ends_with("float")) text.replace(text.size() - 5, 5, "double");
        isInFraction |= source[at] == '.' && isDigitAt(at + 1);
        if (isInFraction && !isDigitAt(at + 1)) text += 'L';
        isInFraction &= isDigitAt(at + 1);
    }
    return text;
}

}  // namespace slanglens::random
