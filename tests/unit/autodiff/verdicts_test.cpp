// The gradient check passes only what it tested, excuses only what it can show, and says what it assumed.
#include <gtest/gtest.h>

#include "tests/unit/autodiff/compiling.h"

namespace slanglens {
namespace {

using test::messagesOf;
using test::Source;

/// The summary, each message with its notes and their lines, and the assumptions.
std::string reportOf(const std::string& text, const std::string& function = "",
                     const gradcheck::Options& options = {}) {
    Source source(text);
    const gradcheck::Result result = source.check(function, options);
    const SourceManager& sources = source.workspace().sources();
    std::string report = result.summary() + "\n" + messagesOf(result.diagnostics);
    for (const Diagnostic& diagnostic : result.diagnostics.items()) {
        for (const RelatedLocation& note : diagnostic.related) {
            const FileRange place = sources.resolve(note.range);
            report +=
                fmt::format("line {}: {}\n", sources.file(place.file).lineColumn(place.begin).line + 1, note.message);
        }
    }
    for (const gradcheck::FunctionResult& each : result.functions) {
        for (const std::string& assumption : each.assumptions) report += each.name + ": " + assumption + "\n";
    }
    return report;
}

void expectReport(const std::string& report, const std::string& summary,
                  std::initializer_list<const char*> parts = {}) {
    EXPECT_TRUE(report.starts_with(summary + "\n")) << report;
    for (const char* part : parts) EXPECT_NE(report.find(part), std::string::npos) << part << "\n" << report;
}

constexpr const char* passed = "1 passed, 0 failed";
constexpr const char* failed = "0 passed, 1 failed";
constexpr const char* unchecked = "0 passed, 0 failed, 1 unchecked";
constexpr const char* skipped = "0 passed, 0 failed, 1 skipped";

std::string behindHash(const std::string& comment) {
    return R"(bool isRare(uint seed) { return (seed * 2654435761u ^ seed >> 3) * 40503u == 123456789u; }
[BackwardDerivative(back)] float f(uint seed, float x) {
    if (isRare(seed)) return x * x; )" +
           comment + R"(
    return x;
}
void back(uint seed, inout DifferentialPair<float> x, float d) {
    if (isRare(seed)) { )" +
           comment + R"(
        float slope = -2.0 * x.p;
        d *= slope;
    }
    x = diffPair(x.p, d);
})";
}

TEST(Verdicts, LinesThatNoPointReachesAreNamed) {
    expectReport(reportOf(behindHash("")), unchecked,
                 {"L6111: the written backward derivative of 'f' is unchecked: lines 3 and 8 to 9 never ran"});
    expectReport(reportOf(behindHash("// gradcheck: unreachable")), passed, {"marked as unreachable"});
}

TEST(Verdicts, AGradientThatIsAlwaysZeroIsNoPass) {
    expectReport(reportOf(R"(bool isHit(uint seed) { return seed * 2654435761u * seed == 77777777u; }
        [BackwardDerivative(back)] float f(uint seed, float x) { float y = 3.0 * x; if (!isHit(seed)) y = 0.0; return y; }
        void back(uint seed, inout DifferentialPair<float> x, float d) {
            float g = -3.0 * d;
            if (!isHit(seed)) g = 0.0;
            x = diffPair(x.p, g); })"),
                 unchecked, {"its gradient was zero at every point"});
    // Beside so large a value, the differences cannot tell this slope from its opposite.
    expectReport(reportOf(R"([BackwardDerivative(back)] float f(float x) { return 1e9 + 0.5 * sin(x); }
        void back(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, -0.5 * cos(x.p) * d); })"),
                 unchecked);
}

TEST(Verdicts, CodeThatNoInputCanReachIsNotAskedFor) {
    expectReport(reportOf(R"(float scaled(float x, bool isCubed) { if (isCubed) return x * x * x; return 2.0 * x; }
        [BackwardDerivative(back)] float f<let N : int>(float x) { if (N < 100) return 2.0 * x; return x * x; }
        void back<let N : int>(inout DifferentialPair<float> x, float d) {
            if (d == 0.0) { x = diffPair(x.p, 0.0); return; }
            for (int i = 0; i < 2; i++) if (i == 5) d *= 7.0;
            x = diffPair(x.p, scaled(d, false)); })"),
                 passed);
}

TEST(Verdicts, ARuleThatIsRightOnlyForSmallIntegersFails) {
    expectReport(reportOf(R"(static const float scales[4] = {1, 2, 3, 4};
        static const float slopes[4] = {1, 2, 3, -4};
        [BackwardDerivative(back)] float f(float x, uint k) { return x * scales[k % 4]; }
        void back(inout DifferentialPair<float> x, uint k, float d) { x = diffPair(x.p, slopes[k % 4] * d); })"),
                 failed, {"k = 3"});
}

TEST(Verdicts, AForwardRuleIsLinearInItsTangents) {
    const auto reportWith = [](const std::string& tangent) {
        return reportOf(R"([ForwardDerivative(forward)] float f(float x, float y) { return x * y; }
            DifferentialPair<float> forward(DifferentialPair<float> x, DifferentialPair<float> y) {
                return diffPair(x.p * y.p, )" +
                        tangent + "); }");
    };
    expectReport(reportWith("x.d * y.p + y.d * x.p"), passed);
    expectReport(reportWith("x.d * y.p + y.d * x.p + x.d * y.d"), failed, {"a step in all inputs"});
    expectReport(reportWith("abs(x.d) * y.p + y.d * x.p"), failed);
}

TEST(Verdicts, RightGradientsAtOtherIndicesNeedAStatedLayout) {
    const auto reportWith = [](const std::string& comment, const std::string& index) {
        return reportOf("StructuredBuffer<float> values; RWStructuredBuffer<float> sums;\n" + comment + R"(
            [BackwardDerivative(back)] float f(int row, int column) { return values[3 * row + column]; }
            void back(int row, int column, float d) { sums[)" +
                        index + "] += d; }");
    };
    expectReport(reportWith("", "3 * row + column"), passed);
    expectReport(reportWith("", "8 * column + row"), unchecked, {"are not at the indices of their values"});
    expectReport(reportWith("// gradcheck: gradient of values in sums", "8 * column + row"), passed);
}

TEST(Verdicts, ARuleThatIgnoresItsAdjointsIsNoPass) {
    const auto reportWith = [](const std::string& slope) {
        return reportOf(R"(RWStructuredBuffer<float> image; StructuredBuffer<float> imageAdjoints;
            [BackwardDerivative(back)] void f(int at, float x) { image[at] = 3.0 * x; }
            void back(int at, inout DifferentialPair<float> x) { float d = imageAdjoints[at]; x = diffPair(x.p, )" +
                        slope + "); }");
    };
    expectReport(reportWith("3.0 * d"), passed);
    expectReport(reportWith("3.0"), unchecked, {"never uses 'imageAdjoints'"});
}

TEST(Verdicts, EachInstanceThatTheCodeUsesCounts) {
    expectReport(reportOf(R"([BackwardDerivative(back)] float f<let N : int>(float x) { return N * x; }
        void back<let N : int>(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, N * N / 4 * d); }
        float user(float x) { return f<4>(x) + f<2>(x); })"),
                 failed, {"'f<2>'"});
    expectReport(reportOf(R"([Differentiable] float f<let N : int>(float x) {
            [MaxIters(2)] for (int i = 0; i < N; i++) x = sin(x);
            return x; }
        float user(float x) { return f<9>(x); })"),
                 failed, {"L6109"});
}

TEST(Verdicts, AtAKinkAnySlopeBetweenItsSidesIsRight) {
    const auto reportWith = [](const std::string& slope) {
        return reportOf(R"([BackwardDerivative(back)] float f(float x) { return max(x, 0.0); }
            void back(inout DifferentialPair<float> x, float d) {
                x = diffPair(x.p, x.p > 0.0 ? d : x.p == 0.0 ? )" +
                        slope + " * d : 0.0); }");
    };
    expectReport(reportWith("0.5"), passed);
    expectReport(reportWith("-0.5"), unchecked);
}

TEST(Verdicts, AZeroInANarrowGuardIsNeitherAPassNorAFailure) {
    const auto reportWith = [](const std::string& guard) {
        return reportOf(R"([BackwardDerivative(back)] float f(float3 v) { return length(v); }
            void back(inout DifferentialPair<float3> v, float d) {
                float size = length(v.p);
                if ()" + guard +
                        R"() v = diffPair(v.p, float3(0.0)); else v = diffPair(v.p, v.p / size * d); })");
    };
    expectReport(reportWith("size < 1e-6"), unchecked, {"a guard against zero"});
    expectReport(reportWith("size > 500.0"), "0 passed, 1 failed; 1 can give a NaN or an infinity",
                 {"L6101", "v.p / size"});
}

TEST(Verdicts, ACallerOfAnUncheckedRuleIsUnchecked) {
    expectReport(reportOf(behindHash("") + "[Differentiable] float g(float x) { return f(1, x); }", "g"), unchecked);
}

constexpr const char* table = R"(StructuredBuffer<float> table; RWStructuredBuffer<float> tableSums;
[BackwardDerivative(back)] float entry(int i) { return table[i]; }
void back(int i, float d) { tableSums[i] += d; }
)";

TEST(Verdicts, DetachedValuesAreHeld) {
    expectReport(reportOf(R"([Differentiable] float f(float x) {
        float sum = 0.0;
        for (int i = 0; i < 3; i++) sum += x / detach(x * x + sum + 1.0);
        return sum; })"),
                 passed, {"f: detached values are constants"});
    // A detach elsewhere excuses nothing.
    expectReport(
        reportOf(std::string(table) + "[Differentiable] float f(float x) { return entry(0) * detach(x) + table[0]; }",
                 "f"),
        failed, {"L6102"});
}

TEST(Verdicts, TheStopThatCausesAMismatchIsTheOneNamed) {
    const std::string report = reportOf(R"(struct Plain { float value; }
        [Differentiable] float scale(float x, no_diff float by) { return x * by; }
        [Differentiable] float f(float x, float y, no_diff float z) {
            float harmless = scale(x, z);
            float cut = scale(x, y);
            return harmless + cut + scale(y, z); })",
                                        "f");
    expectReport(report, skipped,
                 {"for 'y' its derivative does not pass into 'scale'", "line 5: the derivative ends here"});
}

TEST(Verdicts, AStopExcusesNoOtherFault) {
    const std::string callee =
        std::string(table) + "[Differentiable] float scale(float x, no_diff float by) { return x * by; }\n";
    expectReport(reportOf(callee + "[Differentiable] float f(float x) { return scale(entry(0), x) + table[0]; }", "f"),
                 failed, {"L6102", "'table[0]'"});
    const std::string intended = std::string(table) + R"(
        [BackwardDerivative(through)] float snap(float x) { return round(x); }
        // gradcheck: intended, as rounding has no slope
        void through(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, d); }
        [Differentiable] float f(float x) { return snap(x) + entry(0))";
    expectReport(reportOf(intended + "; }", "f"), skipped);
    expectReport(reportOf(intended + " + table[0]; }", "f"), failed, {"L6102"});
}

TEST(Verdicts, AnOverrunOfMaxItersFails) {
    const auto reportFor = [](const std::string& count) {
        return reportOf(R"([Differentiable] float g<let N : int>(float x) {
            [MaxIters(4)] for (int i = 0; i < N; i++) x = sin(x);
            return x; }
            [Differentiable] float f(float x) { return g<)" +
                            count + ">(x); }",
                        "f");
    };
    expectReport(reportFor("4"), passed);
    expectReport(reportFor("5"), failed, {"L6109: in 'f' at x = "});
    // No derivative goes through this loop.
    expectReport(reportOf(R"([BackwardDerivative(back)] float f(float x) {
            float sum = 0.0;
            [MaxIters(2)] for (int i = 0; i < 6; i++) sum += x;
            return sum; }
        void back(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, 6.0 * d); })"),
                 passed);
}

TEST(Verdicts, ARuleMustAddUnlessItSaysOtherwise) {
    const auto reportWith = [](const std::string& comment) {
        return reportOf(R"(StructuredBuffer<float> table; RWByteAddressBuffer tableSums;
            [BackwardDerivative(back)] float f(int i) { return table[i]; }
            )" + comment +
                        "\nvoid back(int i, float d) { tableSums.Store<float>(4 * i, d); }");
    };
    expectReport(reportWith(""), failed, {"L6108"});
    expectReport(reportWith("// gradcheck: overwrites"), passed, {"each element is used only once"});
}

TEST(Verdicts, AGradientBufferThatIsNeverWrittenIsNoPass) {
    const auto reportWith = [](const std::string& holder, const std::string& comment) {
        return reportOf("StructuredBuffer<float> weights; RWStructuredBuffer<float> " + holder + ";\n" + comment + R"(
            [BackwardDerivative(back)] float f(float x) { return weights[0] * x; }
            void back(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, weights[0] * d); })");
    };
    expectReport(reportWith("sums", ""), passed, {"'weights' needs no gradient"});
    expectReport(reportWith("weightGrads", ""), unchecked, {"never writes to 'weightGrads'"});
    expectReport(reportWith("sums", "// gradcheck: gradient of weights in sums"), failed, {"L6101"});
}

TEST(Verdicts, AStatedPairingReplacesTheGuess) {
    const auto reportWith = [](const std::string& comment) {
        return reportOf("StructuredBuffer<float> a, b; RWStructuredBuffer<float> first, second;\n" + comment + R"(
            [BackwardDerivative(back)] float f() { return a[0] * b[0]; }
            void back(float d) { first[0] += b[0] * d; second[0] += a[0] * d; })");
    };
    expectReport(reportWith(""), passed, {"'first' holds the gradients of 'a', as found by experiment"});
    expectReport(reportWith("// gradcheck: gradient of a in first; gradient of b in second"), passed,
                 {"'second' holds the gradients of 'b', as stated"});
    expectReport(reportWith("// gradcheck: gradient of a in second"), failed);
}

TEST(Verdicts, SlangPysTensorsAreKnownByTheirFields) {
    const auto reportWith = [](const std::string& index) {
        return reportOf(
            R"(struct Tensor { RWStructuredBuffer<float> _data; uint _shape[2]; uint _strides[2]; uint _offset;
                int at(int2 i) { return _offset + i.x * _strides[0] + i.y * _strides[1]; } }
            struct DiffTensor { Tensor _primal; Tensor _grad_out; }
            [BackwardDerivative(back)] float f(DiffTensor t, int2 i) { return t._primal._data[t._primal.at(i)]; }
            void back(DiffTensor t, int2 i, float d) { t._grad_out._data[t._grad_out.at()" +
            index + ")] += d; }");
    };
    expectReport(reportWith("i"), passed, {"'t._grad_out' holds the gradients of 't._primal', by its type"});
    expectReport(reportWith("i.yx"), failed);
}

TEST(Verdicts, CommentsStateRangesAndUnitVectors) {
    const auto reportWith = [](const std::string& comment, const std::string& factor = "2.0") {
        return reportOf("struct Hit : IDifferentiable { float3 normal; float gloss; }\n" + comment + R"(
            [BackwardDerivative(back)]
            float
            f(Hit hit) { return abs(hit.gloss) * hit.normal.x * hit.normal.x / dot(hit.normal, hit.normal); }
            void back(inout DifferentialPair<Hit> hit, float d) {
                float x = hit.p.normal.x;
                Hit.Differential g = { float3()" +
                        factor + R"( * x * hit.p.gloss * d, 0, 0), x * x * d };
                hit = diffPair(hit.p, g); })");
    };
    expectReport(reportWith(""), failed, {"at hit = {normal = ("});
    expectReport(reportWith("// gradcheck: unit hit.normal"), failed, {"assumed: 'hit.normal' has the length 1"});
    expectReport(reportWith("// gradcheck: hit.gloss in 0.05..1"), failed);
    const char* both = "/* gradcheck: hit.gloss in 0.05 .. 1.0f; unit hit.normal */";
    expectReport(reportWith(both), passed, {"'hit.gloss' is from 0.05 to 1, as stated"});
    expectReport(reportWith(both, "1.0"), failed);
}

TEST(Verdicts, ACommentThatMeansNothingIsAnError) {
    const auto reportWith = [](const std::string& comment) {
        return reportOf("// " + comment + "\n[Differentiable] float f(float x, int n) { return x * n; }");
    };
    expectReport(reportWith("gradcheck: x between 0 and 1"), failed,
                 {"L6112: gradcheck cannot read 'x between 0 and 1'"});
    expectReport(reportWith("gradcheck: x in 2..1"), failed, {"L6112"});
    expectReport(reportWith("gradcheck: y in 0..1"), failed, {"L6113: 'f' has no input 'y'"});
    expectReport(reportWith("gradcheck: n in 0.2..0.8"), failed, {"L6113"});
    expectReport(reportWith("gradcheck: unit x"), failed, {"L6113: 'f' has no vector 'x'"});
    expectReport(reportWith("Tested with gradcheck: it is fine."), passed);
}

TEST(Verdicts, ALargeOutputHidesNoFaultOfASmallOne) {
    const auto reportWith = [](const std::string& slope) {
        return reportOf(R"([BackwardDerivative(back)] float2 f(float x) { return float2(1e6 * x, 3.0 * x); }
            void back(inout DifferentialPair<float> x, float2 d) { x = diffPair(x.p, 1e6 * d.x + )" +
                        slope + " * d.y); }");
    };
    expectReport(reportWith("3.0"), passed);
    expectReport(reportWith("-3.0"), failed);
}

TEST(Verdicts, EachComponentTakesBothSides) {
    const auto reportWith = [](const std::string& above) {
        return reportOf(R"([BackwardDerivative(back)] float2 f(float2 x) { return min(x, float2(0.5, 90.0)); }
            void back(inout DifferentialPair<float2> x, float2 d) {
                x = diffPair(x.p, d * select(x.p < float2(0.5, 90.0), float2(1.0), float2(0.0, )" +
                        above + "))); }");
    };
    expectReport(reportWith("0.0"), passed);
    expectReport(reportWith("1.0"), failed);
}

TEST(Verdicts, AChoiceThatALaterOneDiscardsIsNotYetTested) {
    const auto reportWith = [](const std::string& isKept, const std::string& slope) {
        return reportOf("bool isKept(uint seed, float z) { return " + isKept + R"(; }
            [BackwardDerivative(back)] float f(float x, no_diff float z, uint seed) {
                float y = x > 0.0 ? x * x : 3.0 * x;
                if (!isKept(seed, z + x)) y = x;
                return y;
            }
            void back(inout DifferentialPair<float> x, float z, uint seed, float d) {
                float g = x.p > 0.0 ? 2.0 * x.p * d : )" +
                        slope + R"( * d;
                if (!isKept(seed, z + x.p)) g = d;
                x = diffPair(x.p, g);
            })");
    };
    expectReport(reportWith("z > 1.0", "3.0"), passed);
    expectReport(reportWith("z > 1.0", "-3.0"), failed);
    expectReport(reportWith("seed * 2654435761u * seed == 77777777u", "-3.0"), unchecked, {"lines 3 and 8"});
}

TEST(Verdicts, AStencilThatIgnoresRampsStillReadsItsBuffer) {
    const auto reportWith = [](const std::string& middle) {
        return reportOf(R"(StructuredBuffer<float> image; RWStructuredBuffer<float> imageGrads;
            [BackwardDerivative(back)] float f(uint i) { return image[i] - 2.0 * image[i + 1] + image[i + 2]; }
            void back(uint i, float d) { imageGrads[i] += d; imageGrads[i + 2] += d; imageGrads[i + 1] -= )" +
                        middle + " * d; }");
    };
    expectReport(reportWith("2.0"), passed);
    expectReport(reportWith("3.0"), failed);
}

TEST(Verdicts, AGenericRuleIsTriedWithEachConformer) {
    expectReport(reportOf(R"(interface IGain { static float gain(); }
        struct One : IGain { static float gain() { return 1.0; } }
        struct Two : IGain { static float gain() { return 2.0; } }
        [BackwardDerivative(back)] float f<G : IGain>(float x) { return G.gain() * x; }
        void back<G : IGain>(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, d); })"),
                 failed, {"f<Two>"});
}

TEST(Verdicts, WhatAHostOrATargetChoosesIsNotPassedInSilence) {
    expectReport(reportOf(R"([SpecializationConstant] const int power = 1;
        [Differentiable] float f(float x) { return power * x; })"),
                 passed, {"'power' has the value that the source gives it"});
    expectReport(reportOf(R"([BackwardDerivative(back)] float f(float x) { return 2.0 * x; }
        void back(inout DifferentialPair<float> x, float d) {
            __target_switch {
            case metal: x = diffPair(x.p, -d); return;
            default: x = diffPair(x.p, 2.0 * d);
            }
        })"),
                 unchecked, {"only one case of this '__target_switch' was run"});
}

TEST(Verdicts, APrimalSubstituteIsWhatTheDifferencesRun) {
    expectReport(reportOf(R"(float coarse(float x) { return floor(x); }
        [PrimalSubstituteOf(coarse)] [Differentiable] float smooth(float x) { return x * x; }
        [Differentiable] float f(float x) { return x * coarse(x); })",
                          "f"),
                 passed, {"'coarse' computes what its primal substitute does"});
}

}  // namespace
}  // namespace slanglens
