// Makes instructions at a position, working out their types. It folds nothing but parts of known aggregates.
#pragma once

#include <initializer_list>

#include "base/hash.h"
#include "ir/module.h"

namespace slanglens::ir {

/// Part `index` of a value that is put together in plain sight, or null.
Inst* knownPart(Module& module, const Inst* value, size_t index);

class Builder {
public:
    explicit Builder(Module& module) : module_(&module) {}
    /// At the end of the region.
    Builder(Module& module, Region* region) : module_(&module), region_(region) {}
    /// Before `inst`, with its range.
    Builder(Module& module, Inst* inst) : range(inst->range), module_(&module), region_(inst->parent), before_(inst) {}

    /// Given to each new instruction.
    SourceRange range;

    Module& module() const { return *module_; }
    Region* region() const { return region_; }
    /// Inserts before `before`, or at the end when that is null.
    void moveTo(Region* region, Inst* before = nullptr);
    /// A copy that inserts at the end of the region.
    Builder at(Region* region) const;

    Inst* insert(Inst* inst);
    Inst* emit(Op op, const Type* type, Insts operands, int64_t immediate = 0);
    Inst* emit(Op op, const Type* type, std::initializer_list<Inst*> operands, int64_t immediate = 0);

    Inst* variable(const Type* valueType, Name name = {});
    /// A Variable, and a Store of its first value.
    Inst* variableWith(Inst* value, Name name = {});
    Inst* load(Inst* address);
    Inst* store(Inst* address, Inst* value);
    Inst* fieldAddress(Inst* address, size_t index);
    Inst* elementAddress(Inst* address, Inst* index);
    /// Of a field or an element, as the type has it.
    Inst* partAddress(Inst* address, size_t index);

    Inst* construct(const Type* type, Insts parts);
    Inst* construct(const Type* type, std::initializer_list<Inst*> parts);
    /// The value itself when it has the type already.
    Inst* splat(const Type* type, Inst* value);
    Inst* field(Inst* value, size_t index);
    Inst* element(Inst* value, Inst* index);
    Inst* part(Inst* value, size_t index);
    /// Of a scalar too; one index gives an Element.
    Inst* swizzle(Inst* value, std::span<const uint32_t> indices);

    /// These give the type of the first operand, or bools of its shape for a comparison or a test.
    Inst* unary(Op op, Inst* value);
    Inst* binary(Op op, Inst* left, Inst* right);
    Inst* add(Inst* left, Inst* right) { return binary(Op::Add, left, right); }
    Inst* subtract(Inst* left, Inst* right) { return binary(Op::Subtract, left, right); }
    Inst* multiply(Inst* left, Inst* right) { return binary(Op::Multiply, left, right); }
    Inst* divide(Inst* left, Inst* right) { return binary(Op::Divide, left, right); }
    Inst* select(Inst* condition, Inst* whenTrue, Inst* whenFalse);
    /// To the same shape of `kind`; the value itself when it has that already.
    Inst* convert(Inst* value, ScalarKind kind);

    Inst* call(Function* callee, Insts arguments);
    Inst* call(Function* callee, std::initializer_list<Inst*> arguments);
    /// These have empty regions: fill them through `at`.
    Inst* makeIf(Inst* condition);
    Inst* makeLoop(int64_t maxIterations = 0);
    Inst* makeSwitch(Inst* selector, size_t caseCount);
    Inst* makeBlock();
    Inst* makeBreak(Inst* target);
    Inst* makeContinue(Inst* loop);
    Inst* makeReturn(Inst* value = nullptr);

private:
    Module* module_;
    Region* region_ = nullptr;
    Inst* before_ = nullptr;
};

/// Copies instructions, mapping operands and exit targets to the copies made so far. What is not mapped stays.
class Cloner {
public:
    explicit Cloner(Module& module) : module_(module) {}

    void map(Inst* from, Inst* to) { map_[from] = to; }
    Inst* mapped(Inst* inst) const;
    /// With its regions' contents; when `deep` is false the regions are left empty.
    Inst* clone(Inst* inst, Builder& builder, bool deep = true);
    void cloneInto(const Region* from, Builder& builder);
    /// A new function with the same properties. Parameters that are mapped already are left out.
    Function* clone(const Function* function);

private:
    Module& module_;
    HashMap<Inst*, Inst*> map_;
};

}  // namespace slanglens::ir
