// Checks the rules that `ops.def` states: visibility of values, placement of exits, and types.
#include "ir/verifier.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/diagnostic.h"
#include "base/hash.h"
#include "ir/printer.h"

namespace slanglens::ir {
namespace {

bool isIntegerScalar(const Type* type) { return type->is(TypeKind::Scalar) && isInteger(type->scalar); }

bool sameShape(const Type* a, const Type* b) {
    return a->kind == b->kind && a->count == b->count && a->columns == b->columns;
}

bool constructFits(const Inst* inst) {
    const Type* type = inst->type;
    if (type->is(TypeKind::Opaque)) return true;
    uint32_t count = 0;
    for (const Inst* part : inst->operands()) {
        if (type->is(TypeKind::Vector)) {
            if (!part->type->isNumeric() || part->type->scalar != type->scalar) return false;
            count += std::max(part->type->count, 1U);
        } else if (count >= type->partCount() || part->type != type->part(count++)) {
            return false;
        }
    }
    return count == type->partCount();
}

bool callFits(const Inst* inst, Spaces spaces) {
    const Function* callee = inst->callee;
    const Insts arguments = inst->operands();
    return callee != nullptr && inst->type == callee->result &&
           std::equal(arguments.begin(), arguments.end(), callee->parameters.begin(), callee->parameters.end(),
                      [&](const Inst* argument, const Inst* parameter) {
                          const Type* given = argument->type;
                          const Type* wanted = parameter->type;
                          return given == wanted ||
                                 (spaces == Spaces::Loose && given->is(TypeKind::Pointer) &&
                                  wanted->is(TypeKind::Pointer) && given->element == wanted->element);
                      });
}

bool typesFit(const Function* function, const Inst* inst, Spaces spaces) {
    const Insts operands = inst->operands();
    const Type* type = inst->type;
    const Type* first = operands.empty() ? nullptr : operands[0]->type;
    const auto index = static_cast<size_t>(inst->immediate);
    const auto isFieldOf = [&](const Type* whole, const Type* part) {
        return index < whole->fields.size() && whole->fields[index].type == part;
    };
    if (hasOneType(inst->op)) {
        return first != nullptr && std::all_of(operands.begin(), operands.end(),
                                               [&](const Inst* operand) { return operand->type == type; });
    }
    if (isComparison(inst->op)) {
        return first == operands[1]->type && type->scalar == ScalarKind::Bool &&
               (!first->isNumeric() || sameShape(type, first));
    }
    switch (inst->op) {
    case Op::Variable: return type->is(TypeKind::Pointer);
    case Op::Load: return first->is(TypeKind::Pointer) && first->element == type;
    case Op::Store: return first->is(TypeKind::Pointer) && first->element == operands[1]->type;
    case Op::FieldAddress:
        return first->is(TypeKind::Pointer) && first->space == type->space && isFieldOf(first->element, type->element);
    case Op::ElementAddress:
        return first->is(TypeKind::Pointer) && first->space == type->space &&
               first->element->element == type->element && isIntegerScalar(operands[1]->type);
    case Op::Field: return isFieldOf(first, type);
    case Op::Element: return first->element == type && isIntegerScalar(operands[1]->type);
    case Op::Construct: return constructFits(inst);
    case Op::Splat: return first == type->element || (first->is(TypeKind::Scalar) && first->scalar == type->scalar);
    case Op::Swizzle: return first->is(TypeKind::Vector) && type->is(TypeKind::Vector) && first->scalar == type->scalar;
    case Op::ShiftLeft:
    case Op::ShiftRight: return first == type && sameShape(first, operands[1]->type);
    case Op::Select:
        return operands[1]->type == type && operands[2]->type == type && first->scalar == ScalarKind::Bool &&
               (first->is(TypeKind::Scalar) || sameShape(first, type));
    case Op::Convert: return !first->isNumeric() || !type->isNumeric() || sameShape(first, type);
    case Op::Dot:
    case Op::Distance: return first == operands[1]->type && type->is(TypeKind::Scalar);
    case Op::Call: return callFits(inst, spaces);
    case Op::If: return first->is(TypeKind::Scalar) && first->scalar == ScalarKind::Bool;
    case Op::Switch: return isIntegerScalar(first);
    case Op::Return: return first == nullptr ? function->result->is(TypeKind::Void) : first == function->result;
    default: return true;
    }
}

class Verifier {
public:
    Verifier(Function* function, std::string_view stage, Spaces spaces)
        : function_(function), stage_(stage), spaces_(spaces) {}

    void run() {
        visible_.insert(function_->parameters.begin(), function_->parameters.end());
        unvisited_ = instsOfBody(function_->body);
        if (function_->body != nullptr) check(function_->body);
        if (!unvisited_.empty()) fail(unvisited_.front(), "is listed, but not in the body");
    }

private:
    [[noreturn]] void fail(const Inst* inst, std::string_view problem) const {
        std::string types;
        for (const Inst* operand : inst->operands()) types += (types.empty() ? "" : ", ") + toString(operand->type);
        const char* level = std::getenv("SLANGLENS_VERIFY");
        const bool showsCode = level != nullptr && std::string_view(level) == "print";
        throw InternalError(
            fmt::format("after {}, in {}: {}({}) of type {} {}{}", stage_, function_->name, opName(inst->op), types,
                        toString(inst->type), problem, showsCode ? "\n" + print({&function_, 1}).text : ""),
            inst->range);
    }

    void check(const Region* region) {
        for (const Inst* inst : *region) {
            if (inst->parent != region) fail(inst, "has the wrong parent");
            if (unvisited_.empty() || unvisited_.front() != inst) fail(inst, "is not where the body lists it");
            unvisited_ = unvisited_.subspan(1);
            for (const Inst* operand : inst->operands()) {
                // A Construct that was removed looks like a constant, until its parts are looked at.
                const Insts parts = operand->operands();
                const bool isOutside = operand->op == Op::Global ||
                                       (isConstant(operand) && std::all_of(parts.begin(), parts.end(), isConstant));
                if (!isOutside && !visible_.contains(operand))
                    fail(inst, fmt::format("uses a {} that is not visible there", opName(operand->op)));
            }
            if (operandCountOf(inst->op).value_or(inst->operandCount()) != inst->operandCount())
                fail(inst, "has the wrong number of operands");
            if (!typesFit(function_, inst, spaces_)) fail(inst, "has the wrong types");
            if (effectOf(inst->op) == Effect::Exit) checkExit(inst);
            for (const Region* inner : inst->regions) {
                if (inner->owner != inst) fail(inst, "has another's region");
                check(inner);
            }
            visible_.insert(inst);
        }
        for (const Inst* inst : *region) visible_.erase(inst);
    }

    void checkExit(const Inst* exit) const {
        if (exit->next != nullptr) fail(exit, "is not last in its region");
        if (exit->op == Op::Unreachable) return;
        for (const Inst* inst = exit; inst->owner() != nullptr; inst = inst->owner()) {
            const Inst* owner = inst->owner();
            if (owner->op == Op::Loop && inst->parent == owner->regions[1]) fail(exit, "leaves a continuing region");
            if (owner != exit->target) continue;
            if (owner->op == Op::If || (exit->op == Op::Continue && owner->op != Op::Loop))
                fail(exit, "has the wrong kind of target");
            return;
        }
        if (exit->op != Op::Return) fail(exit, "is not inside its target");
    }

    Function* function_;
    std::string_view stage_;
    Spaces spaces_;
    HashSet<const Inst*> visible_;
    Insts unvisited_;
};

}  // namespace

void verify(Module& module, std::string_view stage, Spaces spaces) {
    for (Function* function : reachableFunctions(module.roots, true)) Verifier(function, stage, spaces).run();
}

void verifyIfAsked(Module& module, std::string_view stage, Spaces spaces) {
    static const bool isAsked = std::getenv("SLANGLENS_VERIFY") != nullptr;
    if (isAsked) verify(module, stage, spaces);
}

}  // namespace slanglens::ir
