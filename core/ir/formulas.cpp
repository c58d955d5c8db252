#include "ir/formulas.h"

#include <algorithm>
#include <array>

namespace slanglens::ir {
namespace {

constexpr size_t mostNamedParts = 64;
/// An unrolled counter would otherwise be `N - 1 - 1 - 1`.
constexpr int deepestFormula = 2;

Inst* withFormula(Module& module, Inst* constant, Inst* formula) {
    if (constant->op != Op::Constant && constant->op != Op::Construct && constant->op != Op::Splat) return constant;
    Inst* copy = module.makeInst(constant->op, constant->type, constant->operands());
    copy->value = constant->value;
    copy->target = formula;
    if (constant->op != Op::Construct || constant->operandCount() > mostNamedParts) return copy;
    for (size_t index = 0; index < copy->operandCount(); ++index) {
        Inst* part = copy->operand(index);
        const bool isField = copy->type->is(TypeKind::Struct);
        const std::array operands{copy, module.intConstant(static_cast<int64_t>(index))};
        Inst* read =
            module.makeInst(isField ? Op::Field : Op::Element, part->type, {operands.data(), isField ? 1U : 2U});
        read->immediate = static_cast<int64_t>(index);
        copy->setOperand(index, withFormula(module, part, read));
    }
    return copy;
}

int depthOf(const Inst* constant) {
    const Inst* formula = formulaOf(constant);
    if (formula == nullptr || !isComputation(formula->op)) return 0;
    return 1 + std::max(depthOf(formula->operands().front()), depthOf(formula->operands().back()));
}

}  // namespace

Inst* namedConstant(Module& module, Inst* constant, Name name, SourceRange range, Inst* table) {
    if (table != nullptr) return table->target = withFormula(module, constant, table);
    Inst* global =
        module.makeInst(Op::Global, module.pointerType(constant->type, AddressSpace::Private), {&constant, 1});
    global->name = name;
    global->range = range;
    module.annotate(global, {Mark::Immutable, {}});
    return withFormula(module, constant, global);
}

Inst* enumCase(Module& module, Inst* constant, Name name, SourceRange range) {
    Inst* named = namedConstant(module, constant, name, range);
    named->target->immediate = 1;
    return named;
}

Inst* foldedFrom(Module& module, Inst* result, Op op, std::initializer_list<Inst*> operands) {
    if (std::ranges::none_of(operands, formulaOf)) return result;
    const bool isPlain = (isArithmetic(op) && op != Op::Remainder) || op == Op::Convert || op == Op::Sqrt;
    if (!isPlain ||
        std::ranges::any_of(operands, [](const Inst* operand) { return depthOf(operand) >= deepestFormula; }))
        return result;
    return withFormula(module, result, module.makeInst(op, result->type, {operands.begin(), operands.size()}));
}

void nameLabel(Module& module, Inst* choice, Inst* constant) {
    if (formulaOf(constant) != nullptr) module.annotate(choice, {SemanticKind::Named, {{.global = constant}}});
}

const Inst* namedLabel(const Inst* choice, int64_t label) {
    if (choice->annotations == nullptr) return nullptr;
    for (const Annotation& annotation : *choice->annotations) {
        const Inst* constant = annotation.kind == SemanticKind::Named ? annotation.arguments.front().global : nullptr;
        if (constant != nullptr && constant->type == choice->operand(0)->type && constantInteger(constant) == label)
            return constant;
    }
    return nullptr;
}

}  // namespace slanglens::ir
