// Both sweeps of reverse mode, forward mode, and the summary that inline values use.
#include "tests/unit/debug/session.h"

namespace slanglens::debug {
namespace {

using Numbers = std::vector<double>;

/// Runs `bwd_diff(f)` at that point, from the line after the text.
std::string backward(const std::string& text, double at) {
    return fmt::format("{}\nfloat run() {{ var p = diffPair({:.1f}); bwd_diff(f)(p, 1.0); return p.d; }}", text, at);
}

constexpr const char* powers = R"(
[Differentiable] float f(float x) {
    float scale = 3;
    float y = x;
    [MaxIters(2)] for (int i = 0; i < 2; i++)
        y = y * x;
    if (y < 0)
        return 0;
    return scale * y;
})";

TEST(Backward, GoesThroughTheSameLinesInReverse) {
    Session s(backward(powers, 2));
    EXPECT_EQ(s.run().lines(), "10 10 2 3 4 4 5 4 4 5 4 4 6 8 -8 -6 -4 -4 -5 -4 -4 -5 -4 -4 -3 -2 -1 10");
    EXPECT_EQ(s.stack(s.at(5)), "f:5 primal < run:10");
    EXPECT_EQ(s.stack(s.at(-5)), "f:5 backward < run:10");
    EXPECT_EQ(s.result(), Numbers{36});
}

TEST(Backward, ShowsEachValueAsItWasWithItsGradientSoFar) {
    Session s(backward(powers, 2));
    EXPECT_EQ(s.run().locals(s.at(-8)), "x=2.0 d 0.0; scale=3.0 d 0.0; y=8.0 d 0.0");
    EXPECT_EQ(s.locals(s.at(-5)), "x=2.0 d 0.0; scale=3.0 d 8.0; y=8.0 d 3.0; i=1");
    EXPECT_EQ(s.locals(s.at(-5, 1)), "x=2.0 d 12.0; scale=3.0 d 8.0; y=4.0 d 6.0; i=0");
    EXPECT_EQ(s.locals(s.at(-1)), "x=2.0 d 36.0");
    EXPECT_EQ(s->stop(s.at(-1)).kind, Stop::Kind::Entry);
    EXPECT_EQ(s.locals(s.at(5)), "x=2.0; scale=3.0; y=2.0; i=0");
}

TEST(Backward, SeesAChangedValueAndAChangedGradient) {
    Session s(backward(powers, 2));
    s.run().set(s.find(s.at(-5, 1), "x"), 5);
    EXPECT_EQ(s.locals(s.at(-8)), "x=5.0 d 0.0; scale=3.0 d 0.0; y=20.0 d 0.0");
    EXPECT_EQ(s.result(), Numbers{3 * 4 + 15 * 2 + 15 * 2});
    s.run().set(s->derivativeOf(s.find(s.at(-5), "y")).value(), 1);
    EXPECT_EQ(s.result(), Numbers{12});
}

TEST(Backward, StepsIntoCalleesAndWrittenRules) {
    Session s(backward(R"(
struct Ray : IDifferentiable { float2 to; no_diff float hidden; }
[BackwardDerivative(back)] float twice(float v) { return 2 * v; }
void back(inout DifferentialPair<float> v, float d) {
    v = diffPair(v.p, 10 * d);
}
[Differentiable] void push(inout Ray ray, no_diff float k) {
    ray.to.y *= k;
}
[Differentiable] float f(float x) {
    Ray ray = { float2(1, x), 7 };
    push(ray, 3);
    return twice(ray.to.y);
})",
                       2));
    EXPECT_EQ(s.run().stack(s.at(-4)), "back:4 backward rule < f:12 backward < run:14");
    EXPECT_EQ(s.locals(s.at(-4)), "v={p = 6.0, d = 0.0}; d=1.0");
    EXPECT_EQ(s.stack(s.at(-7)), "push:7 backward < f:11 backward < run:14");
    EXPECT_EQ(s.locals(s.at(-7)), "ray={to = (1.0, 6.0), hidden = 7.0} d {to = (0.0, 10.0)}; k=3.0");
    EXPECT_EQ(s.show(s->parts(s.find(s.at(-10), "ray"))), "to=(1.0, 2.0) d (0.0, 30.0); hidden=7.0");
    EXPECT_EQ(s.result(), Numbers{30});
}

TEST(Backward, EachThreadHasItsOwnTrips) {
    Session s(R"(
[Differentiable] float f(float x, int n) {
    float y = 1;
    [MaxIters(4)] for (int i = 0; i < n; i++)
        y *= x;
    return y;
}
[shader("compute")] [numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) { var p = diffPair(2.0); bwd_diff(f)(p, lane, 1.0); })",
              "");
    s.run();
    s.thread = 3;
    EXPECT_EQ(s.locals(s.at(-4, 1)), "x=2.0 d 4.0; n=3; y=4.0 d 2.0; i=1");
    s.thread = 1;
    EXPECT_EQ(s.locals(s.at(-4)), "x=2.0 d 0.0; n=1; y=2.0 d 1.0; i=0");
}

TEST(Backward, FindsWhereAGradientStopsBeingFinite) {
    Session s(backward("[Differentiable] float f(float x) {\n float y = x * 1;\n return asin(y); }", 1));
    ASSERT_EQ(s.run()->events().size(), 1);
    EXPECT_EQ(s.stack(s->events()[0].position), "f:3 backward < run:4");
}

TEST(Backward, ASecondOrderStepsOverTheInnerDerivative) {
    Session s(backward(R"(
[Differentiable] float cube(float x) { return x * x * x; }
[Differentiable] float f(float x) {
    var p = diffPair(x);
    bwd_diff(cube)(p, 1.0);
    return p.d;
})",
                       2));
    EXPECT_EQ(s.run().lines(), "7 7 3 4 5 -5 -4 -3 -2 7");
    EXPECT_EQ(s.result(), Numbers{12});
}

TEST(Backward, RunsACalleeAgainOnlyWhereThatCanDiffer) {
    const auto linesWith = [](const char* factor) {
        Session s(backward(fmt::format("static float k = 3; [Differentiable] [PreferRecompute] float g(float x) {{\n"
                                       "return {} * x * x; }}\n[Differentiable] float f(float x) {{ return g(x); }}",
                                       factor),
                           2));
        return s.run().lines();
    };
    EXPECT_EQ(linesWith("3"), "4 4 3 2 -3 -2 -1 -3 4");
    EXPECT_EQ(linesWith("k"), "4 4 3 2 -3 -2 -2 -1 -3 4");
}

TEST(Forward, ShowsTangents) {
    Session s(R"(
[ForwardDerivative(ahead)] float same(float v) { return v; }
DifferentialPair<float> ahead(DifferentialPair<float> v) { return v; }
[ForwardDifferentiable] float f(float x) {
    float unused = x * x;
    float fixed = 4;
    return same(x);
}
float run() { return fwd_diff(f)(diffPair(3.0, 1.0)).d; })");
    EXPECT_EQ(s.run().locals(s.at(6)), "x=3.0 d 1.0; unused=9.0 d 6.0; fixed=4.0 d 0.0");
    EXPECT_TRUE(s.find(s.at(6), "x").isTangent);
    EXPECT_EQ(s.stack(s.at(2)), "ahead:2 forward rule < f:6 tangent < run:8");
}

TEST(Summary, HasEachAssignmentWithItsTripAndFinalGradient) {
    Session s(backward(R"(
[Differentiable] void halve(float v, out float2 r) { r.yx = v / 2; }
[Differentiable] float f(float x) {
    float y = x;
    [MaxIters(2)] for (int i = 0; i < 2; i++)
        y *= x;
    if (y < 0) y = 0;
    float2 r;
    halve(y, r);
    return y > 0 ? r.x : 0;
})",
                       2));
    s.start();
    const Summary summary = s->summarize(0);
    std::string text;
    for (const Summary::Assignment& each : summary.assignments) {
        if (each.call == 0) continue;
        text +=
            fmt::format("{} {}{}={}\n", s.lineOf(each.range), each.target.valid() ? s.textOf(each.target) : "return",
                        each.trips.empty() ? "" : fmt::format("#{}", each.trips[0]), s.show(each.value));
    }
    EXPECT_EQ(text,
              "2 x=2.0 d 6.0\n3 y=2.0 d 2.0\n4 i=0\n5 y#0=4.0 d 1.0\n4 i#0=1\n5 y#1=8.0 d 0.5\n4 i#1=2\n"
              "1 v=8.0 d 0.5\n1 r.yx=(4.0, 4.0) d (0.0, 1.0)\n8 r=(4.0, 4.0) d (1.0, 0.0)\n9 return=4.0 d 1.0\n");
    ASSERT_EQ(summary.calls.size(), 3);
    EXPECT_EQ(summary.calls[2].caller, 1);
    std::string skipped;
    for (const SourceRange range : summary.calls[1].skipped) skipped += s.textOf(range) + "|";
    EXPECT_EQ(skipped, "y = 0;|0|");
    EXPECT_FALSE(s->summarize(0, 3).isWhole);
}

}  // namespace
}  // namespace slanglens::debug
