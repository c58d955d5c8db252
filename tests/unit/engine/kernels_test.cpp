// Each vector kernel gives the very bits that `ir::evaluate` does, in each instruction set.
#include "interp/run/kernels.h"

#include <gtest/gtest.h>

#include <random>

#include "interp/run/machine.h"
#include "ir/evaluate.h"

namespace slanglens::interp {
namespace {

using enum ScalarKind;
using ir::Op;

class Idle final : public Supervisor {
public:
    void poll() override {}
    void waitForTurn(uint64_t /*batch*/) override {}
    std::string describe(uint64_t /*thread*/) const override { return {}; }
};

Scalar drawNumber(ScalarKind kind, std::mt19937_64& random) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    constexpr std::array edges{0.0,      -0.0,       1.0,      -1.0,      0.5,
                               2.5,      2.0,        65504.0,  65520.0,   0x1p-25,
                               88.72,    -103.97,    0x1p31,   -0x1p31,   0x1p32,
                               0x1p-149, 3.14159265, infinity, -infinity, std::numeric_limits<double>::quiet_NaN()};
    const double unit = std::uniform_real_distribution(-1.0, 1.0)(random);
    switch (random() % 5) {
    case 0: return Scalar::ofReal(kind, edges.at(random() % edges.size()));
    case 1: return Scalar::ofReal(kind, unit);
    case 2: return Scalar::ofReal(kind, 40 * unit);
    case 3: return Scalar::ofReal(kind, std::ldexp(unit, static_cast<int>(random() % 48) - 28));
    default: break;
    }
    // What a signalling NaN gives is not promised.
    const Scalar any = Scalar::ofBits(kind, random());
    return std::isnan(any.real()) ? Scalar::ofReal(kind, edges.back()) : any;
}

bool agrees(Op op, Scalar found, Scalar wanted) {
    if (std::isnan(wanted.real())) return std::isnan(found.real());
    // Nor is which of two zeros is the least.
    return found == wanted || ((op == Op::Min || op == Op::Max) && wanted.real() == 0 && found.real() == 0);
}

void expectExact(Kernel kernel, Operation operation) {
    constexpr uint32_t lanes = 256;
    Code code;
    code.rowCount = 6;
    code.steps = {{.run = kernel, .out = 0, .a = 2, .b = 4, .x = std::bit_cast<uint32_t>(operation)},
                  {.run = flowKernels().finish}};
    Idle idle;
    Machine machine(code, {lanes, lanes, 1}, {}, idle);
    std::mt19937_64 random(1);
    for (int round = 0; round < (ir::isTranscendental(operation.op) ? 400 : 20); ++round) {
        machine.reset(0);
        Machine::add(machine.live, 0, lanes);
        for (uint32_t lane = 0; lane < lanes; ++lane) {
            for (const Row row : {2, 4}) machine.write(row, lane, drawNumber(operation.kind, random));
        }
        machine.run();
        for (uint32_t lane = 0; lane < lanes; ++lane) {
            const Scalar first = machine.read(2, operation.kind, lane);
            const Scalar second = machine.read(4, operation.kind, lane);
            const Scalar found = machine.read(0, operation.result, lane);
            const Scalar wanted = ir::evaluate(operation.op, operation.result, first, second)
                                      .value_or(Scalar::ofInteger(operation.result, -1));
            ASSERT_TRUE(agrees(operation.op, found, wanted))
                << ir::opName(operation.op) << " of the " << scalarName(operation.kind) << " " << first.toString()
                << " and " << second.toString() << " gave " << found.toString() << ", and not " << wanted.toString();
        }
    }
}

std::vector<ScalarKind> resultsOf(Op op, ScalarKind kind) {
    if (op == Op::Convert) return {Half, Float, Double, Int32, UInt32, Int64, UInt64};
    if (ir::isComparison(op) || op == Op::IsInfinite) return {Bool};
    if (op == Op::HalfBitsToFloat) return kind == UInt32 ? std::vector{Float} : std::vector<ScalarKind>();
    return {op == Op::FloatToHalfBits ? UInt32 : kind};
}

TEST(Kernels, GiveWhatEvaluateDoes) {
    for (const uint32_t bits : {128, 256, 512}) {
        mostVectorBits = bits;
        size_t count = 0;
        for (const Op op : ir::allOps) {
            for (const ScalarKind kind : {Float, Double, Int32, UInt32, Int64, UInt64}) {
                for (const ScalarKind result : resultsOf(op, kind)) {
                    const Kernel kernel = wideKernel(op, kind, result);
                    if (kernel == nullptr) continue;
                    expectExact(kernel, {op, kind, kind, result});
                    ++count;
                }
            }
        }
        EXPECT_GT(count, 120);
    }
}

}  // namespace
}  // namespace slanglens::interp
