// Matrix types and operations that a target lacks.
#include <algorithm>

#include "legalize/rewrite.h"
#include "opt/expand.h"

namespace slanglens::legalize {
namespace {

using ir::Inst;
using ir::Op;
using ir::Type;
using ir::TypeKind;

bool touches(const Inst* inst, const TypePredicate& picks) {
    const ir::Insts operands = inst->operands();
    return picks(inst->type) ||
           std::any_of(operands.begin(), operands.end(), [&](const Inst* operand) { return picks(operand->type); });
}

Inst* expandByRows(ir::Builder& builder, const Inst* inst) {
    std::vector<Inst*> rows;
    for (uint32_t row = 0; row < inst->type->count; ++row) {
        std::vector<Inst*> operands;
        for (Inst* operand : inst->operands()) {
            operands.push_back(operand->type->is(TypeKind::Matrix) ? builder.part(operand, row) : operand);
        }
        rows.push_back(builder.emit(inst->op, inst->type->element, operands, inst->immediate));
    }
    return builder.construct(inst->type, rows);
}

Inst* allRowsEqual(ir::Builder& builder, const Inst* inst) {
    Inst* result = nullptr;
    for (uint32_t row = 0; row < inst->operand(0)->type->count; ++row) {
        Inst* equal = builder.emit(Op::WaveAllEqual, inst->type, {builder.part(inst->operand(0), row)});
        result = result != nullptr ? builder.binary(Op::And, result, equal) : equal;
    }
    return result;
}

}  // namespace

void lowerMatrices(ir::Module& module, const MatrixOptions& options) {
    const TypePredicate isMissing = [&](const Type* type) {
        return type->is(TypeKind::Matrix) && options.isMissing && options.isMissing(type);
    };
    for (ir::Function* function : definedFunctions(module)) {
        opt::expandComposites(module, function,
                              [&](const Inst* inst) { return !isByComponent(inst->op) && touches(inst, isMissing); });
        for (Inst* inst : ir::allInsts(function->body)) {
            ir::Builder builder(module, inst);
            if (inst->op == Op::WaveAllEqual && inst->operand(0)->type->is(TypeKind::Matrix)) {
                inst->replaceWith(allRowsEqual(builder, inst));
            }
            if (!inst->type->is(TypeKind::Matrix)) continue;
            if (inst->op == Op::Splat && isMissing(inst->type)) {
                const std::vector<Inst*> rows(inst->type->count, builder.splat(inst->type->element, inst->operand(0)));
                inst->replaceWith(builder.construct(inst->type, rows));
            } else if (isByComponent(inst->op) &&
                       (touches(inst, isMissing) || (options.byRows && options.byRows(inst)))) {
                Inst* expanded = expandByRows(builder, inst);
                if (expanded->parent != nullptr) expanded->name = inst->name;
                inst->replaceWith(expanded);
            }
        }
    }
    TypeMap arrays(module, [&](const Type* type) {
        return isMissing(type) ? module.arrayType(type->element, type->count) : nullptr;
    });
    arrays.applyToModule();
}

}  // namespace slanglens::legalize
