// Random expressions over the variables in scope. They stay finite, and smooth nearly everywhere.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace slanglens::random {

enum class Kind : uint8_t { Float, Vector, Matrix, Array, Pack, Int, Shape, Optional, Tuple, Spot };
inline constexpr int kindCount = 10;
inline constexpr int commonKindCount = 6;

struct Variable {
    std::string name;
    Kind kind;
    bool isWritable = true;
};

std::string typeName(Kind kind);

class Expressions {
public:
    explicit Expressions(uint64_t seed) : engine_(seed) {}

    std::vector<Variable> scope;

    /// From zero up to, but not including, `limit`.
    int below(size_t limit) { return static_cast<int>(engine_() % limit); }
    bool oneIn(size_t odds) { return below(odds) == 0; }
    Kind anyKind() { return oneIn(2) ? Kind::Float : static_cast<Kind>(below(oneIn(2) ? commonKindCount : kindCount)); }

    std::string value(Kind kind, int depth);
    /// Something to assign to, or empty. Its variable is none of `taken`, and is added to them.
    std::string place(Kind kind, std::vector<std::string>& taken);
    /// Replaces, from left to right: `$f` float, `$v` vector, `$m` matrix, `$a` array, `$p` Pack, `$i` int,
    /// `$s` IShape, `$o` Optional, `$t` Tuple, `$w` Spot, `$b` condition, `$k` constant, `$2` to `$4` an index below
    /// that.
    std::string expand(std::string_view pattern, int depth);

private:
    std::string leaf(Kind kind);
    std::string placeholder(char letter, int depth);
    std::string pick(const std::vector<std::string_view>& patterns, int depth);
    /// The variable, or a part of it, of that kind; empty when it has none.
    std::string partOf(const Variable& variable, Kind kind);

    std::mt19937_64 engine_;
};

}  // namespace slanglens::random
