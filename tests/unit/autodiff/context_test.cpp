// What reverse mode keeps between its sweeps.
#include <gtest/gtest.h>

#include "autodiff/differentiate.h"
#include "pipeline/compile.h"
#include "tests/unit/autodiff/compiling.h"

namespace slanglens {
namespace {

using autodiff::Jacobians;

/// The fields of the context of `f`, as `name: type`.
std::string contextOf(const std::string& text, Jacobians jacobians = Jacobians::Never) {
    test::Source source("StructuredBuffer<float> table; RWStructuredBuffer<float> shared;\n" + text);
    Diagnostics diagnostics;
    const auto module = pipeline::lowerSelection(
        source.workspace(), {.path = test::Source::path, .function = "bwd_diff(f)"}, {}, diagnostics);
    if (module == nullptr || !autodiff::differentiate(*module, diagnostics, nullptr, jacobians))
        return test::messagesOf(diagnostics);
    std::string fields;
    for (const ir::Function* function : module->functions) {
        if (function->name != "f.primal") continue;
        for (const ir::Field& field : function->parameters.back()->type->element->fields) {
            fields += fmt::format("{}{}: {}", fields.empty() ? "" : ", ", field.name, toString(field.type));
        }
    }
    return fields;
}

TEST(Context, StraightCodeKeepsNothing) {
    EXPECT_EQ(contextOf("[Differentiable] float f(float x) { return sin(x * x) * exp(x); }"), "");
}

TEST(Context, ADeepChainOfCallsIsNotRunAgainAtEachLevel) {
    const auto chain = [](int depth) {
        std::string text = "[Differentiable] float g0(float x) { return x * x; }\n";
        for (int level = 1; level <= depth; ++level)
            text += fmt::format("[Differentiable] float g{}(float x) {{ return sin(g{}(x)); }}\n", level, level - 1);
        return text + fmt::format("[Differentiable] float f(float x) {{ let y = g{}(x); return y * y; }}", depth);
    };
    EXPECT_EQ(contextOf(chain(15)), "");
    EXPECT_EQ(contextOf(chain(16)), "y: float");
    EXPECT_NE(contextOf(chain(98)).find("g98Context"), std::string::npos);
    EXPECT_EQ(contextOf(chain(99)), "y: float");
}

TEST(Context, CountersAndReadOnlyLoadsAreComputedAgain) {
    EXPECT_EQ(contextOf(R"([Differentiable] float f(float x, int n) {
        float s = 0; [MaxIters(99)] for (int i = 3; i < n; i++) s += table[2 * i] * sin(x * i); return s; })"),
              "");
}

TEST(Context, AWritableBufferIsNotReadAgain) {
    EXPECT_EQ(contextOf("[Differentiable] float f(float x) { let w = shared[0]; return x * w; }"), "w: float");
}

TEST(Context, OneValueATripServesAllThatFollowsFromIt) {
    EXPECT_EQ(contextOf(R"([Differentiable] float f(float x) {
        [MaxIters(10)] for (int i = 0; i < 10; i++) x = sin(x) * cos(x * x) + exp(x); return x; })"),
              "x: float[10]");
}

TEST(Context, AnArrayThatALoopWritesIsKeptByElement) {
    EXPECT_EQ(contextOf(R"([Differentiable] float f(float a[500]) {
        [MaxIters(8)] for (int i = 0; i < 8; i++) a[i * 7] = exp(a[i * 5]) * a[i * 5]; return a[7]; })"),
              "a: float[8]");
}

TEST(Context, ALoopKeepsTheSlopeOfASineAndNotItsAngle) {
    EXPECT_EQ(contextOf(R"([Differentiable] float f(float x) {
        [MaxIters(10)] for (int i = 0; i < 10; i++) x += sin(x); return x; })"),
              "cos(x): float[10]");
}

TEST(Context, OnlyTheFieldsThatACalleeReadsAreKept) {
    EXPECT_EQ(contextOf(R"(struct State : IDifferentiable { float4 at; float speed; }
        [Differentiable] State advance(State s) { return { s.at + s.speed, s.speed * s.speed * s.speed - 0.5 * s.speed + 1.0 }; }
        [Differentiable] State f(State s) { [MaxIters(10)] for (int i = 0; i < 10; i++) s = advance(s); return s; })"),
              "s_speed: float[10]");
}

TEST(Context, AnArrayThatLoopsOnlyReadIsKeptOnce) {
    EXPECT_EQ(contextOf(R"([Differentiable] float f(float x) {
        float a[8]; float s = 0;
        [MaxIters(8)] for (int i = 0; i < 8; i++) a[i] = x * i;
        [MaxIters(8)] for (int i = 0; i < 8; i++) [MaxIters(8)] for (int j = 0; j < 8; j++) s += sin(a[i] * a[j]);
        return s; })"),
              "a: float[8]");
}

TEST(Context, ConditionsOfAShortLoopAreBits) {
    EXPECT_EQ(contextOf(R"([Differentiable] float f(float x) {
        [MaxIters(20)] for (int i = 0; i < 20; i++) if (x > 1) x -= 1.5; else x *= 2; return x; })"),
              "taken: uint");
}

TEST(Context, ALoopWithFewInputsKeepsOnlyItsJacobian) {
    const std::string text = R"( [Differentiable] float2 f(float x, float k) {
        float y = 1; [MaxIters(500)] for (int i = 0; i < 500; i++) { x = sin(k * x + table[i]); y *= cos(k); }
        return float2(x, y); })";
    EXPECT_EQ(contextOf(text, Jacobians::WhereCheaper),
              "dResult_x_dx: float, dResult_x_dk: float, dResult_y_dk: float");
    EXPECT_EQ(contextOf("[PreferRecompute]" + text, Jacobians::WhereCheaper), contextOf(text));
}

TEST(Context, ALoopKeepsAJacobianWhereItsFunctionCannot) {
    EXPECT_EQ(contextOf(R"([Differentiable] float f(float x) {
        float s = 0; [MaxIters(500)] for (int i = 0; i < 500; i++) s += sin(x * table[i]); return asin(s); })",
                        Jacobians::WhereCheaper),
              "loopContext: f.loop.Context, s: float");
}

TEST(Context, ASumThatIsOnlyScaledNeedsNoPrimalSweep) {
    EXPECT_EQ(contextOf(R"([Differentiable] float g(float x) {
        float s = 0; [MaxIters(500)] for (int i = 0; i < 500; i++) s += sin(x * table[i]); return s; }
        [Differentiable] float f(float x) { return x + table[0] * g(x); })",
                        Jacobians::WhereCheaper),
              "");
}

TEST(Context, ALoopThatMixesManyInputsKeepsATape) {
    EXPECT_EQ(contextOf(R"([Differentiable] float f(float a[16]) {
        [MaxIters(40)] for (int i = 0; i < 40; i++) a[i % 16] = exp(a[i * 5 % 16]); return a[7]; })",
                        Jacobians::WhereCheaper),
              "aExp: float[40]");
}

TEST(Context, PreferencesAreObeyed) {
    const std::string rest =
        R"( [Differentiable] float g(float x) { [MaxIters(6)] for (int i = 0; i < 6; i++) x = sin(x); return x; }
        [Differentiable] float f(float x) { let y = g(x); return y * y; })";
    EXPECT_EQ(contextOf("[PreferRecompute]" + rest), "");
    EXPECT_EQ(contextOf("[PreferCheckpoint]" + rest), "gContext: g.Context, y: float");
    EXPECT_EQ(contextOf(R"([PreferCheckpoint] [Differentiable] float g(float x) { return x * x; }
        [Differentiable] float f(float x) { let y = g(x); return y * y; })"),
              "y: float");
}

}  // namespace
}  // namespace slanglens
