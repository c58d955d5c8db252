#include "tests/random/program.h"

namespace slanglens::random {

namespace {

constexpr const char* prelude = R"(static int effects;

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

    [Differentiable] float total() { return a * b.x + b.y * c[tag & 1]; }
    [Differentiable] [mutating] void stir(float t) { a = sin(a + t); c[tag & 1] *= cos(t); tag++; }
}

[Differentiable] Pack pack(float s, float t, int tag) { return { s, float2(t, s * t), tag, { t, 0.5 } }; }
[Differentiable] float[4] row(float s, float t) { return { s, t, s - t, 0.25 }; }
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

[Differentiable] IShape shape(bool round, float s) { if (round) return Disc(s); return Spiral(float2(s, 0.75)); }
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

std::string toSource(const Program& program, bool withPrelude) {
    std::string text = withPrelude ? prelude : "";
    print(program.declarations, 0, text);
    return text;
}

}  // namespace slanglens::random
