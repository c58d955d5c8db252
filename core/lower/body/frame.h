// The state of one function while its body is lowered.
#pragma once

#include <deque>

#include "lower/body/places.h"
#include "lower/body/usage.h"
#include "lower/emitter.h"
#include "sema/tree.h"

namespace slanglens::lower {

/// A statement that is being lowered, with what an exit through it or to it needs.
struct Scope {
    const sema::Stmt* stmt = nullptr;
    ir::Inst* breakTarget = nullptr;
    /// A Loop to continue, or a Block to leave.
    ir::Inst* continueTarget = nullptr;
    /// For a Catch: the Block that its handler follows, and the variable for the error, if it names one.
    ir::Inst* catchTarget = nullptr;
    ir::Inst* caught = nullptr;
    std::vector<const sema::Stmt*> deferred;
};

/// Where a function is, as its probes tell it. The numbers are places in `ir::SourceMap`.
struct Probing {
    uint32_t function;
    /// The last variable to come into scope.
    uint32_t variable;
    uint32_t loops = 0;
};

struct Frame {
    Frame(Context& owner, ir::Function* target, sema::DeclRef ref);

    Context& context;
    ir::Module& module;
    Emitter out;
    ir::Function* function;
    /// The function or the variable that the code belongs to.
    sema::Decl* decl;
    /// The generic arguments of the code at hand, which may be a default argument or a field's initializer.
    sema::Terms arguments;
    /// Null in a variable's initializer.
    const Shape* shape = nullptr;
    bool isLibrary = false;
    /// Only for a user's function in the debug mode.
    std::optional<Probing> probing;

    Usage usage;
    HashMap<const sema::Decl*, const Place*> locals;
    /// Locals of one `case` that a later one uses, whose variables are made before the switch.
    HashSet<const sema::Decl*> hoisted;
    /// The variables of interface type that were declared with no value.
    Values unsetInterfaces;
    /// The IR parameters, with a constant for each that the instance is specialized on.
    Values parameters;
    const Place* self = nullptr;
    /// The target of the innermost Update, and its old value once that is read.
    const Place* updated = nullptr;
    ir::Inst* oldValue = nullptr;
    /// Which element of its packs the innermost Expand is at.
    std::optional<size_t> packIndex;
    std::vector<Scope> scopes;
    HashSet<const ir::Inst*> brokenOutOf;
    std::deque<Place> places;
    unsigned depth = 0;
    /// Of all its `$for` loops so far.
    int64_t compileTimeIterations = 0;

    /// The term with this instance's arguments.
    const sema::Term* close(const sema::Term* term);
    const ir::Type* typeOf(sema::Type type) { return context.types.lower(close(type)); }
    /// Makes it the range of the next instructions and, in a user's code, of errors.
    void at(SourceRange range);
    const Place* add(Place place) { return &places.emplace_back(std::move(place)); }
};

inline constexpr unsigned codeNestingLimit = 2000;

}  // namespace slanglens::lower
