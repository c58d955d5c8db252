// What a function reads, as flat lists of numbers, and seeded values for them.
#pragma once

#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "gradcheck/statements.h"
#include "gradcheck/tensors.h"
#include "ir/module.h"

namespace slanglens::gradcheck {

struct Given;

using Numbers = std::vector<double>;

enum class Role : uint8_t {
    Free,
    Size,    ///< of a tensor, or whether a plain `Optional` holds a value: any will do, but most show nothing
    Stride,  ///< of a tensor
    Fixed,   ///< no other value is valid
    Tag,     ///< of an interface value
};

/// One scalar of a value, in the interpreter's order.
struct Leaf {
    /// Such as `ray.origin.x`.
    std::string name;
    ScalarKind kind = ScalarKind::Float;
    /// Its place among the scalars of the value's differential, or -1.
    int derivative = -1;
    Role role = Role::Free;
    /// The value of a Size or a Fixed one, or the dimension of a Stride.
    double value = 0;
    /// Of the vector whose first component it is, or 0.
    uint32_t vectorLength = 0;
    /// As a comment states it, or the one value that was given.
    std::optional<Range> range = {};
};

/// A vector, a matrix or an array.
bool isSequence(const ir::Type* type);

std::vector<Leaf> leavesOf(ir::Module& module, const ir::Type* type, const std::string& name, bool isDifferentiable);

/// A buffer, the memory behind a pointer, or a uniform.
struct Memory {
    /// Of one element. A byte address buffer is taken to hold floats.
    std::vector<Leaf> element;
    size_t length = 1;
    bool holdsBytes = false;
    bool isUniform = false;
    /// The type of a uniform that the function reads.
    const ir::Type* readAs = nullptr;
    /// All the scalars of a buffer that is not seeded.
    Numbers given = {};
    /// It is behind a parameter, or behind a global that the function names.
    bool isRead = true;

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
    /// A vector of length 1, in a uniform or else in a parameter.
    struct Unit {
        size_t parameter = 0;
        std::string uniform;
        size_t first = 0;
        size_t count = 0;
    };

    Inputs(ir::Module& module, ir::Function* function, Room room = Room::Small, const Statements& statements = {},
           const Given* given = nullptr);

    /// For each parameter.
    std::vector<std::vector<Leaf>> parameters;
    std::vector<Leaf> result;
    /// By the interpreter's names. The `.d` of a differentiable pointer is here too.
    std::map<std::string, Memory> memory;
    std::vector<Unit> units;
    /// As the types of tensors say, and as comments do.
    std::vector<GradientBuffer> tensorGradients;
    std::vector<GradientBuffer> statedGradients;
    /// The names of the tensors, and of the structs that are taken for the layout of one.
    std::vector<std::string> tensors;
    std::vector<std::string> layouts;

    const ir::Function* function() const { return function_; }
    /// Applies it. False when it names nothing that it could apply to.
    bool state(const Statement& statement);
    /// Gives the unit vectors their length again.
    void normalize(Point& point) const;
    /// Takes from the derivatives of the arguments the parts that would change the length of a unit vector.
    void project(const Point& point, std::vector<Numbers>& derivatives) const;
    /// Whether the two are one tensor's, and so are laid out alike.
    bool isTensorPair(const std::string& values, const std::string& gradients) const;
    /// A buffer's name without the private fields of its tensor.
    std::string shownName(const std::string& buffer) const;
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

private:
    void findMemory(const ir::Type* type, const std::string& name, const ir::Type* owner = nullptr);
    void take(const Given& given);
    bool stateRange(const Statement& statement);
    bool stateUnit(const Statement& statement);
    bool stateGradient(const Statement& statement);
    void findComparedConstants(ir::Function* function);
    double drawLeaf(std::mt19937_64& random, const Leaf& leaf, int round, Integers integers) const;

    ir::Module& module_;
    const ir::Function* function_;
    Room room_;
    bool hasPointers_ = false;
    /// The integers and the floats with which the code compares something.
    Numbers compared_;
    Numbers thresholds_;
    std::set<const ir::Inst*> usedGlobals_;
};

/// Whether any small number will do for it: it is an integer, and no part of a tensor's shape or an interface's tag.
bool isFreeInteger(const Leaf& leaf);
/// The extent of a tensor in each dimension.
inline constexpr double tensorExtent = 3;
/// From `low` up to `high`, the same on every platform.
double drawBetween(std::mt19937_64& random, double low, double high);
/// The numbers, `true`s and `false`s in Slang text. The digits in a name such as `float3` do not count.
Numbers numbersIn(const std::string& text);

}  // namespace slanglens::gradcheck
