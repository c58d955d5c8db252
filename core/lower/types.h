// The IR type of each concrete source type.
#pragma once

#include <vector>

#include "base/hash.h"
#include "ir/module.h"
#include "sema/decl.h"

namespace slanglens::lower {

struct Context;

/// Where a source field is in its IR struct.
struct FieldSlot {
    uint32_t index = 0;
    /// Zero unless it is a bit field.
    uint32_t bitCount = 0;
    uint32_t firstBit = 0;
    /// A bit field of no width, which reads as zero.
    bool isAbsent = false;
};

class Types {
public:
    explicit Types(Context& context) : context_(context) {}

    const ir::Type* lower(sema::Type type);
    /// As it is in memory that the host sees, where interface values have a form of their own.
    const ir::Type* stored(sema::Type type);
    const ir::Type* tuple(const std::vector<const ir::Type*>& parts);
    /// A value of `functype` is empty, and its type says which function it is.
    const ir::Type* functionValue(const sema::Term* function);
    /// What a throwing function returns: whether it failed, the error, and the result unless that is void.
    const ir::Type* outcome(const ir::Type* result, const ir::Type* error);

    FieldSlot slotOf(const ir::Type* structure, sema::Decl* field);
    /// The first source type that was lowered to it, or the function of a `functionValue`. Null for neither.
    const sema::Term* sourceOf(const ir::Type* type) const;
    /// Gives a struct its differential, if one is visible from `site`.
    void findDifferential(sema::Type type, sema::Decl* site);

    bool holdsInterface(sema::Type type);

    struct Differentiable {
        sema::Type primal;
        sema::Decl* site;
        ir::Type* differential;
    };
    /// The structs so far whose differential is a struct too.
    const std::vector<Differentiable>& differentiables() const { return differentiables_; }

private:
    const ir::Type* lower(sema::Type type, bool isStored);
    const ir::Type* make(sema::Type type, bool isStored);
    const ir::Type* makeBuiltin(sema::Type type, bool isStored);
    const ir::Type* makeOpaque(sema::Type type);
    const ir::Type* makeStruct(sema::Type type, bool isStored);
    void addFields(ir::Type* result, sema::Type type, bool isStored);
    const ir::Type* indirect(sema::Type target);

    Context& context_;
    HashMap<sema::Type, const ir::Type*> lowered_;
    HashMap<sema::Type, const ir::Type*> stored_;
    HashMap<sema::Type, bool> holdsInterface_;
    HashMap<const ir::Type*, const sema::Term*> sources_;
    HashMap<const sema::Term*, const ir::Type*> functionValues_;
    HashMap<const ir::Type*, ir::Type*> structs_;
    HashMap<const ir::Type*, HashMap<sema::Decl*, FieldSlot>> slots_;
    std::vector<const ir::Type*> tuples_;
    std::vector<const ir::Type*> outcomes_;
    /// The types whose fields are being lowered, back to the last pointer or buffer.
    std::vector<sema::Type> open_;
    std::vector<Differentiable> differentiables_;
    unsigned depth_ = 0;
};

/// Whether a copy would lose its meaning, as with an atomic, a ray query or an array of unknown length.
bool needsReference(const ir::Type* type);
bool holdsArray(const ir::Type* type);
/// The Ref to a member that has no generic parameters of its own, such as a field or an accessor.
sema::DeclRef memberOf(const sema::Term* parent, sema::Decl* member);

}  // namespace slanglens::lower
