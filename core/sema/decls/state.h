// What has been worked out about declarations, modules and units, and the bookkeeping that survives cycles.
#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "base/hash.h"
#include "sema/attributes.h"
#include "sema/conformance.h"
#include "sema/differentiation.h"
#include "sema/header.h"
#include "sema/program.h"
#include "sema/types.h"

namespace slanglens::sema {

/// A term that is computed on first use.
struct Lazy {
    const Term* value = nullptr;
    /// While it is being computed, the depth of that Attempt.
    uint32_t openAt = 0;
    bool isDone = false;
    bool hasReportedCycle = false;

    void set(const Term* result) {
        value = result;
        isDone = true;
    }
};

/// One meaning of a name in a scope.
struct Entry {
    Decl* decl = nullptr;
    Decl* through = nullptr;
    Entry* next = nullptr;
};

struct Using {
    const syntax::Decl* syntax = nullptr;
    Decl* space = nullptr;
    bool isStarted = false;
};

/// The state of a declaration that has members.
struct Container {
    struct Chain {
        Entry* first = nullptr;
        Entry* last = nullptr;
    };
    std::vector<Decl*> members;
    std::vector<Decl*> fields;
    HashMap<Name, Chain> names;
    /// The first entry of each chain, by spelling. It is out of date when it is shorter than `names`.
    std::vector<const Entry*> sortedNames;
    std::vector<Using> usings;
    std::optional<Decls> constructors;

    const Entry* find(Name name) const {
        const auto found = names.find(name);
        return found != names.end() ? found->second.first : nullptr;
    }
};

/// What satisfies one requirement for one conformance, in the generic context of the conformance.
struct Satisfaction {
    Witness witness = nullptr;
    Decl* requirement = nullptr;
    /// Null when the default body serves, or when nothing does.
    Lazy term;
    /// The member that does the work, also when `term` is a thunk that calls it.
    DeclRef implementation = nullptr;
    /// A member of the right name that does not serve, for the reason `flaw`.
    Decl* nearMiss = nullptr;
    enum class Flaw : uint8_t { None, Missing, Signature, Result, Direction } flaw = Flaw::None;
    /// The requirement as the conforming type would declare it.
    Decl* standIn = nullptr;
};

struct WrittenRule {
    RuleKind kind = RuleKind::Forward;
    /// All are in the generic context of the declaration that has the attribute.
    DeclRef primal = nullptr;
    DeclRef rule = nullptr;
    /// The rule, or an adapter to it, with exactly the signature that the primal calls for.
    DeclRef callee = nullptr;
};

struct DeclState {
    Container* container = nullptr;
    std::optional<Decls> generics;
    /// What its members see: `generics`, and in an interface `This` and its Constraint.
    Decls innerGenerics;
    uint32_t outerGenericCount = 0;
    std::optional<Terms> innerArguments;
    std::optional<Decls> parameters;
    std::optional<Decls> bases;

    /// Also the bound of a Constraint.
    Lazy type;
    /// A constant's value, a generic parameter's default, a bit field's width, or the subject of a Constraint or an
    /// Inheritance.
    Lazy value;

    /// For a Constraint or an Inheritance, what was written.
    const syntax::Constraint* constraint = nullptr;
    const syntax::Expr* bound = nullptr;
    /// A bound that is an alias of a conjunction makes one declaration for each part. The first resolves `whole`.
    Decl* firstPart = nullptr;
    uint32_t part = 0;
    Type whole = nullptr;

    /// For an Inheritance.
    std::vector<Satisfaction*> satisfactions;
    /// What it was made for: a stand-in's requirement, a Constraint's parameter, the struct of a `cbuffer`, or the
    /// field whose derivative a field of a synthesized `Differential` holds.
    Decl* origin = nullptr;
    std::optional<Decl*> derivativeField;
    std::optional<std::span<const WrittenRule>> rules;
    const Signature* signature = nullptr;
    std::vector<std::pair<const syntax::Expr*, const Expr*>> attributeArguments;
    const std::vector<CheckedAttribute>* attributes = nullptr;
    /// With the modifiers that `type` has shed. Null when there are none.
    Type declaredType = nullptr;

    bool isNoDiff = false;
    bool isClosure = false;
    bool isStandIn = false;
    /// For an equality, which must not rewrite its own sides.
    bool isBeingApplied = false;
    bool isNameChecked = false;
    bool isChecked = false;
};

struct ModuleIndex {
    /// The module itself, then its imports and what those export, then the built-in library.
    std::vector<Module*> visible;
    /// All that it reaches by imports, itself included.
    std::vector<Module*> closure;
    Visibility defaultVisibility = Visibility::Public;

    /// Extensions move from `unsorted` to the other two as their targets become known.
    std::vector<Decl*> unsortedExtensions;
    HashMap<Decl*, std::vector<Decl*>> extensions;
    std::vector<Decl*> blanketExtensions;

    /// The functions with a `...Of` attribute, by the last name in it.
    std::vector<std::pair<Name, Decl*>> reverseRules;
    std::vector<Decl*> exports;
    /// Attributes have names of their own, apart from all others.
    HashMap<Name, Decl*> attributes;
    HashMap<Decl*, Decls> namespaceBlocks;
    /// The roots of the visible modules that declare a name, so that many imports do not slow each lookup.
    HashMap<Name, Decls> rootsByName;
};

class LibrarySource;

struct ProgramCaches {
    static constexpr uint32_t noCycle = std::numeric_limits<uint32_t>::max();
    uint32_t depth = 0;
    /// The outermost open Attempt that the innermost one has run into.
    uint32_t lowestCycle = noCycle;
    /// Null once the whole library has been read.
    LibrarySource* library = nullptr;
};

/// A computation that may run into itself or into one that started earlier.
class Attempt {
public:
    static constexpr uint32_t depthLimit = 400;

    /// `openAt` holds the depth while this lives.
    Attempt(Program& program, uint32_t& openAt);
    Attempt(const Attempt&) = delete;
    Attempt& operator=(const Attempt&) = delete;
    ~Attempt();

    bool isTooDeep() const { return depth_ > depthLimit; }
    /// False when it had to do without the answer of an outer Attempt, so that its own must not be kept.
    bool isComplete() const { return caches_.lowestCycle >= depth_; }
    /// The answer is kept in any case, so it does not taint those that use it.
    void settle() { caches_.lowestCycle = ProgramCaches::noCycle; }

private:
    ProgramCaches& caches_;
    uint32_t& openAt_;
    uint32_t depth_;
    uint32_t outerCycle_;
};

/// Whether the computation is in progress. If so, the caller goes on without it and its result is not kept.
bool runsInto(Program& program, uint32_t openAt);

/// Reports the cycle or the depth, once, and returns an error term.
const Term* reportCycle(Decl* decl, Lazy& lazy);
const Term* reportDepth(Decl* decl);

template <typename Compute>
const Term* force(Decl* decl, Lazy& lazy, const Compute& compute) {
    if (lazy.isDone) return lazy.value;
    if (lazy.openAt != 0) return reportCycle(decl, lazy);
    Attempt attempt(decl->program(), lazy.openAt);
    const Term* result = attempt.isTooDeep() ? reportDepth(decl) : compute();
    attempt.settle();
    if (!lazy.isDone) lazy.set(lazy.hasReportedCycle ? errorType(decl->program()) : result);
    return lazy.value;
}

inline DeclState& stateOf(Decl* decl) {
    if (decl->state == nullptr) decl->state = decl->unit->arena.make<DeclState>();
    return *decl->state;
}

inline Diagnostics& diagnosticsOf(const Decl* decl) { return decl->unit->diagnostics; }
inline bool isError(const Term* term) { return term->kind == TermKind::Error; }

inline bool isGenericParameter(const Decl* decl) {
    return decl->kind == DeclKind::TypeParameter || decl->kind == DeclKind::ValueParameter ||
           decl->kind == DeclKind::Constraint;
}
inline bool isCallable(const Decl* decl) {
    return decl->kind == DeclKind::Function || decl->kind == DeclKind::Constructor ||
           decl->kind == DeclKind::Subscript || decl->kind == DeclKind::Accessor;
}
/// It gives its members a `This`.
inline bool isTypeScope(const Decl* decl) {
    return decl->kind == DeclKind::Struct || decl->kind == DeclKind::Interface || decl->kind == DeclKind::Enum ||
           decl->kind == DeclKind::Extension;
}
inline bool isGlobalScope(const Decl* decl) {
    return decl->kind == DeclKind::Module || decl->kind == DeclKind::Namespace;
}
inline bool isClass(const Decl* decl) {
    return decl != nullptr && decl->syntax != nullptr && decl->syntax->kind == syntax::DeclKind::Class;
}
inline bool hasBody(const Decl* decl) { return decl->syntax != nullptr && decl->syntax->body != nullptr; }

}  // namespace slanglens::sema
