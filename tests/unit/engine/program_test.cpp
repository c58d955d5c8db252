// Whole programs, through the interface that hosts use.
#include "interp/program.h"

#include <gtest/gtest.h>

#include <numeric>

#include "interp/run/kernels.h"
#include "interp/texture/texture.h"
#include "pipeline/compile.h"
#include "tests/support/memory_host.h"

namespace slanglens::interp {
namespace {

using Numbers = std::vector<double>;

class Shader {
public:
    explicit Shader(const std::string& text, const Options& options = {}, const std::string& function = "") {
        host_.files["/test.slang"] = text;
        module_ = pipeline::lowerSelection(workspace_, {.path = "/test.slang", .function = function}, {}, diagnostics_);
        if (module_ != nullptr && pipeline::finish(*module_, diagnostics_))
            program_ = Program::prepare(*module_, module_->roots.front(), options, diagnostics_);
        if (!program_) throw std::runtime_error(takeMessages());
        diagnostics_ = {};
    }

    Bindings bindings;
    Budget budget;

    void give(const std::string& name, const Numbers& numbers, std::vector<uint32_t> shape = {}) {
        Values values;
        for (const double number : numbers) values.push_back(Scalar::ofReal(ScalarKind::Double, number));
        bindings.buffers[name] = {pack(input(name), values), std::move(shape)};
    }
    Numbers take(const std::string& name) const {
        Numbers numbers;
        for (const Scalar& value : unpack(input(name), bindings.buffers.at(name).bytes))
            numbers.push_back(value.real());
        return numbers;
    }
    /// Gives what the run reports.
    std::string dispatch(uint32_t across, uint32_t down = 1) {
        program_->dispatch({across, down, 1}, bindings, budget, diagnostics_);
        return takeMessages();
    }
    Drawing draw(const Canvas& canvas) { return program_->draw(canvas, bindings, budget, diagnostics_); }
    Drawing shadeVertices(uint32_t count) { return program_->shadeVertices(count, 7, bindings, budget, diagnostics_); }

private:
    const Input& input(const std::string& name) const {
        for (const Input& each : program_->inputs()) {
            if (each.name == name) return each;
        }
        throw std::runtime_error("no input " + name);
    }
    std::string takeMessages() {
        std::string text;
        for (const Diagnostic& each : diagnostics_.items()) text += each.message + "\n";
        diagnostics_ = {};
        return text;
    }

    test::MemoryHost host_;
    workspace::Workspace workspace_{host_};
    std::unique_ptr<ir::Module> module_;
    std::optional<Program> program_;
    Diagnostics diagnostics_;
};

Numbers counting(size_t count) {
    Numbers numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0.0);
    return numbers;
}

TEST(Engine, ThreadsTakeTheirOwnPathsInEachInstructionSet) {
    Numbers wanted;
    for (uint32_t id = 0; id < 700; ++id) {
        std::array<uint32_t, 5> counts{};
        for (uint32_t n = id + 1; n != 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) counts.at(n % 5) += n % 3 == 0 ? 0 : 1;
        wanted.push_back(counts.at(id % 5));
    }
    for (const uint32_t bits : {128, 256, 512}) {
        mostVectorBits = bits;
        Shader shader(R"(RWStructuredBuffer<uint> result;
            [shader("compute")] [numthreads(7, 1, 1)] void main(uint id : SV_DispatchThreadID) {
                uint64_t counts[5] = {};
                for (uint n = id + 1; n != 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) {
                    if (n % 3 == 0) continue;
                    counts[n % 5]++;
                }
                result[id] = uint(counts[id % 5]);
            })");
        EXPECT_EQ(shader.dispatch(100), "");
        EXPECT_EQ(shader.take("result"), wanted);
    }
}

TEST(Engine, AtomicsOnFloatsDoNotDependOnTheCores) {
    Shader shader(R"(RWStructuredBuffer<Atomic<float>> sum;
        [shader("compute")] [numthreads(32, 1, 1)] void main(uint id : SV_DispatchThreadID) {
            float x = id;
            for (int i = 0; i < 500 + id / 256 % 3 * 500; i++) x = x * 0.999 + 0.37;
            sum[id % 2].add(x * (id % 3 == 0 ? -1 : 1));
        })");
    std::vector<Numbers> sums;
    for (const uint32_t cores : {1, 2, 5}) {
        shader.budget.cores = cores;
        shader.give("sum", {0, 0});
        EXPECT_EQ(shader.dispatch(200), "");
        sums.push_back(shader.take("sum"));
        EXPECT_EQ(sums.back(), sums.front());
    }
    EXPECT_GT(sums[0][0], 1000);
}

TEST(Engine, ARightReductionRaisesNoAlarmAndOneWithoutItsBarrierDoes) {
    const std::string text =
        R"(StructuredBuffer<float> values; RWStructuredBuffer<float> sums; groupshared float tile[16];
        [shader("compute")] [numthreads(16, 1, 1)] void main(uint id : SV_DispatchThreadID, uint own : SV_GroupIndex) {
            tile[own] = values[id];
            GroupMemoryBarrierWithGroupSync();
            for (uint step = 8; step > 0; step /= 2) {
                if (own < step) tile[own] += tile[own + step];
                BARRIER;
            }
            if (own == 0) sums[id / 16] = tile[0];
        })";
    Shader right("#define BARRIER GroupMemoryBarrierWithGroupSync()\n" + text);
    right.give("values", counting(48));
    EXPECT_EQ(right.dispatch(3), "");
    EXPECT_EQ(right.take("sums"), (Numbers{120, 376, 632}));
    Shader wrong("#define BARRIER (void)0\n" + text);
    wrong.give("values", counting(16));
    EXPECT_EQ(wrong.dispatch(1),
              "a race: thread (0, 0, 0) reads element 4 of 'tile', which thread (4, 0, 0) writes, with no barrier "
              "between them\n");
}

TEST(Engine, HalvesRoundAfterEachStepUnlessDoublesAreAskedFor) {
    const std::string text = R"(RWStructuredBuffer<half> values;
        [shader("compute")] [numthreads(1, 1, 1)] void main() { values[0] = values[0] + values[1] + values[1]; })";
    for (const bool inDoubles : {false, true}) {
        Shader shader(text, {.doublePrecision = inDoubles});
        shader.give("values", {2048, 1});
        EXPECT_EQ(shader.dispatch(1), "");
        EXPECT_EQ(shader.take("values")[0], inDoubles ? 2050 : 2048);
    }
}

TEST(Engine, AProductIsRoundedBeforeItIsSummed) {
    for (const uint32_t bits : {128, 256, 512}) {
        mostVectorBits = bits;
        Shader shader(R"(RWStructuredBuffer<float3> values;
            [shader("compute")] [numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {
                float3 v = values[id];
                float3 w = values[id + 1];
                values[id] = float3(v.x * w.x + -w.z, v.y * w.y - w.z, w.z - v.z * w.x);
            })");
        // The square of 4097 is odd, and 1 more than a float can hold.
        shader.give("values", {4097, 4097, 4097, 4097, 4097, 16785400});
        EXPECT_EQ(shader.dispatch(1), "");
        EXPECT_EQ(shader.take("values"), (Numbers{8, 8, -8, 4097, 4097, 16785400}));
    }
}

constexpr const char* kernel = R"([AutoPyBindCUDA] [CudaKernel] [Differentiable]
    void square(DiffTensorView input, DiffTensorView output) {
        uint3 id = cudaBlockIdx() * cudaBlockDim() + cudaThreadIdx();
        if (id.x < input.size(1)) output[id.y, id.x] = input[id.y, id.x] * input[0, 2];
    })";

TEST(Engine, RunsAKernelOnTensorsForwardAndBackward) {
    Shader forward(kernel, {.groupSize = {2, 1, 1}}, "square");
    forward.give("input.primal", counting(6), {2, 3});
    forward.give("output.primal", Numbers(6), {2, 3});
    EXPECT_EQ(forward.dispatch(2, 2), "");
    EXPECT_EQ(forward.take("output.primal"), (Numbers{0, 2, 4, 6, 8, 10}));

    Shader backward(kernel, {.groupSize = {2, 1, 1}}, "bwd_diff(square)");
    backward.give("input.primal", counting(6), {2, 3});
    backward.give("output.primal", Numbers(6), {2, 3});
    backward.give("output.diff", Numbers(6, 1), {2, 3});
    EXPECT_EQ(backward.dispatch(2, 2), "");
    EXPECT_EQ(backward.take("input.diff"), (Numbers{2, 2, 17, 2, 2, 2}));
}

TEST(Engine, KnowsTheSizesThatTheHostChose) {
    Shader block("[CudaKernel] void f(uint3* result) { result[0] = cudaBlockDim(); }", {.groupSize = {4, 3, 2}}, "f");
    EXPECT_EQ(block.dispatch(1), "");
    EXPECT_EQ(block.take("result"), (Numbers{4, 3, 2}));
    Shader grid(R"(RWStructuredBuffer<uint3> result;
        [shader("compute")] [numthreads(1, 1, 1)] void main() { result[0] = WorkgroupCount(); })");
    EXPECT_EQ(grid.dispatch(5, 2), "");
    EXPECT_EQ(grid.take("result"), (Numbers{5, 2, 1}));
}

TEST(Engine, APointerStaysInItsOwnBuffer) {
    Shader shader(R"(uniform int* first; uniform int* second; uniform uint index;
        [shader("compute")] [numthreads(1, 1, 1)] void main() { first[index] = 5; second[0] += 1; })");
    shader.give("first", {1, 2});
    shader.give("second", {3});
    shader.give("index", {0x1p30});
    EXPECT_EQ(shader.dispatch(1), "thread (0, 0, 0) writes an address, which is outside 'first' of size 2\n");
    EXPECT_EQ(shader.take("second"), Numbers{4});
}

TEST(Engine, FragmentsHaveQuadsEvenAtAnEdgeAndAfterDiscard) {
    Shader shader(R"([shader("fragment")] float2 main(float4 at : SV_Position) : SV_Target {
            if (at.x < 1 && at.y < 1) discard;
            return float2(ddx_fine(at.x * at.x), ddy_fine(at.x * at.y));
        })");
    const Drawing drawing = shader.draw({3, 1});
    EXPECT_EQ(drawing.discarded, (std::vector<uint8_t>{1, 0, 0}));
    EXPECT_EQ(drawing.outputs.at(0).values, (Numbers{0, 0, 2, 1.5, 6, 2.5}));
}

TEST(Engine, AFragmentSamplesTheLevelThatItsQuadAsksFor) {
    Shader shader(R"(Texture2D<float> image; SamplerState state;
        [shader("fragment")] float main(float2 uv : UV) : SV_Target { return image.Sample(state, uv); })");
    const std::array<float, 21> texels{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 20, 21, 22, 23, 30};
    const auto bytes = std::bit_cast<std::array<uint8_t, sizeof(texels)>>(texels);
    shader.bindings.textures["image"] =
        std::make_shared<Texture>(TextureLayout{.format = findTexelFormat("r32f"), .extent = {4, 4, 1}, .levels = 3},
                                  std::vector(bytes.begin(), bytes.end()));
    EXPECT_EQ(shader.draw({4, 4}).outputs.at(0).values, counting(16));
    EXPECT_EQ(shader.draw({2, 2}).outputs.at(0).values, (Numbers{20, 21, 22, 23}));
    EXPECT_EQ(shader.draw({1, 1}).outputs.at(0).values, Numbers{30});
}

TEST(Engine, ShadesVertices) {
    Shader shader(R"([shader("vertex")] float4 main(float2 place : POSITION, uint id : SV_VertexID,
                                                    uint instance : SV_InstanceID) : SV_Position {
            return float4(place * 2, id, instance);
        })");
    shader.give("place", {1, 2, 3, 4});
    EXPECT_EQ(shader.shadeVertices(2).outputs.at(0).values, (Numbers{2, 4, 0, 7, 6, 8, 1, 7}));
}

TEST(Engine, AnEndlessLoopEndsWithTheBudget) {
    Shader shader(R"(RWStructuredBuffer<int> flag;
        [shader("compute")] [numthreads(1, 1, 1)] void main() { while (flag[0] == 0) flag[1]++; })");
    shader.budget.groupSteps = 10'000;
    EXPECT_NE(shader.dispatch(1).find("10000 steps"), std::string::npos);
}

}  // namespace
}  // namespace slanglens::interp
