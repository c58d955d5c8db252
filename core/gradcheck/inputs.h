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

    /// These count scalars. A point may have more, in far elements.
    size_t size() const { return element.size() * length; }
    bool isFloatAt(size_t index) const { return isFloat(element[index % element.size()].kind); }
};

struct Point {
    /// For each parameter.
    std::vector<Numbers> arguments;
    std::map<std::string, Numbers> memory;
    /// The indices of the elements that a buffer has after its `Memory::length`, for code that reaches beyond that.
    std::map<std::string, std::vector<uint64_t>> farIndices = {};

    std::vector<Numbers> zeroTangents() const;
};

/// Small buffers run fast. Large ones hold what is indexed through a pointer, and no two elements of a tensor overlap
/// in them.
enum class Room : uint8_t { Small, Large };

/// An integer is an index, a count or a mode, and nothing says which.
enum class Integers : uint8_t {
    Small,     ///< 0 to 2
    Compared,  ///< those, or a constant that the code tests for
    Zero,
    Positive,  ///< 1 or 2
    Counting,  ///< 1, which is the size of the group that runs; buffers count up from 0, as offsets and ranges do
};

class Inputs {
public:
    Inputs(ir::Module& module, ir::Function* function, Room room = Room::Small);

    /// For each parameter.
    std::vector<std::vector<Leaf>> parameters;
    std::vector<Leaf> result;
    /// By the interpreter's names. The `.d` of a differentiable pointer is here too.
    std::map<std::string, Memory> memory;

    /// The first round stays between 0 and 1, which is in most domains. Others take both signs, larger values, and
    /// values beside the code's own thresholds.
    Point draw(std::mt19937_64& random, int round, Integers integers = Integers::Small) const;
    /// Gives the buffer a seeded element at an index past its length.
    void addFarElement(Point& point, const std::string& name, uint64_t index, std::mt19937_64& random, int round,
                       Integers integers) const;
    /// Where a scalar of `point.memory[name]` would be if the buffer had all its elements.
    uint64_t addressOf(const Point& point, const std::string& name, size_t position) const;
    /// Such as `weights[3].x`.
    std::string describe(const std::string& name, uint64_t address) const;
    /// Whether `Room::Large` gives the function anything that far elements do not.
    bool hasPointersOrStrides() const;
    /// The scalars that a caller gives: all but those of `out` parameters.
    std::vector<const Leaf*> given() const;
    void assign(Point& point, const Numbers& numbers) const;
    /// Such as `x = 0.5, v = (1, 2, 3)`.
    std::string describe(const Point& point) const;

private:
    void findMemory(const ir::Type* type, const std::string& name, const ir::Type* owner = nullptr);
    void findComparedConstants(ir::Function* function);
    double drawLeaf(std::mt19937_64& random, const Leaf& leaf, int round, Integers integers) const;

    ir::Module& module_;
    const ir::Function* function_;
    Room room_;
    bool hasPointers_ = false;
    /// The integers and the floats with which the code compares something.
    Numbers compared_;
    Numbers thresholds_;
};

/// Whether any small number will do for it: it is an integer, and no part of a tensor's shape or an interface's tag.
bool isFreeInteger(const Leaf& leaf);
/// From `low` up to `high`, the same on every platform.
double drawBetween(std::mt19937_64& random, double low, double high);
/// The numbers, `true`s and `false`s in Slang text. The digits in a name such as `float3` do not count.
Numbers numbersIn(const std::string& text);

}  // namespace slanglens::gradcheck
