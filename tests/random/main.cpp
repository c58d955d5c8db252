// Checks the derivatives of random programs, and prints each failure shrunk.
//
//   random_programs FIRST COUNT           checks the programs with these seeds
//   random_programs FIRST COUNT FOLDER    writes them there as test cases instead, for running on a device
#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "tests/random/oracle.h"
#include "tests/random/shrink.h"

using namespace slanglens::random;

namespace {

constexpr uint64_t mostShrunk = 3;

void writeCases(uint64_t first, uint64_t count, const char* folder) {
    Oracle oracle;
    for (uint64_t seed = first; seed < first + count; ++seed) {
        const std::string text = oracle.asTestCase(generate(seed), seed);
        if (!text.empty()) std::ofstream(fmt::format("{}/seed-{}.slang", folder, seed)) << text;
    }
}

bool checkAll(uint64_t first, uint64_t count) {
    Oracle oracle;
    uint64_t failures = 0;
    uint64_t kinks = 0;
    for (uint64_t seed = first; seed < first + count; ++seed) {
        const Program program = generate(seed);
        const Finding finding = oracle.judge(program, seed);
        kinks += finding.skippedDifferences ? 1 : 0;
        if (finding.kind.empty()) continue;
        fmt::print("seed {} fails {}: {}\n", seed, finding.kind, finding.detail);
        std::fflush(stdout);
        if (++failures > mostShrunk) continue;
        const Program small =
            shrink(program, [&](const Program& smaller) { return oracle.judge(smaller, seed).kind == finding.kind; });
        fmt::print("{}\n", toSource(small));
    }
    fmt::print("{} programs, {} failed; {} had no point where differences settle\n", count, failures, kinks);
    return failures == 0;
}

}  // namespace

int main(int count, char** arguments) {
    if (count != 3 && count != 4) {
        std::fputs("usage: random_programs FIRST COUNT [FOLDER]\n", stderr);
        return 2;
    }
    const uint64_t first = std::strtoull(arguments[1], nullptr, 10);
    const uint64_t programs = std::strtoull(arguments[2], nullptr, 10);
    if (count == 3) return checkAll(first, programs) ? 0 : 1;
    writeCases(first, programs, arguments[3]);
    return 0;
}
