// A generated program: a tree of lines, from which the shrinker can drop branches.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace slanglens::random {

struct Statement {
    std::string text;
    /// Printed in braces after the text.
    bool hasBody = false;
    std::vector<Statement> body;
    /// What the shrinker may put in its place, when dropping it would leave a value undefined.
    std::string simplest;
};

/// It defines `float f(float x[inputCount])`.
struct Program {
    std::vector<Statement> declarations;
    bool checksSecondOrder = false;
};

inline constexpr int inputCount = 4;

/// The same seed gives the same program on every platform.
Program generate(uint64_t seed);
/// The types and functions that every program may use.
std::string_view prelude();
/// Without the prelude.
std::string toSource(const Program& program);
/// With `double` for `float`, in its types and its literals.
std::string inDoublePrecision(std::string_view source);

}  // namespace slanglens::random
