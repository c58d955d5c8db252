// Where the backward sweep gathers each adjoint. One stays a sum of values while all its terms arise in one region, and
// absent while it is zero; otherwise it gets a variable. A local's adjoint lives in a shadow variable.
#pragma once

#include <vector>

#include "autodiff/reverse/outline.h"
#include "ir/builder.h"

namespace slanglens::autodiff {

class Adjoints {
public:
    Adjoints(ir::Module& module, const Outline& outline) : module_(module), outline_(outline) {}

    /// The primal instruction that is being reversed.
    const ir::Inst* current = nullptr;

    /// Says which region of the backward sweep mirrors the place where the value or the Variable is defined.
    void declare(ir::Inst* primal, ir::Region* home) { slots_[primal].home = home; }
    /// Makes the variables of this instruction's region follow it, so that a loop still starts with its test.
    void declareAfter(ir::Inst* inst) { openings_[inst->parent] = inst; }
    /// Gathers a parameter's adjoint at this address.
    void bind(ir::Inst* parameter, ir::Inst* address) { slots_[parameter].variable = address; }

    void add(ir::Builder& builder, ir::Inst* value, ir::Inst* adjoint);
    /// To the adjoint of a field or a component. `part` counts in the value's own type.
    void addToPart(ir::Builder& builder, ir::Inst* value, size_t part, ir::Inst* adjoint);
    void addToElement(ir::Builder& builder, ir::Inst* value, ir::Inst* index, ir::Inst* adjoint);
    /// The whole adjoint, once every use is reversed. Null for zero.
    ir::Inst* take(ir::Builder& builder, ir::Inst* value);
    /// A place to which terms of the value's adjoint may be added.
    ir::Inst* address(ir::Builder& builder, ir::Inst* value);

    /// These take a primal address.
    ir::Inst* shadow(ir::Builder& builder, ir::Inst* place);
    void addToShadow(ir::Builder& builder, ir::Inst* place, ir::Inst* adjoint);
    void clearShadow(ir::Builder& builder, ir::Inst* place);
    /// Reads and clears it. Null for zero.
    ir::Inst* takeShadow(ir::Builder& builder, ir::Inst* place);

private:
    struct Slot {
        ir::Region* home = nullptr;
        ir::Inst* variable = nullptr;
        /// The variable is known to be zero at the end of this region, as far as that is built.
        ir::Region* zeroIn = nullptr;
        ir::Inst* sum = nullptr;
        std::vector<ir::Inst*> parts;
    };

    /// Whether terms go straight to the adjoint of what the value was read from, which saves a copy of an array.
    bool isForwarded(const ir::Inst* value) const;
    bool isSymbolic(const ir::Builder& builder, ir::Inst* value);
    ir::Inst* variable(const ir::Builder& builder, ir::Inst* primal);
    void addToVariable(ir::Builder& builder, ir::Inst* primal, ir::Inst* adjoint);

    ir::Module& module_;
    const Outline& outline_;
    HashMap<ir::Inst*, Slot> slots_;
    HashMap<ir::Region*, ir::Inst*> openings_;
};

}  // namespace slanglens::autodiff
