// What the debug mode keeps of the source: statements, variables, scopes and types. The probes of `ops.def` refer to
// it.
#pragma once

#include <deque>

#include "base/hash.h"
#include "ir/module.h"

namespace slanglens::ir {

/// For a place in a table of SourceMap.
inline constexpr uint32_t noEntry = UINT32_MAX;

/// What a type of the IR does not say.
struct SourceType {
    enum class Kind : uint8_t { Plain, Enum, Optional, Interface };
    struct Case {
        Name name;
        int64_t value;
    };
    struct Member {
        Name name;
        const SourceType* type = nullptr;
        /// In the IR's struct.
        uint32_t field = 0;
        /// Zero unless it is a bit field.
        uint32_t bitCount = 0;
        uint32_t firstBit = 0;
        /// In an interface value: the tag at which it holds this member.
        uint32_t tag = 0;
    };

    /// As a user would write it.
    Name name;
    const Type* lowered = nullptr;
    Kind kind = Kind::Plain;
    std::vector<Case> cases = {};
    /// The fields of a struct, a tuple or an Optional, or the types that an interface value may hold.
    std::vector<Member> members = {};
    /// Of an array, a buffer or a parameter block, or a pointer's target.
    const SourceType* element = nullptr;
};

struct SourceVariable {
    enum class Kind : uint8_t { Local, Parameter, Uniform, Static, GroupShared, Constant };

    Name name;
    SourceRange range;
    const SourceType* type = nullptr;
    Kind kind = Kind::Local;
    /// What describes it is its address. Otherwise it is a value, which the code has built in.
    bool isAddress = true;
    /// It is `no_diff`.
    bool isDetached = false;
    /// It is a lambda's `this`, whose fields are what the lambda captures.
    bool isClosure = false;
    uint32_t function = noEntry;
    /// The variable that came into scope before it.
    uint32_t previous = noEntry;
    /// For one outside functions: its Global, or its constant.
    Inst* global = nullptr;
};

struct SourcePoint {
    enum class Kind : uint8_t {
        Entry,      ///< the function starts; at its After it has its parameters
        Statement,  ///< a statement, or the head of an `if` or a `switch`, is about to run
        LoopTest,
        LoopStep,
        Exit,        ///< the closing brace, where a function runs off its end
        After,       ///< the point `start` has run, which is where a backward sweep starts to reverse it
        Loop,        ///< a loop is about to start
        Trip,        ///< a loop starts a trip, with its test
        Arm,         ///< a side of `?:`, `&&` or `||`, or code that no probe reaches since it can never run
        Assignment,  ///< of an Assigned
    };

    Kind kind = Kind::Statement;
    SourceRange range;
    uint32_t function = 0;
    /// The last variable to come into scope.
    uint32_t variable = noEntry;
    /// The loops around it, in its function.
    uint32_t loops = 0;
    uint32_t start = noEntry;
    /// An Assignment's: what it assigns to, and whether its operand is an address. A `return` has no target.
    SourceRange target = {};
    const SourceType* type = nullptr;
    bool isAddress = false;
};

/// How a call of a function runs.
enum class Sweep : uint8_t {
    Plain,
    Primal,    ///< the first half of reverse mode
    Backward,  ///< the second, which has gradients
    Tangent,   ///< forward mode
    BackwardRule,
    ForwardRule,
};

/// An instance of a user's function.
struct SourceFunction {
    Name name;
    SourceRange range;
};

struct SourceMap {
    std::vector<SourceFunction> functions;
    std::vector<SourcePoint> points;
    std::vector<SourceVariable> variables;
    std::deque<SourceType> types;

    /// Differentiation notes these: the written rules, and the functions whose derivatives get no probes, since they
    /// are differentiated again.
    HashSet<const Function*> rules;
    HashSet<const Function*> unprobed;
};

bool hasProbes(const Function* function);
void removeProbes(Function* function);

}  // namespace slanglens::ir
