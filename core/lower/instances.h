// The worklist: one IR function for each callable term and each way in which calls specialize it.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "base/hash.h"
#include "ir/module.h"
#include "sema/header.h"

namespace slanglens::lower {

struct Context;
struct Root;

/// One IR parameter. A pack parameter has one for each element.
struct Slot {
    /// The value's type, also when it is passed by a pointer.
    const ir::Type* type = nullptr;
    ir::Direction direction = ir::Direction::In;
    ir::AddressSpace space = ir::AddressSpace::Function;
    bool isDifferentiable = false;
    /// For an interface parameter that is passed as this known type.
    sema::Type concrete = nullptr;
    /// For a `constexpr` parameter whose argument is known.
    ir::Inst* constant = nullptr;

    Name name;
    /// Null for `this`.
    sema::Decl* decl = nullptr;
    sema::Type source = nullptr;
    bool isConstRef = false;

    bool operator==(const Slot&) const = default;
};

/// A signature in IR terms.
struct Shape {
    sema::Signature signature;
    std::vector<Slot> slots;
    const ir::Type* result = nullptr;
    /// Null unless it throws.
    const ir::Type* error = nullptr;
    /// What a call gives: the result, or an outcome when it throws.
    const ir::Type* returned = nullptr;
    bool isDifferentiable = false;
    bool isResultDifferentiable = false;
};

struct Instance {
    enum class Role : uint8_t {
        Function,
        EntryPoint,  ///< kept apart from a function of the same source that other code calls
        Forwarder,   ///< of a requirement: its body is a call of what satisfies it
    };

    const sema::Term* callable = nullptr;
    std::vector<Slot> slots;
    ir::Function* function = nullptr;
    /// The user's call that first asked for it.
    SourceRange cause;
    /// The entry point that first reached it, if any.
    const Root* entry = nullptr;
    unsigned depth = 0;
    Role role = Role::Function;
    /// The written rules that it has are those that this module sees.
    sema::Module* rulesFrom = nullptr;
    bool isStarted = false;
};

class Instances {
public:
    explicit Instances(Context& context) : context_(context) {}

    const Shape& shapeOf(const sema::Term* callable);
    Instance& get(sema::DeclRef callable, const std::vector<Slot>& slots,
                  Instance::Role role = Instance::Role::Function);
    /// A function with exactly the term's signature, for any callable with no Opened type.
    ir::Function* functionOf(const sema::Term* callable);
    /// What satisfies a requirement with a concrete witness; any other callable is itself.
    sema::DeclRef implementationOf(sema::DeclRef callable);
    bool hasRules(sema::DeclRef callable);
    /// Null for a function that lowering made up.
    const Instance* find(const ir::Function* function) const;

    void lowerNow(Instance& instance);
    void drain();

    /// Makes the next instances belong to this root.
    void startRoot(const Root& root);
    /// For code that depends on the entry point, which entry points then cannot share. Null outside any.
    const Root* entryPoint();

private:
    void findDifferentiability(Shape& shape, const sema::Term* callable);
    sema::Module* rulesFrom(sema::DeclRef callable);

    Context& context_;
    std::deque<Shape> shapes_;
    HashMap<const sema::Term*, const Shape*> shapeOf_;
    std::deque<Instance> instances_;
    HashMap<const sema::Term*, std::vector<Instance*>> byTerm_;
    HashMap<const ir::Function*, const Instance*> byFunction_;
    HashMap<const sema::Term*, bool> hasRules_;
    const Root* entry_ = nullptr;
    /// The module of the function that is being lowered.
    sema::Module* caller_ = nullptr;
    size_t next_ = 0;
    unsigned depth_ = 0;
    unsigned nesting_ = 0;
};

/// The function under any `fwd_diff` and `bwd_diff`.
sema::DeclRef primalOf(const sema::Term* callable);
bool isRefAccessor(const sema::Decl* decl);
/// A library function that is an instruction, or that lowering itself implements.
bool isIntrinsic(const sema::Decl* decl);

}  // namespace slanglens::lower
