// What a function reads, as flat lists of numbers, and seeded values for them.
#pragma once

#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "ir/module.h"

namespace slanglens::gradcheck {

using Numbers = std::vector<double>;

/// One scalar of a value, in the interpreter's order.
struct Leaf {
    /// Such as `ray.origin.x`.
    std::string name;
    ScalarKind kind = ScalarKind::Float;
    /// Its place among the scalars of the value's differential, or -1.
    int derivative = -1;
};

std::vector<Leaf> leavesOf(ir::Module& module, const ir::Type* type, const std::string& name, bool isDifferentiable);

/// A buffer, the memory behind a pointer, or a uniform.
struct Memory {
    /// Of one element. A byte address buffer is taken to hold floats.
    std::vector<Leaf> element;
    size_t length = 1;
    bool holdsBytes = false;
    bool isUniform = false;

    size_t size() const { return element.size() * length; }
    bool isFloatAt(size_t index) const { return isFloat(element[index % element.size()].kind); }
};

struct Point {
    /// For each parameter.
    std::vector<Numbers> arguments;
    std::map<std::string, Numbers> memory;
};

class Inputs {
public:
    Inputs(ir::Module& module, const ir::Function* function);

    /// For each parameter.
    std::vector<std::vector<Leaf>> parameters;
    std::vector<Leaf> result;
    /// By the interpreter's names. The `.d` of a differentiable pointer is here too.
    std::map<std::string, Memory> memory;

    /// The first round stays between 0 and 1, which is in most domains. Others take both signs and larger values.
    Point draw(std::mt19937_64& random, int round) const;
    /// The scalars that a caller gives: all but those of `out` parameters.
    std::vector<const Leaf*> given() const;
    void assign(Point& point, const Numbers& numbers) const;
    /// Such as `x = 0.5, v = (1, 2, 3)`.
    std::string describe(const Point& point) const;

private:
    void findMemory(const ir::Type* type, const std::string& name);

    ir::Module& module_;
    const ir::Function* function_;
};

/// From `low` up to `high`, the same on every platform.
double drawBetween(std::mt19937_64& random, double low, double high);
/// The numbers, `true`s and `false`s in Slang text. The digits in a name such as `float3` do not count.
Numbers numbersIn(const std::string& text);

}  // namespace slanglens::gradcheck
