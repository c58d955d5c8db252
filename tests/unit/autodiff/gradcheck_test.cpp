// The gradient check passes right rules, and finds faults that are planted in them.
#include <gtest/gtest.h>

#include <array>

#include "tests/unit/autodiff/compiling.h"

namespace slanglens {
namespace {

using test::messagesOf;
using test::Source;

/// Each `«right|wrong|wrong»` in a program marks faults to plant, one at a time.
constexpr std::array ruled{
    R"([BackwardDerivative(back)] float f(float a, float b) { return a * a * b + sin(b); }
    void back(inout DifferentialPair<float> a, inout DifferentialPair<float> b, float d) {
        float x = a.p, y = b.p;
        a = diffPair(x, «2.0|-2.0|1.0|2.1» * x * «y|x» «* d|»);
        b = diffPair(y, (x * x «+ cos(y)|- cos(y)||+ cos(x)») * d); })",

    R"([ForwardDerivative(forward)] float3 f(float3 a, float3 b) { return cross(a, b); }
    DifferentialPair<float3> forward(DifferentialPair<float3> a, DifferentialPair<float3> b) {
        return diffPair(cross(«a.p, b.p|b.p, a.p»), cross(«a.d, b.p|b.p, a.d») «+ cross(a.p, b.d)||- cross(a.p, b.d)»); })",

    R"([BackwardDerivative(back)] float f(float x) { return x > 0.0 ? x : 0.1 * x; }
    void back(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, x.p «>|<» 0.0 ? d : «0.1|0.0|-0.1|0.01» * d); })",

    R"(struct Ray : IDifferentiable { float2 at; int bounces; float t; }
    [BackwardDerivative(back)] void f(inout Ray ray, out float2 end) { end = ray.at * ray.t; ray.t = log(ray.t); }
    void back(inout DifferentialPair<Ray> ray, float2 dEnd) {
        Ray.Differential d = { «ray.d.at +||-ray.d.at +» dEnd * ray.p.t, ray.d.t «/|*» ray.p.t «+ dot(dEnd, ray.p.at)|» };
        ray = diffPair(ray.p, d); })",

    R"(T f<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> v) { return dot(v, v); }
    [BackwardDerivativeOf(f)]
    void back<T : __BuiltinFloatingPointType, let N : int>(inout DifferentialPair<vector<T, N>> v, T.Differential d) {
        v = diffPair(v.p, «T(2.0)|T(1.0)|T(-2.0)» * v.p * __slang_noop_cast<T>(d)); })",

    R"(StructuredBuffer<float> weights; RWStructuredBuffer<float> weightGradients;
    [BackwardDerivative(back)] float f(int i, float x) { return weights[i] * weights[i + 4] * x; }
    void back(int i, inout DifferentialPair<float> x, float d) {
        weightGradients[i] «+=|-=» weights[«i + 4|i»] * x.p * d;
        «weightGradients[i + 4] += weights[i] * x.p * d;||weightGradients[i + 4] += weights[i] * d;»
        x = diffPair(x.p, weights[i] * weights[i + 4] * d); })",

    R"(struct Image { RWStructuredBuffer<float> values; RWByteAddressBuffer gradients;
        [BackwardDerivative(back)] void f(int i, float x) { values[i] = x * x; }
        void back(int i, inout DifferentialPair<float> x) { x = diffPair(x.p, «2.0|1.0|-2.0» * x.p * gradients.Load<float>(4 * «i|i + 4»)); } })",

    R"([BackwardDerivative(back)] void f(DiffTensorView input, DiffTensorView output, uint i) { output[i] = sin(input[i]); }
    void back(DiffTensorView input, DiffTensorView output, uint i) {
        input.diff.diff[i] «+=|-=» «cos|sin»(input.primal[i]) * output.diff.diff[i] «* 1.0|* 0.5»; })",

    R"(StructuredBuffer<float> heights; StructuredBuffer<float> heightTangents;
    [ForwardDerivative(forward)] float f(int i) { return heights[i] * heights[i]; }
    DifferentialPair<float> forward(int i) { return diffPair(f(i), «2.0|1.0» * heights[i] * heightTangents[«i|i + 1»]); })",

    R"(enum Kind { Square, Cube }
    [BackwardDerivative(back)] float f<let K : Kind>(float x) { return K == Kind.Square ? x * x : x * x * x; }
    void back<let K : Kind>(inout DifferentialPair<float> x, float d) {
        x = diffPair(x.p, (K == Kind.Square ? «2.0|1.0» : «3.0|2.0» * x.p) * x.p * d); })",

    R"([BackwardDerivative(back)] float f(float x, int mode) { return mode == 7 ? sin(x) : x > 6.0 ? 6.0 * x : x * x; }
    void back(inout DifferentialPair<float> x, int mode, float d) {
        x = diffPair(x.p, (mode == 7 ? «cos|sin»(x.p) : x.p > 6.0 ? «6.0|0.0» : 2.0 * x.p) * d); })",

    R"(RWStructuredBuffer<float> memory;
    [BackwardDerivative(back)] float f(int i) { return memory[i + 500] * memory[i + 600]; }
    void back(int i, float d) {
        memory[i + 900] += memory[i + «600|500»] * d;
        «memory[i + 5000000] += memory[i + 500] * d;|memory[i + 5000000] -= memory[i + 500] * d;|» })",

    // An index below zero is as good as any other where the function has it too.
    R"(StructuredBuffer<float> heights; RWStructuredBuffer<float> gradients;
    [BackwardDerivative(back)] float f(uint i) { return heights[i] - 2.0 * heights[i - 3]; }
    void back(uint i, float d) { gradients[i + 2000] += d; gradients[i + 1997] -= «2.0|1.0» * d; })",

    R"(StructuredBuffer<float> ends; RWStructuredBuffer<int> endGradients; RWStructuredBuffer<uint> calls;
    void add(uint at, float d, float scale = 65536.0) { InterlockedAdd(endGradients[at], int(round(d * scale))); }
    [BackwardDerivative(back)] float2 f(uint i) { return float2(ends[2 * i], 3.0 * ends[2 * i + 1]); }
    void back(uint i, float2 d) {
        InterlockedAdd(calls[0], 1);
        add(«2 * i|i», «d.x|-d.x|d.x + d.x|d.y»);
        add(«2 * i + 1|2 * i - 1|i + 1|uint(2.2 * i) + 1», «3.0|3.3» * d.y); })",

    R"(ByteAddressBuffer weights; RWByteAddressBuffer weightGradients;
    [BackwardDerivative(back)] float f(uint i) { return sin(weights.Load<float>(4 * i)); }
    void back(uint i, float d) {
        weightGradients.InterlockedAdd(4 * i, uint(int(«cos|sin|-cos»(weights.Load<float>(4 * i)) * d * 1e5))); })",

    R"(StructuredBuffer<float> weights; RWStructuredBuffer<uint> weightGradients;
    [BackwardDerivative(back)] float f(uint i) { return weights[i] * weights[i]; }
    void back(uint i, float d) {
        uint seen = weightGradients[i], wanted;
        do {
            wanted = seen;
            InterlockedCompareExchange(weightGradients[i], wanted, asuint(asfloat(wanted) + «2.0|1.0» * weights[i] * d), seen);
        } while (seen != wanted); })",

    // A transposed gradient, where a row past the last reaches into the next column.
    R"(StructuredBuffer<float> weights; RWStructuredBuffer<float> weightGradients;
    // gradcheck: gradient of weights in weightGradients
    [BackwardDerivative(back)] float2 f(int row) { return float2(weights[row * 8], weights[row * 8 + 1]); }
    void back(int row, float2 d) { weightGradients[row] += d.x; weightGradients[row + 2] += «d.y|d.x»; })",

    R"(StructuredBuffer<float> weights; StructuredBuffer<float> biases; RWStructuredBuffer<float> sums;
    [BackwardDerivative(back)] float f(int i) { return weights[i] * weights[i] + 3.0 * biases[i]; }
    void back(int i, float d) { sums[i] += «2.0|1.0» * weights[i] * d; sums[i + 40] += «3.0|1.0» * d; })",

    R"(RWStructuredBuffer<float> memory;
    [BackwardDerivative(back)] void f(int i, float x) { memory[i] = x * x; }
    void back(int i, inout DifferentialPair<float> x) { x = diffPair(x.p, «2.0|1.0» * x.p «* memory[i + 3000]|* x.p»); })",

    R"(RWStructuredBuffer<float> values; RWStructuredBuffer<float> gradients;
    [BackwardDerivative(back)] void f(int i) { values[i + 100] = sin(values[i]); }
    void back(int i) { gradients[i] += «cos|sin»(values[i]) * gradients[i + 100]; })",

    R"(RWStructuredBuffer<float> memory;
    [BackwardDerivative(back)] float f(int i) { return 3.0 * memory[i]; }
    void back(int i, float d) { memory[i] = «3.0|-3.0|1.0» * d; })",

    R"(RWStructuredBuffer<float> losses;
    [BackwardDerivative(back)] void f(int i, float x) { losses[i] = x * x; }
    void back(int i, inout DifferentialPair<float> x) { x = diffPair(x.p, «2.0|1.0» * x.p); })",

    R"(struct View { RWStructuredBuffer<float> data; uint start; uint adjointStart;
        [BackwardDerivative(back)] void f(int i, float x) { data[start + i] = 3.0 * x; }
        void back(int i, inout DifferentialPair<float> x) { x = diffPair(x.p, «3.0|1.0» * data[adjointStart + i]); } })",

    R"(RWStructuredBuffer<float> values; RWStructuredBuffer<float> adjoints; uniform uint adjointStart;
    [BackwardDerivative(back)] void f(int i, float x) { values[i] = 3.0 * x; }
    void back(int i, inout DifferentialPair<float> x) { x = diffPair(x.p, «3.0|1.0» * adjoints[adjointStart + i]); })",

    R"(static float kept;
    [BackwardDerivative(back)] float f(float x) { kept = exp(2.0 * x); return kept; }
    void back(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, «2.0|1.0» * kept * d); })",

    R"(RWStructuredBuffer<float> gradient;
    [ForwardDerivative(forward)] [BackwardDerivative(back)] float f() { return 0.25; }
    DifferentialPair<float> forward() { return diffPair(0.25, 3.0); }
    void back(float d) { gradient[0] += «3.0|-3.0|1.0» * d; })",

    R"(interface ITable<let N : int> { float at(int i); }
    struct Table<let N : int> : ITable<N> { StructuredBuffer<float> data; float at(int i) { return data[i] * N; } }
    [BackwardDerivative(back)] float f(ITable<2> table, float x) { return table.at(1) * x; }
    void back(ITable<2> table, inout DifferentialPair<float> x, float d) { x = diffPair(x.p, table.at(«1|0») * d); })",

    // Branches that no seeded point is in.
    R"([BackwardDerivative(back)] float f(float x, float y) { return x * y > 5000.0 && y < -70.0 ? x * x : x * y; }
    void back(inout DifferentialPair<float> x, inout DifferentialPair<float> y, float d) {
        bool isFar = x.p * y.p > 5000.0 && y.p < -70.0;
        x = diffPair(x.p, «isFar|false» ? «2.0|1.0» * x.p * d : y.p * d);
        y = diffPair(y.p, isFar ? «0.0|d» : x.p * d); })",

    R"([BackwardDerivative(back)] float3 f(float3 v) { if (dot(v, v) < 1e-10) return 2.0 * v; return normalize(v); }
    void back(inout DifferentialPair<float3> v, float3 d) {
        float3 n = normalize(v.p);
        v = diffPair(v.p, dot(v.p, v.p) < 1e-10 ? «2.0|1.0|-2.0» * d : (d - n * dot(n, d)) / length(v.p)); })",

    R"([BackwardDerivative(back)] float f(float x, int mode, uint flags) {
        switch (mode) { case 700: return sin(x); case -3: return x * x; default: return (flags & 64) != 0 ? 3.0 * x : x; } }
    void back(inout DifferentialPair<float> x, int mode, uint flags, float d) {
        float slope = mode == 700 ? «cos|sin»(x.p) : mode == -3 ? «2.0|1.0» * x.p : (flags & 64) != 0 ? «3.0|1.0» : 1.0;
        x = diffPair(x.p, slope * d); })",

    R"(uniform float knee;
    [ForwardDerivative(forward)] float f(float x) { return x + step(knee + 900.0, x) * x * x; }
    DifferentialPair<float> forward(DifferentialPair<float> x) {
        return diffPair(f(x.p), x.d «+|-» step(knee + 900.0, x.p) * 2.0 * x.p * x.d); })",

    R"([BackwardDerivative(back)] float f(float x) { return x == 40.0 ? 3.0 * x : x; }
    void back(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, (x.p == 40.0 ? 3.0 : «1.0|2.0») * d); })",

    // Names that only look like a tensor's, or like an interface value's.
    R"(struct Lamp { int shapeId; int offsetMode; uint tag; }
    [BackwardDerivative(back)] float f(Lamp lamp, float x) {
        return (lamp.shapeId == 0 ? 2.0 : 1.0) * (lamp.offsetMode == 2 ? 3.0 : 1.0) * (lamp.tag == 0 ? 5.0 : 1.0) * x; }
    void back(Lamp lamp, inout DifferentialPair<float> x, float d) {
        x = diffPair(x.p, (lamp.shapeId == 0 ? «2.0|1.0» : 1.0) * (lamp.offsetMode == 2 ? «3.0|1.0» : 1.0) *
                          (lamp.tag == 0 ? «5.0|1.0» : 1.0) * d); })",

    R"(StructuredBuffer<float> table; RWStructuredBuffer<float> tableSums;
    [BackwardDerivative(back)] float f(int i, bool isDoubled) { return isDoubled ? 2.0 * table[i] : table[i]; }
    void back(int i, bool isDoubled, float d) {
        if (isDoubled) { «tableSums[i] += 2.0 * d;|tableSums[i] = 2.0 * d;|» } else tableSums[i] += d; })",

    R"(StructuredBuffer<float> table; RWStructuredBuffer<float> tableSums;
    [BackwardDerivative(back)] float f(int i) { return 2.0 * table[i]; }
    void back(int i, float d) { tableSums[«i|i + 1|0»] += 2.0 * d; })",

    R"([BackwardDerivative(back)] float f(DiffTensorView t, uint i, float x) { return t[i] * x; }
    void back(DiffTensorView t, uint i, inout DifferentialPair<float> x, float d) {
        «t.diff.diff[i] += x.p * d;||t.diff.diff[i + 20] += x.p * d;»
        x = diffPair(x.p, t[i] * d); })",

    R"([BackwardDerivative(back)] float f(float x) { return x > 3000.0 ? sin(x) : x; }
    void back(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, x.p > 3000.0 ? «cos|sin»(x.p) * d : d); })",

    R"(struct Slice : IDifferentiablePtrType { typealias Differential = Slice; RWStructuredBuffer<float> data; }
    [BackwardDerivative(back)] float f(Slice slice, uint i) { return 2.0 * slice.data[i]; }
    void back(DifferentialPtrPair<Slice> slice, uint i, float d) { slice.d.data[i] «+=|=|-=» 2.0 * d; })",

    R"([BackwardDerivative(back)] float f(float x) { return abs(x) < 1e-4 ? 1.0 - x * x / 6.0 : sin(x) / x; }
    void back(inout DifferentialPair<float> x, float d) {
        float v = x.p;
        x = diffPair(v, abs(v) < 1e-4 ? «-v|1.0» / 3.0 * d : (cos(v) * v - sin(v)) / (v * v) * d); })",

    // One element of very many.
    R"([BackwardDerivative(back)] float f(float x[600]) { float sum = 0.0; for (int i = 0; i < 600; i++) sum += x[i]; return sum; }
    void back(inout DifferentialPair<float[600]> x, float d) {
        float gradient[600];
        for (int i = 0; i < 600; i++) gradient[i] = d;
        gradient[411] = «d|-d»;
        x = diffPair(x.p, gradient); })",

    R"slang([BackwardDerivative(back)] float f(float x) { __intrinsic_asm "log1pf(($0))"; }
    void back(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, d / (1.0 «+|-» x.p)); })slang",

    R"(interface ISampler { [mutating] float next(); }
    [BackwardDerivative(back)] float f<S : ISampler>(float x, inout S sampler) { return x * x; }
    void back<S : ISampler>(inout DifferentialPair<float> x, S sampler, float d) { x = diffPair(x.p, «2.0|1.0» * x.p * d); })",
};

/// The program with choice `choice` at mark `mark`, and the right one elsewhere. Empty when there is no such choice.
std::string planted(std::string_view text, size_t mark, size_t choice) {
    constexpr std::string_view open = "«";
    constexpr std::string_view close = "»";
    std::string program;
    size_t marks = 0;
    for (size_t start = text.find(open); start != std::string_view::npos; start = text.find(open), ++marks) {
        std::string_view choices = text.substr(start + open.size(), text.find(close) - start - open.size());
        for (size_t i = 0; marks == mark && i < choice; ++i) {
            if (choices.find('|') == std::string_view::npos) return "";
            choices.remove_prefix(choices.find('|') + 1);
        }
        program.append(text.substr(0, start)).append(choices.substr(0, choices.find('|')));
        text.remove_prefix(text.find(close) + close.size());
    }
    return mark < marks ? program.append(text) : "";
}

TEST(Gradcheck, PassesRightRulesAndCatchesEachPlantedFault) {
    for (const char* text : ruled) {
        const gradcheck::Result right = Source(planted(text, 0, 0)).check();
        EXPECT_EQ(right.summary(), "1 passed, 0 failed") << text << messagesOf(right.diagnostics);
        for (size_t mark = 0; !planted(text, mark, 0).empty(); ++mark) {
            for (size_t choice = 1; !planted(text, mark, choice).empty(); ++choice) {
                const gradcheck::Result wrong = Source(planted(text, mark, choice)).check();
                EXPECT_EQ(wrong.tally()[gradcheck::Verdict::Failed], 1U)
                    << planted(text, mark, choice) << messagesOf(wrong.diagnostics);
            }
        }
    }
}

constexpr const char* nested = R"(
[BackwardDerivative(innerBack)] float inner(float x) { return x * x; }
void innerBack(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, x.p * d); }
[BackwardDerivative(middleBack)] float middle(float x) { return inner(x) + 1.0; }
void middleBack(inout DifferentialPair<float> x, float d) { bwd_diff(inner)(x, d); }
[Differentiable] float outer(float x, float2 v) { return middle(x) * v.y; })";

TEST(Gradcheck, BlamesOnlyTheInnermostWrongRule) {
    const gradcheck::Result result = Source(nested).check("outer");
    EXPECT_EQ(result.summary(), "0 passed, 1 failed");
    ASSERT_EQ(result.diagnostics.size(), 1U) << messagesOf(result.diagnostics);
    EXPECT_TRUE(messagesOf(result.diagnostics).starts_with("L6101: the written backward derivative of 'inner'"));
}

TEST(Gradcheck, NamesTheGivenPointAndBothValues) {
    const std::string messages = messagesOf(Source(nested).check("outer", {.at = "3, float2(-1, 0.5f)"}).diagnostics);
    EXPECT_NE(messages.find("'outer' gives 1.5 for 'x', but differences give 3, at x = 3, v = (-1, 0.5)"),
              std::string::npos)
        << messages;
    EXPECT_EQ(messagesOf(Source(nested).check("outer", {.at = "3"}).diagnostics),
              "L6104: 'outer' takes 3 numbers (x, v.x, v.y), but --at has 1\n");
}

TEST(Gradcheck, DeliberateDifferencesAreSkippedWithAReason) {
    const gradcheck::Result result = Source(R"(
[BackwardDerivative(straightThrough)] float quantize(float x) { return round(x); }
// gradcheck: intended
void straightThrough(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, d); }
[Differentiable] float user(float x) { return quantize(x) * x; })")
                                         .check();
    EXPECT_EQ(result.summary(), "0 passed, 0 failed, 2 skipped");
    EXPECT_NE(messagesOf(result.diagnostics).find("goes through the intended rule of 'quantize'"), std::string::npos);
}

TEST(Gradcheck, TheMarkCountsOnARuleWhoseParametersAreConverted) {
    Source source(R"([BackwardDerivative(straightThrough)]
float quantize(float x, uint16_t steps) { return floor(x * steps); }

// gradcheck: intended
void straightThrough(inout DifferentialPair<float> x, uint steps, float d) { x = diffPair(x.p, d); })");
    EXPECT_EQ(source.check().summary(), "0 passed, 0 failed, 1 skipped");
}

TEST(Gradcheck, APointerMayBeCastToAnotherKindOfFloat) {
    const auto summaryWith = [](const std::string& gradient) {
        return Source(R"(struct Table {
            float* values;
            float* gradients;
            half load(int at) { return ((half*)values)[at]; }
            [BackwardDerivativeOf(load)] void loadBackward(int at, half d) { gradients[at] += )" +
                      gradient + "; } }")
            .check()
            .summary();
    };
    EXPECT_EQ(summaryWith("d"), "1 passed, 0 failed");
    EXPECT_EQ(summaryWith("-d"), "0 passed, 1 failed");
}

TEST(Gradcheck, ElementsThatOverlapInASmallTensorAreNoAlarm) {
    Source source(R"([Differentiable] float f(DiffTensorView t) {
        return t.loadOnce(uint3(0, 3, 0)) * sin(t.loadOnce(uint3(0, 0, 1))); })");
    EXPECT_EQ(source.check().summary(), "1 passed, 0 failed");
}

TEST(Gradcheck, OptionalsAreNoAlarm) {
    Source source(R"([Differentiable]
        Optional<float> f(bool first, Optional<float> a, Optional<float> b) { return first ? a : b; })");
    EXPECT_EQ(source.check().summary(), "1 passed, 0 failed");
}

TEST(Gradcheck, AGradientThatIsStoredOverItsInputIsNoAlarm) {
    Source source(R"(RWStructuredBuffer<float> memory;
        [BackwardDerivative(back)] float load() { return memory[0]; }
        void back(float d) { memory[0] = d; }
        [Differentiable] float f(float x) { return (load() + 2.0) * (load() + x); })");
    EXPECT_EQ(source.check("f").summary(), "1 passed, 0 failed");
}

TEST(Gradcheck, ACooperativeRuleIsCheckedThroughItsCaller) {
    constexpr const char* text = R"(groupshared float tile[4];
    [BackwardDerivative(back)]
    float product(DiffTensorView factors, DiffTensorView products, uint begin, uint end, uint threads) {
        float total = 1.0;
        for (uint first = begin; first < end && threads > 0; first += threads) {
            tile[cudaThreadIdx().x] = factors[first + cudaThreadIdx().x];
            GroupMemoryBarrierWithGroupSync();
            for (uint i = 0; i < min(threads, end - first); i++) total *= 1.0 + tile[i] * tile[i];
        }
        return total;
    }
    void back(DiffTensorView factors, DiffTensorView products, uint begin, uint end, uint threads, float d) {
        for (uint i = begin; i < end && threads > 0; i++) {
            float x = factors[i];
            factors.diff.diff[i] += «2.0|1.0|-2.0» * x * products[0] / (1.0 «+|-» x * x) * d;
        }
    }
    [Differentiable] void f(DiffTensorView factors, DiffTensorView products, TensorView<int> range, uint threads) {
        products.storeOnce(0, product(factors, products, range[0], range[1], threads));
    })";
    const gradcheck::Result right = Source(planted(text, 0, 0)).check();
    EXPECT_EQ(right.summary(), "2 passed, 0 failed") << messagesOf(right.diagnostics);
    for (const auto& [mark, choice] : {std::pair(0, 1), std::pair(0, 2), std::pair(1, 1)}) {
        const std::string messages = messagesOf(Source(planted(text, mark, choice)).check().diagnostics);
        EXPECT_NE(messages.find("L6107: with the written backward derivative of 'product'"), std::string::npos)
            << messages;
    }
}

TEST(Gradcheck, AFixedPointOfNoConstantScaleIsUnchecked) {
    Source source(R"(StructuredBuffer<float> weights; RWStructuredBuffer<int> gradients; uniform float scale;
        [BackwardDerivative(back)] float f(int i) { return weights[i]; }
        void back(int i, float d) { InterlockedAdd(gradients[i], int(d * scale * 8.0)); })");
    EXPECT_EQ(source.check().summary(), "0 passed, 0 failed, 1 unchecked");
}

TEST(Gradcheck, StepsAwayFromKinksAndFromOutsideTheDomain) {
    Source source("[Differentiable] float f(float x, float y) { return log(-x) + abs(y) + floor(x); }");
    EXPECT_EQ(source.check().summary(), "1 passed, 0 failed");
    EXPECT_EQ(source.check("f", {.at = "-1, 0"}).summary(), "0 passed, 0 failed, 1 unchecked");
}

}  // namespace
}  // namespace slanglens
