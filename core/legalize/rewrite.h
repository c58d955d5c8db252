// What the passes have in common: walking the program, and changing its types.
#pragma once

#include "base/hash.h"
#include "ir/builder.h"
#include "legalize/passes.h"

namespace slanglens::legalize {

/// The functions with a body that the roots reach, callees first.
std::vector<ir::Function*> definedFunctions(const ir::Module& module);
/// Replaces each instruction of those by what `rewrite` emits in front of it, unless that gives null.
void rewriteInsts(ir::Module& module, const std::function<ir::Inst*(ir::Builder&, ir::Inst*)>& rewrite);
/// Whether it is, or has a field or an element that is, a type that `picks` picks.
bool holds(const ir::Type* type, const TypePredicate& picks);
/// A builder that inserts at the top of the function.
ir::Builder atStartOf(ir::Module& module, ir::Function* function);
/// A builder that inserts just after the instruction, with its range.
ir::Builder after(ir::Module& module, ir::Inst* inst);
/// A loop whose index goes from `first` in steps of `step` while it is below `end`. `body` fills it.
void countUpTo(ir::Builder& builder, ir::Inst* first, uint32_t end, int64_t step,
               const std::function<void(ir::Builder&, ir::Inst* index)>& body);

/// What a parameter holds, whichever its direction.
const ir::Type* valueTypeOf(const ir::Inst* parameter);
/// Drops the parameters that `picks` picks, and numbers the rest again. Calls are the caller's to change.
void removeParameters(ir::Function* function, const InstPredicate& picks);
void copyAnnotations(ir::Module& module, ir::Inst* to, const ir::Annotations* annotations);
/// Whether it computes a pointer from `[0]`, which is a pointer or a resource, and touches no memory.
bool isAddressStep(const ir::Inst* inst);
/// Gives each field or element address in the function the address space of what it is part of.
void propagateAddressSpaces(ir::Module& module, ir::Function* function);

/// Substitutes some types wherever they occur inside others.
class TypeMap {
public:
    /// `substitute` gives null for a type that changes only if its parts do.
    using Substitute = std::function<const ir::Type*(const ir::Type*)>;
    TypeMap(ir::Module& module, Substitute substitute, TypePredicate dropsField = nullptr)
        : module_(module), substitute_(std::move(substitute)), dropsField_(std::move(dropsField)) {}

    const ir::Type* operator()(const ir::Type* type);
    /// The constant with its new type. Only a zero, an undefined value or an aggregate can change.
    ir::Inst* constant(ir::Inst* value);
    /// Changes the type of every function, global and instruction, except those that `keeps` picks.
    void applyToModule(const InstPredicate& keeps = nullptr);

private:
    bool changes(const ir::Type* type, HashSet<const ir::Type*>& seen);
    const ir::Type* rebuild(const ir::Type* type);
    void applyTo(ir::Inst* inst, const InstPredicate& keeps);

    ir::Module& module_;
    Substitute substitute_;
    TypePredicate dropsField_;
    HashMap<const ir::Type*, const ir::Type*> types_;
};

}  // namespace slanglens::legalize
