// Judges one program by ways of computing its derivative that must agree.
#pragma once

#include <memory>
#include <string>

#include "tests/random/program.h"

namespace slanglens::random {

struct Finding {
    /// The check that failed, or empty. The shrinker keeps it the same.
    std::string kind;
    std::string detail;
    /// Every point was at a kink, too steep or overflowing, so differences could not be used.
    bool skippedDifferences = false;
};

class Oracle {
public:
    Oracle();
    Oracle(const Oracle&) = delete;
    Oracle& operator=(const Oracle&) = delete;
    ~Oracle();

    /// The seed picks the points and the directions.
    Finding judge(const Program& program, uint64_t seed);
    /// The program with an entry point and an `// expect:` line, for running on a device. Empty when single precision
    /// is too coarse for it.
    std::string asTestCase(const Program& program, uint64_t seed);

private:
    class Compiler;
    std::unique_ptr<Compiler> compiler_;
};

}  // namespace slanglens::random
