// Removes what holds nothing, which most targets cannot declare.
#include <algorithm>

#include "legalize/rewrite.h"
#include "opt/passes.h"

namespace slanglens::legalize {
namespace {

using ir::Inst;
using ir::Op;
using ir::Type;
using ir::TypeKind;

class EmptyTypeRemover {
public:
    explicit EmptyTypeRemover(ir::Module& module) : module_(module) {}

    void run() {
        const std::vector<ir::Function*> functions = ir::reachableFunctions(module_.roots);
        for (ir::Function* function : functions) {
            if (function->body == nullptr) continue;
            for (Inst* inst : ir::allInsts(function->body)) visit(inst);
        }
        opt::Effects effects;
        for (ir::Function* function : functions) {
            opt::removeDeadCode(function, effects);
            removeParameters(function, [&](const Inst* parameter) { return carriesNothing(parameter->type); });
            if (isEmpty(function->result)) function->result = module_.voidType();
        }
        std::erase_if(module_.globals, [&](const Inst* global) { return carriesNothing(global->type); });
        TypeMap(
            module_, [](const Type*) { return nullptr; }, [&](const Type* type) { return isEmpty(type); })
            .applyToModule();
    }

private:
    bool isEmpty(const Type* type) {
        if (type->is(TypeKind::Array)) return (type->count == 0 && type->length == nullptr) || isEmpty(type->element);
        if (!type->is(TypeKind::Struct)) return type->is(TypeKind::Void);
        if (const auto known = empty_.find(type); known != empty_.end()) return known->second;
        const bool empty = std::all_of(type->fields.begin(), type->fields.end(),
                                       [&](const ir::Field& field) { return isEmpty(field.type); });
        return empty_[type] = empty;
    }

    /// A device pointer is a number, whatever it points to.
    bool carriesNothing(const Type* type) {
        const bool isAddress = type->is(TypeKind::Pointer) && type->space != ir::AddressSpace::Device;
        return isEmpty(isAddress ? type->element : type);
    }

    void dropEmptyOperands(Inst* inst) {
        std::vector<Inst*> operands;
        for (Inst* operand : inst->operands()) {
            if (!carriesNothing(operand->type)) operands.push_back(operand);
        }
        if (operands.size() != inst->operandCount()) module_.setOperands(inst, operands);
    }

    void renumberField(Inst* inst) {
        const Type* owner = inst->op == Op::Field ? inst->operand(0)->type : inst->operand(0)->type->element;
        std::vector<int64_t>& numbers = fieldNumbers_[owner];
        if (numbers.empty()) {
            numbers.push_back(0);
            for (const ir::Field& field : owner->fields)
                numbers.push_back(numbers.back() + (isEmpty(field.type) ? 0 : 1));
        }
        inst->immediate = numbers[static_cast<size_t>(inst->immediate)];
    }

    void visit(Inst* inst) {
        ir::Builder builder(module_, inst);
        switch (inst->op) {
        case Op::Store:
        case Op::ByteStore:
            if (isEmpty(inst->operands().back()->type)) inst->remove();
            return;
        case Op::Return: return dropEmptyOperands(inst);
        case Op::Call:
            dropEmptyOperands(inst);
            if (!inst->type->is(TypeKind::Void) && isEmpty(inst->type)) {
                builder.emit(Op::Call, module_.voidType(), inst->operands())->callee = inst->callee;
                inst->replaceWith(module_.undefined(inst->type));
            }
            return;
        case Op::Construct: dropEmptyOperands(inst); break;
        case Op::Field:
        case Op::FieldAddress: renumberField(inst); break;
        case Op::Element:
        case Op::ElementAddress:
            // An array of no elements is only ever indexed by code that does not run.
            if (carriesNothing(inst->operand(0)->type) && !carriesNothing(inst->type)) {
                inst->replaceWith(inst->op == Op::Element ? module_.zero(inst->type)
                                                          : builder.variable(inst->type->element));
            }
            break;
        default: break;
        }
    }

    ir::Module& module_;
    HashMap<const Type*, bool> empty_;
    HashMap<const Type*, std::vector<int64_t>> fieldNumbers_;
};

}  // namespace

void removeEmptyTypes(ir::Module& module) { EmptyTypeRemover(module).run(); }

}  // namespace slanglens::legalize
