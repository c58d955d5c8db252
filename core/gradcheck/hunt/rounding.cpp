#include "gradcheck/hunt/rounding.h"

#include "ir/builder.h"
#include "opt/expand.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

constexpr int64_t roundingMark = 1;

bool needsRounding(const Inst* inst) {
    if (!inst->type->hasFloats() || inst->type->scalar == ScalarKind::Double) return false;
    switch (inst->op) {
    case Op::Negate:
    case Op::Select:
    case Op::BitCast:
    case Op::Abs:
    case Op::Sign:
    case Op::Min:
    case Op::Max: return false;
    default: return isComputation(inst->op) && !isRounding(inst->op);
    }
}

}  // namespace

void roundToOwnPrecision(Module& module, std::span<Function* const> roots) {
    for (Function* function : reachableFunctions(roots)) {
        if (function->body == nullptr) continue;
        opt::expandComposites(module, function, [](const Inst*) { return true; });
        for (Inst* inst : allInsts(function->body)) {
            if (!needsRounding(inst)) continue;
            Builder builder(module, inst);
            const ScalarKind word = inst->type->scalar == ScalarKind::Half ? ScalarKind::UInt16 : ScalarKind::UInt32;
            Inst* exact = Cloner(module).clone(inst, builder);
            Inst* bits = builder.emit(Op::BitCast, module.withScalar(inst->type, word), {exact}, roundingMark);
            inst->replaceWith(builder.emit(Op::BitCast, inst->type, {bits}, roundingMark));
        }
    }
}

bool isRoundingCast(const Inst* inst) { return inst->op == Op::BitCast && inst->immediate == roundingMark; }

const Inst* unrounded(const Inst* value) {
    while (isRoundingCast(value)) value = value->operand(0);
    return value;
}

}  // namespace slanglens::gradcheck
