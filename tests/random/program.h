// A generated program: a tree of lines, from which the shrinker can drop branches.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace slanglens::random {

struct Statement {
    std::string text;
    /// Printed in braces after the text.
    bool hasBody = false;
    std::vector<Statement> body;
};

/// It defines `float f(float x[inputCount])`.
struct Program {
    std::vector<Statement> declarations;
    bool checksSecondOrder = false;
};

inline constexpr int inputCount = 4;

/// The same seed gives the same program on every platform.
Program generate(uint64_t seed);
/// The prelude has the types and functions that every program may use.
std::string toSource(const Program& program, bool withPrelude = true);

}  // namespace slanglens::random
