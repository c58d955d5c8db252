// The gradient check finds faults that show only between the threads of a group.
#include <gtest/gtest.h>

#include "tests/unit/autodiff/compiling.h"

namespace slanglens {
namespace {

using test::messagesOf;
using test::Source;

void expectVerdict(const std::string& text, const std::string& summary, const std::string& message = "") {
    const gradcheck::Result result = Source(text).check("f");
    const std::string messages = messagesOf(result.diagnostics);
    EXPECT_EQ(result.summary(), summary) << messages;
    EXPECT_NE(messages.find(message), std::string::npos) << messages;
}

TEST(GradcheckInGroups, LoadOnceIsWrongForAnElementThatThreadsShare) {
    const std::string kernel = R"(
        [CudaKernel] [Differentiable] void f(DiffTensorView input, DiffTensorView scale, DiffTensorView output) {
            uint id = cudaThreadIdx().x;
            output.storeOnce(id, sin(input.loadOnce(id)) * scale.LOAD(0));
        })";
    expectVerdict("#define LOAD load" + kernel, "1 passed, 0 failed");
    expectVerdict("#define LOAD loadOnce" + kernel, "0 passed, 1 failed", "the derivative has a race");
}

TEST(GradcheckInGroups, ThreadsThatRepeatEachOtherRaiseNoAlarm) {
    expectVerdict(R"([CudaKernel] [Differentiable] void f(DiffTensorView input, DiffTensorView output) {
            uint id = cudaThreadIdx().y;
            output.storeOnce(id, sin(input.load(id)));
        })",
                  "1 passed, 0 failed");
}

TEST(GradcheckInGroups, ChecksARuleThatSharesATile) {
    const std::string tiled = R"(
        StructuredBuffer<float> weights; RWStructuredBuffer<Atomic<float>> weightGradients; groupshared float tile[4];
        // gradcheck: threads 2, 2; thread id
        [BackwardDerivative(back)] float f(uint id, float x) {
            tile[id] = weights[id];
            GroupMemoryBarrierWithGroupSync();
            return tile[(id + 1) % 4] * tile[id] * x;
        }
        void back(uint id, inout DifferentialPair<float> x, float d) {
            tile[id] = weights[id];
            BARRIER;
            x = diffPair(x.p, tile[(id + 1) % 4] * tile[id] * d);
            weightGradients[id].add(tile[(id + 1) % 4] * x.p * d);
            weightGradients[NEXT].add(tile[id] * x.p * d);
        })";
    const std::string barrier = "#define BARRIER GroupMemoryBarrierWithGroupSync()\n";
    expectVerdict(barrier + "#define NEXT (id + 1) % 4" + tiled, "1 passed, 0 failed");
    expectVerdict(barrier + "#define NEXT (id + 3) % 4" + tiled, "0 passed, 1 failed");
    expectVerdict("#define BARRIER (void)0\n#define NEXT (id + 1) % 4" + tiled, "0 passed, 0 failed, 1 unchecked",
                  "a race");
}

TEST(GradcheckInGroups, ChecksARuleThatSumsOverAWave) {
    const std::string summed = R"(
        StructuredBuffer<float> weights; RWStructuredBuffer<float> weightGradients;
        // gradcheck: threads 4
        [BackwardDerivative(back)] float f() { return weights[0] * weights[0]; }
        void back(float d) {
            float total = TOTAL;
            if (WaveIsFirstLane()) weightGradients[0] += 2 * weights[0] * total;
        })";
    expectVerdict("#define TOTAL WaveActiveSum(d)" + summed, "1 passed, 0 failed");
    expectVerdict("#define TOTAL d * WaveActiveCountBits(true)" + summed, "0 passed, 1 failed");
}

}  // namespace
}  // namespace slanglens
